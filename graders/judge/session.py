"""Keeps a learner process that has run the notebook, and replaces it whenever it dies.

A statement that ends its process is left out of the next one. A statement that is only a possible dependency gets
a short budget, until an exercise that may need it fails; then every statement gets the full one.
"""

import socket
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from graders.judge.bridge import Bridge, LearnerGone
from graders.judge.handles import LearnerRaised
from graders.judge.job import Job
from graders.learner.failures import Failure
from graders.results import Verdict, showable
from graders.seeds import derive
from graders.wire.channel import Channel

SHORT_BUDGET_SECONDS = 2
_MAX_SHORT_OVERRUNS = 4  # After these, the other merely possible dependencies are left out untried.
_MAX_FULL_OVERRUNS = 4  # Beyond one for each exercise. After these, every statement gets the short budget.
_MAX_STOPPED_STATEMENTS = 50
_MAX_NOTES = 20


class Stopped(BaseException):
    """The learner's process ended. `cause` follows a subject: "It ran for more than…"."""

    def __init__(self, verdict: Verdict, cause: str) -> None:
        self.verdict, self.cause = verdict, cause


@dataclass(frozen=True)
class Explanation:
    """The learner process's own account of a failure. It shapes a message, never a score."""

    cause: Failure | None = None
    near_name: str = ""
    uses: tuple[str, ...] = ()


class Session:
    def __init__(self, supervisor: Channel, job: Job, while_loading: Callable[[], object]) -> None:
        self._supervisor, self._job, self._while_loading = supervisor, job, while_loading
        self._bridge: Bridge | None = None
        self._stopped: dict[int, tuple[str, str]] = {}
        self._cut_short: dict[int, list[str]] = {}  # With the names that may need each.
        self._is_patient = False
        self._given_up: Stopped | None = None
        self._full_overruns = 0
        self.waiting = list(job.points)  # The names that are still to be graded.
        self.notes: dict[str, None] = {}

    def begin_check(self, name: str, seed: int) -> tuple[Bridge, list[Any]]:
        """The bridge, and a list that holds the name's value unless it is missing."""
        bridge = self._ready()
        self._begin_step(bridge, self._job.cpu_seconds)
        found = bridge.request("find", name, seed, label=name)
        if type(found) is not list:
            raise bridge.complain()
        return bridge, found

    def end_step(self) -> None:
        """Raises LearnerGone if the step has passed a limit, however quickly it did so."""
        self._supervisor.send(["end_step"])
        if not self._supervisor.receive()[0] or (self._bridge and self._bridge.is_broken):
            raise LearnerGone

    def stop(self, gone: LearnerGone) -> Stopped:
        self._discard()
        self._supervisor.send(["end_learner"])
        verdict, cause = self._supervisor.receive()[0]
        return Stopped(Verdict.ERROR, gone.complaint) if gone.complaint else Stopped(Verdict(verdict), cause)

    def try_harder_for(self, name: str) -> bool:
        """Gives the full budget to what was cut short, if the name may need it."""
        if self._is_patient or not any(name in names for names in self._cut_short.values()):
            return False
        self._is_patient = True
        self._stopped = {index: why for index, why in self._stopped.items() if index not in self._cut_short}
        self._discard()
        self.notes.clear()
        return True

    def explain(self, name: str, missing_name: str) -> Explanation:
        if not (bridge := self._bridge):
            return Explanation()
        self._begin_step(bridge, self._job.cpu_seconds)
        try:
            match bridge.request("explain", name, missing_name, list(self._job.points)):
                case (cause, str(near_name), list(uses)):
                    uses = [used for used in uses if type(used) is str and used in self._job.points]
                    failure = None if cause is None else bridge.read_failure(cause)
                    return Explanation(failure, showable(near_name, 80), tuple(dict.fromkeys(uses)))
        except LearnerGone as gone:
            self.stop(gone)
        except LearnerRaised:
            pass
        return Explanation()

    def _discard(self) -> None:
        if self._bridge:
            self._bridge.channel.close()
        self._bridge = None

    def _begin_step(self, bridge: Bridge, cpu_seconds: float) -> None:
        self._supervisor.send(["step", cpu_seconds])
        bridge.begin_step()

    def _ready(self) -> Bridge:
        while not (self._bridge or self._given_up):
            self._supervisor.send(["start_learner"])
            self._bridge = Bridge(Channel(socket.socket(fileno=self._supervisor.receive_descriptors(1)[0])))
            try:
                self._run_notebook(self._bridge)
            except (LearnerGone, LearnerRaised) as error:  # Outside any statement, so none can be left out.
                self._given_up = self.stop(error if isinstance(error, LearnerGone) else self._bridge.complain())
        if not self._bridge:
            raise self._given_up or AssertionError
        return self._bridge

    def _run_notebook(self, bridge: Bridge) -> None:
        job = self._job
        self._begin_step(bridge, job.cpu_seconds + SHORT_BUDGET_SECONDS)
        cells = [(cell.number, cell.source) for cell in job.notebook]
        # No learner code has run in this process yet, so the plan is our own.
        arguments = (cells, job.files, derive(job.seed, "learner"), self.waiting, self._stopped)
        plan = bridge.request("load", *arguments, meanwhile=self._while_loading)
        has_time = self._full_overruns < len(job.points) + _MAX_FULL_OVERRUNS
        for index, is_plain, names in plan:
            has_full_budget = has_time and (is_plain or self._is_patient)
            if not (is_plain or has_full_budget or len(self._cut_short) < _MAX_SHORT_OVERRUNS):
                self._cut_short[index] = names
                continue
            self._begin_step(bridge, job.cpu_seconds if has_full_budget else min(job.cpu_seconds, SHORT_BUDGET_SECONDS))
            try:
                bridge.request("execute", index)
                self.end_step()
            except (LearnerGone, LearnerRaised) as error:
                stopped = self.stop(error if isinstance(error, LearnerGone) else bridge.complain())
                return self._leave_out(index, names, stopped, has_full_budget)
        self._begin_step(bridge, job.cpu_seconds)
        notes = bridge.request("notes")
        for note in notes[:_MAX_NOTES] if type(notes) is list else ():
            if type(note) is str and len(self.notes) < _MAX_NOTES:
                self.notes[showable(note)] = None
        return None

    def _leave_out(self, index: int, names: list[str], stopped: Stopped, had_full_budget: bool) -> None:
        self._stopped[index] = (stopped.verdict.value, stopped.cause)
        if stopped.verdict is Verdict.TIMEOUT and not had_full_budget:
            self._cut_short[index] = names
        elif stopped.verdict is Verdict.TIMEOUT:
            self._full_overruns += 1
        if len(self._stopped) > _MAX_STOPPED_STATEMENTS:
            self._given_up = Stopped(stopped.verdict, f"{stopped.cause} in one statement after another")
