"""What a lab's `checks.py` imports. docs/authoring.md is the guide."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from graders.judge.trial import Trial

__all__ = ["Trial", "check"]


@dataclass(frozen=True)
class Check:
    exercise: str
    function: Callable[..., None]
    weight: float
    draws_inputs: bool
    is_hidden: bool
    message: str


def check(
    exercise: str, *, weight: float = 1, public: bool = False, message: str = ""
) -> Callable[[Callable[..., None]], Check]:
    """Makes `function(t, rng)` or `function(t)` a check, worth a share of the exercise's points by weight.

    A check that takes `rng` draws its inputs for this submission alone, so its feedback is shown. One that does
    not is hidden, and fails with nothing but `message`, unless it is declared `public`.
    """
    if not weight > 0:
        raise ValueError("a check's weight must be above 0")

    def declare(function: Callable[..., None]) -> Check:
        draws_inputs = "rng" in inspect.signature(function).parameters
        return Check(exercise, function, weight, draws_inputs, not (draws_inputs or public), message)

    return declare
