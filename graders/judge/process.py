"""Grades one job: every showable check first, then the hidden ones."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from graders.checks import Check
from graders.judge import outcomes
from graders.judge.examiner import CHECKS_FILE, Examiner, broken_check
from graders.judge.job import Job
from graders.judge.outcomes import Outcome
from graders.judge.reference import Reference
from graders.judge.session import Session
from graders.results import ExerciseResult, Verdict
from graders.sandbox import scratch
from graders.wire.channel import Channel

_NO_CHECK = Outcome(Verdict.GRADER_ERROR, 0, "This lab has no check for the exercise. That is not your fault.")


def serve(supervisor: Channel) -> None:
    job = Job.from_message(*supervisor.receive())
    scratch.fill(Path.cwd(), job.files)
    supervisor.send(["done", _Judge(supervisor, job).grade()])
    supervisor.receive()  # Waits to be ended, so that the meter never finds it gone.


class _Judge:
    def __init__(self, supervisor: Channel, job: Job) -> None:
        self.supervisor, self.job = supervisor, job
        reference = Reference(job.reference)
        self.session = Session(supervisor, job, while_loading=lambda: reference._analysis)
        self.examiner = Examiner(job, self.session, reference)
        self.seen: dict[str, list[tuple[Check, Outcome]]] = {name: [] for name in job.points}

    def grade(self) -> list[str]:
        """Reports each exercise as it is settled, and returns the notes."""
        namespace: dict[str, Any] = {"__name__": "checks"}
        try:
            exec(compile(self.job.checks, CHECKS_FILE, "exec"), namespace)
        except Exception as error:
            for name in self.job.points:
                self.report(name, 0, broken_check(error))
            return []
        checks = [value for value in namespace.values() if isinstance(value, Check)]
        self.run_phase(checks, hidden=False)
        notes = list(self.session.notes)  # Later ones could come from a process that has seen a hidden input.
        self.run_phase(checks, hidden=True)
        return notes

    def run_phase(self, checks: list[Check], *, hidden: bool) -> None:
        for name in list(self.session.waiting):
            own = [check for check in checks if check.exercise == name]
            if own and not hidden and all(check.is_hidden for check in own):
                own.insert(0, Check(name, _is_attempted, 0, draws_inputs=False, is_hidden=False, message=""))
            for check in own:
                if check.is_hidden == hidden and not self.has_ended(name):
                    self.seen[name].append((check, self.run_check(check)))
            if hidden or self.has_ended(name) or not any(check.is_hidden for check in own):
                self.settle(name, sum(check.weight for check in own))

    def has_ended(self, name: str) -> bool:
        return any(outcome.ends_exercise for _, outcome in self.seen[name])

    def run_check(self, check: Check) -> Outcome:
        outcome, name = self.examiner.run(check), check.exercise
        if check.is_hidden:
            return outcomes.sealed(outcome, check.message)
        if outcome.verdict in (Verdict.PASSED, Verdict.GRADER_ERROR) or (
            outcome.verdict is Verdict.MISSING and not outcome.missing_name
        ):
            return outcome
        failed_before = [other for other, seen in self.seen.items() if other != name and _first_problem(seen)]
        return outcomes.explained(name, outcome, self.session.explain(name, outcome.missing_name), failed_before)

    def settle(self, name: str, total_weight: float) -> None:
        self.session.waiting.remove(name)
        seen = self.seen[name]
        if not (problem := _first_problem(seen) if seen else _NO_CHECK):
            return self.report(name, self.job.points[name], outcomes.PASSED)
        earned = sum(check.weight * outcome.credit for check, outcome in seen)
        if problem.verdict is Verdict.GRADER_ERROR or not earned:
            return self.report(name, 0, problem)
        # Rounded down, so that a partial score is never shown as a full one.
        score = math.floor(100 * self.job.points[name] * earned / total_weight + 1e-9) / 100
        return self.report(name, score, replace(problem, verdict=Verdict.PARTIAL) if score else problem)

    def report(self, name: str, score: float, outcome: Outcome) -> None:
        points = self.job.points[name]
        result = ExerciseResult(
            name, score, points, outcome.verdict, outcome.message, outcome.mistake, outcome.evidence
        )
        self.supervisor.send(["exercise", result.as_dict()])


def _is_attempted(t: object) -> None:
    """Goes before checks that are all hidden, so that a missing name can still be explained."""


def _first_problem(seen: list[tuple[Check, Outcome]]) -> Outcome | None:
    """The one most worth telling: our own fault, else a known mistake, else the earliest."""
    problems = [outcome for _, outcome in seen if outcome.verdict is not Verdict.PASSED]
    return min(problems, key=lambda one: (one.verdict is not Verdict.GRADER_ERROR, not one.mistake), default=None)
