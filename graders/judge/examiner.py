"""Runs one check against the learner's answer."""

import traceback
from contextlib import suppress
from typing import Any

import numpy as np

from graders.checks import Check
from graders.judge import outcomes
from graders.judge.bridge import Bridge, LearnerGone
from graders.judge.handles import LearnerRaised, class_names
from graders.judge.job import Job
from graders.judge.outcomes import Outcome
from graders.judge.reference import Reference
from graders.judge.session import Session, Stopped
from graders.judge.trial import Failed, Trial, evidence_from
from graders.learner.surroundings import reseed
from graders.results import Evidence, Verdict
from graders.seeds import derive

CHECKS_FILE = "<checks.py>"


class Examiner:
    def __init__(self, job: Job, session: Session, reference: Reference) -> None:
        self._job, self._session, self._reference = job, session, reference

    def run(self, check: Check) -> Outcome:
        outcome = self._attempt(check)
        if outcome.verdict is not Verdict.PASSED and self._session.try_harder_for(check.exercise):
            return self._attempt(check)
        return outcome

    def _attempt(self, check: Check) -> Outcome:
        name, bridge = check.exercise, None
        try:
            bridge, found = self._session.begin_check(name, self._seed(check, "learner"))
            if not found:
                return outcomes.of_missing(name)
            if class_names(found[0])[0] == "ellipsis":
                return Outcome(Verdict.MISSING, 0, outcomes.NOT_ATTEMPTED, ends_exercise=True)
            outcome = self._examine(check, found[0], bridge)
            self._session.end_step()
            return outcome
        except LearnerRaised as raised:
            return outcomes.of_exception(raised.failure, evidence_from(bridge, {}))
        except LearnerGone as gone:
            return outcomes.of_stop(name, self._session.stop(gone), evidence_from(bridge, {}))
        except Stopped as stopped:
            return outcomes.of_stop(name, stopped, Evidence())

    def _examine(self, check: Check, answer: Any, bridge: Bridge) -> Outcome:
        trial = Trial(check.exercise, answer, self._reference, self._job.mistakes, bridge)
        try:
            self._perform(check, trial)
        except Exception as error:
            if not (finding := trial.finding()):
                if isinstance(error, LearnerRaised):
                    return outcomes.of_exception(error.failure, evidence_from(bridge, {}), trial.mistake_behind(error))
                return self._assign_blame(check, error, evidence_from(bridge, {}))
        else:
            finding = trial.finding()
        return outcomes.of_finding(finding) if finding else outcomes.PASSED

    def _perform(self, check: Check, trial: Trial) -> None:
        reseed(self._seed(check, "judge"))
        # Unlike numpy's default, Philox has no known way back from its output to its key.
        rng = np.random.Generator(np.random.Philox(key=self._seed(check, "inputs")))
        with suppress(Failed):
            check.function(trial, **({"rng": rng} if check.draws_inputs else {}))

    def _assign_blame(self, check: Check, error: Exception, evidence: Evidence) -> Outcome:
        """An error in a check is the learner's if the reference does not cause it too."""
        try:
            trial = Trial(
                check.exercise,
                getattr(self._reference, check.exercise),
                self._reference,
                self._job.mistakes,
                None,
            )
            self._perform(check, trial)
        except Exception as own_error:
            return broken_check(own_error)
        if trial.finding():
            return broken_check(error)
        # Other errors' texts could quote held-out data.
        told = str(error) if isinstance(error, AssertionError) else ""
        message = told or f"{check.exercise} gave a result of a kind that the exercise does not ask for."
        return Outcome(Verdict.FAILED, 0, message, evidence=evidence)

    def _seed(self, check: Check, purpose: str) -> int:
        return derive(self._job.seed, f"{purpose}/{check.exercise}/{check.function.__name__}")


def broken_check(error: BaseException) -> Outcome:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == CHECKS_FILE]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    where = f"{type(error).__name__} at line {line} of checks.py" if line else type(error).__name__
    return Outcome(
        Verdict.GRADER_ERROR,
        0,
        f"This lab's check is broken ({where}). That is not your fault.",
        ends_exercise=True,
    )
