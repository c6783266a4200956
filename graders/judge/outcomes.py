"""Turns what happened in a check into a verdict and a message that names the cause."""

import re
from dataclasses import dataclass, field, replace

from graders.judge.session import Explanation, Stopped
from graders.judge.trial import Finding
from graders.labs.mistakes import Mistake
from graders.learner.failures import Failure
from graders.results import Evidence, Verdict

_STOPS = (Verdict.TIMEOUT, Verdict.OUT_OF_MEMORY, Verdict.ERROR)
NOT_ATTEMPTED = "Not attempted yet."


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    credit: float = 0
    message: str = ""
    mistake: str = ""
    evidence: Evidence = field(default_factory=Evidence)
    missing_name: str = ""
    ends_exercise: bool = False  # Its other checks would only meet the same end, slowly.


PASSED = Outcome(Verdict.PASSED, credit=1)


def of_finding(finding: Finding) -> Outcome:
    return Outcome(Verdict.FAILED, finding.credit, finding.message, finding.mistake, finding.evidence)


def of_stop(name: str, stopped: Stopped, evidence: Evidence) -> Outcome:
    question = " Is there a loop that never ends?" if stopped.cause.startswith(("ran", "printed")) else ""
    subject = f"{name}()" if evidence.call.startswith(f"{name}(") else "Your code"
    return Outcome(stopped.verdict, 0, f"{subject} {stopped.cause}.{question}", evidence=evidence, ends_exercise=True)


def of_exception(failure: Failure, evidence: Evidence, mistake: Mistake | None = None) -> Outcome:
    evidence = replace(evidence, place=failure.place, code=failure.code)
    if failure.kind == "NotImplementedError":
        message = f"Not attempted yet: {failure.place or 'the code'} still raises NotImplementedError."
        return Outcome(Verdict.MISSING, 0, message, evidence=Evidence(place=failure.place, code=failure.code))
    verdict = Verdict.OUT_OF_MEMORY if failure.kind == "MemoryError" else Verdict.ERROR
    message = f"{failure.text} ({failure.place})" if failure.place else failure.text
    if mistake:
        return Outcome(verdict, 0, f"{mistake.hint}\n{message}", mistake.name, evidence)
    return Outcome(verdict, 0, message, evidence=evidence, missing_name=failure.missing_name)


def of_missing(name: str) -> Outcome:
    return Outcome(
        Verdict.MISSING, 0, f"Your code defines nothing named {name}.", missing_name=name, ends_exercise=True
    )


def explained(name: str, outcome: Outcome, explanation: Explanation, failed_before: list[str]) -> Outcome:
    """Adds the deeper cause, where a statement or another exercise holds it."""
    cause = explanation.cause
    if cause and cause.kind == "NotImplementedError":
        unfinished = "Not attempted yet, or it needs code that is not written yet."
        return replace(of_exception(cause, Evidence()), message=unfinished, ends_exercise=True)
    if cause and cause.kind in _STOPS:
        message = f"{name} depends on {cause.place}, which {cause.text}."
        evidence = Evidence(place=cause.place, code=cause.code)
        return Outcome(Verdict(cause.kind), outcome.credit, message, evidence=evidence, ends_exercise=True)
    if cause and outcome.missing_name and not re.search(r"import\s*\*", cause.code):
        message = f"{outcome.missing_name} is not defined, because {cause.place} failed. {cause.text}"
        return replace(of_exception(cause, outcome.evidence), message=message, ends_exercise=outcome.ends_exercise)
    additions = [
        _spelling_advice(explanation.near_name, is_exercise=outcome.missing_name == name),
        f"This may be why: {cause.place} failed. {cause.text}" if cause else "",
        *(f"It uses {used}, which has not passed: start there." for used in explanation.uses if used in failed_before),
    ]
    return replace(outcome, message="\n".join(filter(None, [outcome.message, *additions])))


def _spelling_advice(near_name: str, *, is_exercise: bool) -> str:
    if not near_name:
        return ""
    return f"It does define {near_name}: is that a misspelling?" if is_exercise else f"Did you mean {near_name}?"


def sealed(outcome: Outcome, message: str) -> Outcome:
    """All that may be told of a hidden check. Even how it failed could spell out its input."""
    if outcome.verdict in (Verdict.PASSED, Verdict.GRADER_ERROR):
        return outcome
    return Outcome(Verdict.FAILED, 0, message or "A hidden check failed.", ends_exercise=outcome.ends_exercise)
