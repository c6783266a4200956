"""`t`, which each check receives: the learner's answer, the reference, and the ways to hold one to the other."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np

from graders.judge.bridge import Bridge
from graders.judge.comparison import Difference, Tolerance, as_numbers, difference, not_numbers
from graders.judge.diagnosis import diagnose, not_finite, wrong_shape
from graders.judge.handles import LearnerRaised, class_names
from graders.judge.reference import Reference, mistaken_answer
from graders.judge.wording import kind_of, show, show_call
from graders.labs.mistakes import Mistake
from graders.learner.failures import describe
from graders.results import Evidence


@dataclass(frozen=True)
class Finding:
    """Why a check did not pass."""

    message: str
    mistake: str = ""
    evidence: Evidence = field(default_factory=Evidence)
    credit: float = 0  # The share of the check's points that it earns all the same.


class Failed(BaseException):
    """Ends a check early. The finding is on the trial, so catching this changes nothing."""


@dataclass(frozen=True)
class _Observation:
    look: Callable[[Any], Any]
    tolerance: Tolerance
    actual: Any
    difference: Difference | None


class Trial:
    def __init__(
        self, name: str, answer: Any, reference: Reference, mistakes: Sequence[Mistake], bridge: Bridge | None
    ) -> None:
        self.answer = answer  # The learner's function, model or value. Use it as if it were local.
        self.reference = reference
        self._name, self._bridge = name, bridge
        self._mistakes = {mistake.name: mistake for mistake in mistakes if mistake.exercise == name}
        self._observations: list[_Observation] = []
        self._first_wrong: tuple[str, Evidence] | None = None
        self._finding: Finding | None = None
        self._raised: tuple[Callable[[Any], Any], LearnerRaised] | None = None

    def compare(self, *args: Any, rtol: float = Tolerance.rtol, atol: float = Tolerance.atol, **kwargs: Any) -> None:
        """Calls the learner's function and the reference with the same arguments. They must agree."""
        if not callable(self.answer):
            problem = f"{self._name} is {kind_of(self.answer)}; expected a function."
            self.require(False, f"{problem} Does a later line reuse the name, as in `{self._name} = {self._name}(…)`?")

        def call(function: Any) -> Any:
            return function(*deepcopy(args), **deepcopy(kwargs))

        self._observe(call, f"{self._name}() returned", Tolerance(rtol, atol))

    def observe(
        self,
        look: Callable[[Any], Any],
        what: str,
        *,
        rtol: float = Tolerance.rtol,
        atol: float = Tolerance.atol,
    ) -> None:
        """Applies `look` to the learner's answer and to the reference's. They must agree."""
        self._observe(look, f"{what} came out as", Tolerance(rtol, atol))

    def expect(
        self,
        actual: Any,
        expected: Any,
        what: str,
        *,
        rtol: float = Tolerance.rtol,
        atol: float = Tolerance.atol,
    ) -> None:
        """A value that came from the learner must equal one that the check worked out."""
        if found := difference(actual, expected, Tolerance(rtol, atol)):
            message = self._explain(f"{what} came out as", [found], Tolerance(rtol, atol))
            self._fail(Finding(message, evidence=self._evidence(expected=show(expected), actual=show(actual))))

    def require(self, condition: Any, message: str = "", *, mistake: str = "") -> None:
        """Fails unless the condition holds: with the message, or with the hint of the named known mistake."""
        hinted = self._with_hint(message, mistake)
        if not condition:
            self._fail(Finding(hinted, mistake, self._evidence()))

    def is_a(self, value: Any, class_name: str) -> bool:
        """Whether the value's class, or one of its bases, has this name."""
        return class_name in class_names(value)

    def array(self, value: Any, shape: tuple[int, ...] | None, what: str) -> np.ndarray:
        """The value as an array of finite numbers, of this shape unless that is None. Fails if it is not one."""
        if (numbers := as_numbers(value)) is None:
            problem = Difference(value, None, f"{not_numbers(value)}; expected an array of numbers.")
            self._fail(Finding(self._explain(f"{what} came out as", [problem], Tolerance()), "", self._evidence()))
        if shape is not None and numbers.shape != shape:
            self.require(False, f"{what} came out as {wrong_shape(numbers.shape, shape)}")
        if not np.isfinite(numbers).all():
            self.require(False, f"{what} came out as {not_finite(numbers, np.zeros(()))}")
        return numbers

    def accuracy(self, predictions: Any, held_out_labels: np.ndarray) -> float:
        """The share that is right. It takes labels, or a row of scores for each example."""
        predicted = self.array(predictions, None, "The predictions")
        if predicted.ndim == 2:
            predicted = predicted.argmax(axis=1) if predicted.shape[1] > 1 else predicted[:, 0]
        return float(np.mean(self.array(predicted, held_out_labels.shape, "The predictions") == held_out_labels))

    def r2(self, predictions: Any, held_out_targets: np.ndarray) -> float:
        """The share of the targets' variance that is explained. It takes a vector or a column."""
        predicted = self.array(predictions, None, "The predictions")
        predicted = predicted[:, 0] if predicted.shape[1:] == (1,) else predicted
        errors = self.array(predicted, held_out_targets.shape, "The predictions").astype(float) - held_out_targets
        with np.errstate(over="ignore"):
            return float(1 - np.mean(errors**2) / np.var(held_out_targets))

    def reach(
        self, score: float, target: float, what: str, *, partial_from: float | None = None, mistake: str = ""
    ) -> None:
        """The score must reach the target. From `partial_from` up, it earns a growing share of the points."""
        message = self._with_hint(f"{what} is {score:.3g}; it needs to reach {target:g}.", mistake)
        if not score >= target:
            is_partial = partial_from is not None and score > partial_from
            credit = (score - partial_from) / (target - partial_from) if partial_from is not None and is_partial else 0
            self._fail(Finding(message, mistake, credit=min(credit, 0.95)))

    def finding(self) -> Finding | None:
        """For the judge: what went wrong first, if anything did."""
        if not self._first_wrong:
            return self._finding
        subject, evidence = self._first_wrong
        for mistake in self._mistakes.values():
            if self._behaves_like(mistake):
                return Finding(mistake.hint, mistake.name, evidence)
        wrong = [seen for seen in self._observations if seen.difference]
        differences = [seen.difference for seen in wrong if seen.difference]
        return Finding(self._explain(subject, differences, wrong[0].tolerance, evidence.printed), "", evidence)

    def mistake_behind(self, raised: LearnerRaised) -> Mistake | None:
        """For the judge: the known mistake that raises the very same error on the same input."""
        if self._raised and self._raised[1] is raised:
            for mistake in self._mistakes.values():
                try:
                    self._raised[0](mistaken_answer(self.reference, mistake))
                except Exception as error:
                    if describe(error).text == raised.failure.text:
                        return mistake
        return None

    def _observe(self, look: Callable[[Any], Any], subject: str, tolerance: Tolerance) -> None:
        """A difference does not end the check: more calls tell one mistake from another."""
        expected = look(getattr(self.reference, self._name))
        try:
            actual = look(self.answer)
        except LearnerRaised as raised:
            self._raised = look, raised
            raise
        found = difference(actual, expected, tolerance)
        self._observations.append(_Observation(look, tolerance, actual, found))
        if found and not self._first_wrong:
            self._first_wrong = subject, self._evidence(expected=show(expected), actual=show(actual))

    def _behaves_like(self, mistake: Mistake) -> bool:
        with suppress(Exception), np.errstate(all="ignore"):  # A wrong solution may well raise.
            answer = mistaken_answer(self.reference, mistake)
            return not any(difference(seen.actual, seen.look(answer), seen.tolerance) for seen in self._observations)
        return False

    def _explain(
        self, subject: str, differences: list[Difference], tolerance: Tolerance, printed: str | None = None
    ) -> str:
        first = differences[0]
        if first.actual is None and not first.part and callable(self.answer):
            if self._evidence().printed if printed is None else printed:
                return f"{subject} None, though it printed something. Use `return` in place of `print`."
            return f"{subject} None. Is a `return` missing?"
        part = f", as {first.part}," if first.part else ""
        return f"{subject}{part} {diagnose(differences, tolerance)}"

    def _with_hint(self, message: str, mistake: str) -> str:
        return f"{message} {self._mistakes[mistake].hint}".strip() if mistake else message

    def _evidence(self, **shown: str) -> Evidence:
        return evidence_from(self._bridge, shown)

    def _fail(self, finding: Finding) -> NoReturn:
        self._finding = self._finding or finding
        raise Failed


def evidence_from(bridge: Bridge | None, shown: Mapping[str, str]) -> Evidence:
    if not (bridge and bridge.last_call):
        return Evidence(**shown)
    return Evidence(call=show_call(*bridge.last_call), printed=bridge.printed, **shown)
