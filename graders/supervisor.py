"""Runs one grading: starts the judge and the learner, enforces the limits, and collects the verdicts.

It runs no lab or learner code. The judge divides the work into steps, and gives each a budget.
"""

import select
import signal
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from graders.errors import GraderFault
from graders.judge.job import Job
from graders.limits import Limits
from graders.pool import Pool
from graders.results import ExerciseResult, Result, Verdict, showable
from graders.sandbox.meter import Meter, Stop
from graders.wire.channel import BadMessage, Closed

_LOOK_SECONDS = 0.02
_WALL_FACTOR = 30  # Budgets count CPU time, so that a busy machine costs no points. This only ends a stalemate.
_JUDGE_SPARE_SECONDS = 10
_JUDGE_MEMORY_MB = 4096

OnExercise = Callable[[ExerciseResult], None]


class Supervisor:
    def __init__(self, pool: Pool, job: Job, limits: Limits, on_exercise: OnExercise) -> None:
        self._pool, self._job, self._limits, self._on_exercise = pool, job, limits, on_exercise
        self._results: dict[str, ExerciseResult] = {}
        self._learner: Meter | None = None
        self._stop: Stop | None = None
        self._open_outputs: dict[int, Meter] = {}
        self._budget = limits.cpu_seconds
        self._step_began = self._looked = time.monotonic()
        self._asleep_seconds = 0.0  # In this step.
        self._spent_seconds = 0.0  # In earlier steps.

    def run(self) -> Result:
        judge = self._pool.take("judge")
        try:
            memory_mb = max(self._limits.memory_mb, _JUDGE_MEMORY_MB)
            self._judge = self._watch(Meter(judge, replace(self._limits, memory_mb=memory_mb)))
            judge.channel.connection.settimeout(_WALL_FACTOR * _JUDGE_SPARE_SECONDS)
            judge.channel.send(*self._job.as_message())
            return self._serve()
        except Closed:
            self._judge.drain_output()
            last_words = self._judge.output_tail.decode(errors="replace")
            raise GraderFault(f"The judge has stopped. {last_words}".strip()) from None
        except (BadMessage, OSError) as error:
            raise GraderFault(f"The grading broke: {error}") from error
        finally:
            self._pool.retire(judge, *([self._learner.child] if self._learner else []))

    def _serve(self) -> Result:
        channel = self._judge.child.channel
        while True:
            poller = select.poll()
            for descriptor in (channel.fileno(), *self._open_outputs):
                poller.register(descriptor, select.POLLIN)
            for descriptor, _ in poller.poll(_LOOK_SECONDS * 1000):
                if descriptor == channel.fileno():
                    if result := self._answer(channel.receive()[0]):
                        return result
                    break  # The learner, and so the descriptors, may have changed.
                if not self._open_outputs[descriptor].drain_output():
                    del self._open_outputs[descriptor]
            if time.monotonic() - self._looked >= _LOOK_SECONDS:
                self._look()

    def _answer(self, request: Any) -> Result | None:
        channel = self._judge.child.channel
        match request:
            case ["step", int(seconds) | float(seconds)]:
                self._begin_step(seconds)
            case ["end_step"]:
                channel.send(self._end_step())
            case ["start_learner"]:
                self._start_learner()
            case ["end_learner"]:
                stop = self._end_learner()
                channel.send([stop.verdict, stop.cause])
            case ["exercise", fields]:
                self._record(ExerciseResult.from_dict(fields))
            case ["done", notes] if len(self._results) == len(self._job.points):
                return Result(tuple(self._results[name] for name in self._job.points), tuple(map(showable, notes)))
            case _:
                raise BadMessage("the judge made an unknown request")
        return None

    def _record(self, result: ExerciseResult) -> None:
        if not 0 <= result.score <= result.max_score == self._job.points.get(result.name):
            raise BadMessage("the judge gave an impossible score")
        self._results[result.name] = result
        self._on_exercise(result)

    def _watch(self, meter: Meter) -> Meter:
        self._open_outputs[meter.child.output] = meter
        return meter

    def _start_learner(self) -> None:
        self._end_learner()
        self._begin_step(self._limits.cpu_seconds)
        child = self._pool.take("learner")
        self._learner, self._stop = self._watch(Meter(child, self._limits)), None
        self._judge.child.channel.send_descriptors(child.channel.fileno())
        child.channel.close()

    def _end_learner(self, stop: Stop | None = None) -> Stop:
        if learner := self._learner:
            self._learner = None
            self._spent_seconds += learner.step_cpu_seconds()
            self._open_outputs.pop(learner.child.output, None)
            exit_code = self._pool.template.end(learner.child)
            self._stop = stop or _explain_exit(exit_code)
        return self._stop or _explain_exit(0)

    def _begin_step(self, cpu_seconds: float) -> None:
        self._spent_seconds += self._asleep_seconds + (self._learner.step_cpu_seconds() if self._learner else 0)
        self._budget, self._step_began, self._asleep_seconds = cpu_seconds, time.monotonic(), 0.0
        self._judge.begin_step()
        if self._learner:
            self._learner.begin_step()

    def _end_step(self) -> bool:
        """Looks once more, so that no step is blamed for what an earlier one did. True if the learner lives on."""
        if self._learner and (stop := self._learner.overrun()):
            self._end_learner(stop)
        self._begin_step(self._limits.cpu_seconds)
        return self._learner is not None

    def _look(self) -> None:
        now = time.monotonic()
        if self._judge.is_asleep() and (not self._learner or self._learner.is_asleep()):
            self._asleep_seconds += min(now - self._looked, 5 * _LOOK_SECONDS)
        self._looked = now
        # Learner code can keep the judge busy too, so it goes first; the judge, if it then carries on.
        judge_allowance = self._limits.cpu_seconds + _JUDGE_SPARE_SECONDS
        strain = max(
            self._judge.step_cpu_seconds() / judge_allowance,
            (now - self._step_began) / (_WALL_FACTOR * judge_allowance),
        )
        if stop := self._judge.overrun():
            raise GraderFault(f"The lab's checks {stop.cause}.")
        if strain > 2 or self._asleep_seconds > 2 * judge_allowance:
            raise GraderFault("The lab's checks ran for too long.")
        if learner := self._learner:
            if learner.has_exited():
                self._end_learner()
            elif stop := learner.overrun() or self._out_of_time(learner, strain):
                self._end_learner(stop)

    def _out_of_time(self, learner: Meter, judge_strain: float) -> Stop | None:
        if self._spent_seconds > (whole := self._limits.whole_seconds(len(self._job.points))):
            return Stop(Verdict.TIMEOUT, f"used up the {whole:g} s that a whole grading may take")
        if learner.step_cpu_seconds() > self._budget or judge_strain > 1:
            return Stop(Verdict.TIMEOUT, f"ran for more than {self._budget:g} s")
        if self._asleep_seconds > 2 * self._budget:
            return Stop(Verdict.TIMEOUT, f"slept or waited for more than {2 * self._budget:g} s")
        return None


def _explain_exit(exit_code: int) -> Stop:
    if exit_code >= 0:
        return Stop(Verdict.ERROR, f"ended the Python process with exit code {exit_code}")
    if exit_code == -signal.SIGKILL:
        return Stop(Verdict.ERROR, "broke the connection to the grader")
    return Stop(Verdict.ERROR, f"crashed the Python process ({signal.strsignal(-exit_code)})")
