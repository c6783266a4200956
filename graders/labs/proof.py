"""Proves a lab by grading what it must accept and what it must not."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from graders.grader import Grader
from graders.labs.lab import Lab
from graders.labs.source import code_cells
from graders.notebooks import Cell, Notebook
from graders.results import ExerciseResult, Verdict
from graders.seeds import new_seed

_LAZY_BODIES = {"a constant": "0", "its input": "args[0] if args else None"}


@dataclass(frozen=True)
class Claim:
    text: str
    notebook: Notebook
    holds: Callable[[ExerciseResult], bool]
    only: tuple[str, ...] | None = None


def claims(lab: Lab, seeds: int) -> Iterator[Claim]:
    """The right solutions are tried on every seed, and the wrong ones on a few."""
    alternative = lab.text("alternative.py")
    for number in range(seeds):
        yield Claim("the reference passes", lab.reference, _passes)
        if alternative:
            yield Claim("alternative.py passes", _below(code_cells(lab.starter), alternative), _passes)
        if number % 5:
            continue
        yield Claim("the starter scores nothing", code_cells(lab.starter), _is_unattempted)
        for what, body in _LAZY_BODIES.items():
            source = "".join(f"def {name}(*args, **kwargs):\n    return {body}\n" for name in lab.names)
            yield Claim(f"returning {what} scores nothing", (Cell(0, source),), _scores_nothing)
        for mistake in lab.mistakes:
            yield Claim(
                f"the mistake {mistake.name} gets its hint",
                _below(lab.reference, mistake.source),
                lambda result, name=mistake.name: result.mistake == name and result.score < result.max_score,  # type: ignore[misc]
                only=(mistake.exercise,),
            )


def disproofs(grader: Grader, lab: Lab, claim: Claim) -> list[str]:
    """What speaks against the claim, on a new seed. Nothing does if the lab is sound."""
    seed = new_seed()
    result = grader.grade(lab, claim.notebook, seed=seed, only=claim.only)
    return [
        f"Expected that {claim.text}, but {exercise.name} is {exercise.verdict} with {exercise.score:g} of "
        f"{exercise.max_score:g} (seed {seed}). {exercise.message}".strip()
        for exercise in result.exercises
        if not claim.holds(exercise)
    ]


def _below(notebook: Notebook, source: str) -> Notebook:
    return (*notebook, Cell(notebook[-1].number + 1, source))


def _passes(result: ExerciseResult) -> bool:
    return result.verdict is Verdict.PASSED


def _scores_nothing(result: ExerciseResult) -> bool:
    return result.score == 0 and result.verdict not in (Verdict.PASSED, Verdict.GRADER_ERROR)


def _is_unattempted(result: ExerciseResult) -> bool:
    return result.verdict is Verdict.MISSING
