"""What a grading produces."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

MAX_TEXT_LENGTH = 2000
# Control characters would steer a terminal, and PostgreSQL stores neither NUL nor lone surrogates.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def showable(text: str, limit: int | None = MAX_TEXT_LENGTH) -> str:
    """The text, cut to a length and safe to store or print."""
    if limit is not None and len(text) > limit:
        text = text[: limit - 1] + "…"
    return _UNSHOWABLE.sub("\ufffd", text)


class Verdict(StrEnum):
    PASSED = "passed"
    PARTIAL = "partial"
    FAILED = "failed"
    MISSING = "missing"
    ERROR = "error"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out_of_memory"
    NEEDS_REVIEW = "needs_review"
    GRADER_ERROR = "grader_error"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Evidence:
    """What backs a message. Any part may be empty."""

    call: str = ""
    expected: str = ""
    actual: str = ""
    printed: str = ""
    place: str = ""  # Such as "cell 4, line 2".
    code: str = ""  # The learner's own line at that place.


@dataclass(frozen=True)
class ExerciseResult:
    name: str
    score: float
    max_score: float
    verdict: Verdict
    message: str = ""
    mistake: str = ""  # The name of the known mistake whose hint is in the message.
    evidence: Evidence = field(default_factory=Evidence)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"verdict": self.verdict.value}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        evidence = Evidence(**{key: showable(text) for key, text in fields["evidence"].items()})
        return cls(
            name=fields["name"],
            score=float(fields["score"]),
            max_score=float(fields["max_score"]),
            verdict=Verdict(fields["verdict"]),
            message=showable(fields["message"]),
            mistake=showable(fields["mistake"]),
            evidence=evidence,
        )


@dataclass(frozen=True)
class Result:
    exercises: tuple[ExerciseResult, ...]
    notes: tuple[str, ...] = ()  # About the notebook as a whole, such as a statement that was left out.

    @property
    def score(self) -> float:
        return round(sum(exercise.score for exercise in self.exercises), 2)

    @property
    def max_score(self) -> float:
        return round(sum(exercise.max_score for exercise in self.exercises), 2)

    @property
    def has_grader_error(self) -> bool:
        return any(exercise.verdict is Verdict.GRADER_ERROR for exercise in self.exercises)

    def as_dict(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "max_score": self.max_score,
            "exercises": [exercise.as_dict() for exercise in self.exercises],
            "notes": list(self.notes),
        }
