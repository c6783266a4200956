"""The way into the engine."""

import threading
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Self

from graders.errors import GraderFault
from graders.judge.job import Job
from graders.labs.lab import Lab
from graders.notebooks import Notebook
from graders.pool import Pool
from graders.results import Result
from graders.runtimes import RUNTIMES
from graders.sandbox.template import Template
from graders.seeds import new_seed
from graders.supervisor import OnExercise, Supervisor


class Grader:
    """Holds one warm template per runtime. Any number of threads can grade through it at once."""

    def __init__(self, protected: Iterable[Path] = (), *, max_landlock_abi: int | None = None) -> None:
        """No sandbox can read what is `protected`, even where it lies among the libraries."""
        self._protected = [path.resolve() for path in protected]
        self._max_landlock_abi = max_landlock_abi
        self._pools: dict[str, Pool] = {}
        self._warming = {runtime: threading.Lock() for runtime in RUNTIMES}
        self._changing = threading.Lock()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def grade(
        self,
        lab: Lab,
        notebook: Notebook,
        *,
        seed: str | None = None,
        only: Collection[str] | None = None,
        on_exercise: OnExercise = lambda result: None,
    ) -> Result:
        """The same lab, notebook and seed give the same result. Raises GraderFault if there can be none."""
        job = Job.of(lab, notebook, seed or new_seed(), only or lab.names)
        return Supervisor(self.warm(lab.settings.runtime), job, lab.settings.limits, on_exercise).run()

    def warm(self, runtime: str) -> Pool:
        """Starts the runtime's template unless it is running."""
        with self._warming[runtime]:
            if (pool := self._pools.get(runtime)) and pool.template.is_alive:
                return pool
            pool = self._replace_pool(runtime)
            try:
                pool.template.warm(RUNTIMES[runtime].preload, self._protected, self._max_landlock_abi)
                pool.refill()
            except BaseException:
                pool.close()
                raise
            return pool

    def close(self) -> None:
        """Ends every process, also in the middle of a grading, which then raises GraderFault."""
        with self._changing:
            self._is_closed = True
            for pool in self._pools.values():
                pool.close()

    def _replace_pool(self, runtime: str) -> Pool:
        with self._changing:
            if self._is_closed:
                raise GraderFault("The grader has been closed.")
            if runtime in self._pools:
                self._pools[runtime].close()
            self._pools[runtime] = Pool(Template())
            return self._pools[runtime]
