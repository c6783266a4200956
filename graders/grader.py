"""The way into the engine."""

import secrets
import threading
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Self

from graders.judge.job import Job
from graders.labs.lab import Lab
from graders.notebooks import Notebook
from graders.pool import Pool
from graders.results import Result
from graders.runtimes import RUNTIMES
from graders.sandbox.template import Template
from graders.supervisor import OnExercise, Supervisor


def new_seed() -> str:
    return secrets.token_hex(16)


class Grader:
    """Holds one warm template per runtime. Any number of threads can grade through it at once."""

    def __init__(self, protected: Iterable[Path] = (), *, max_landlock_abi: int | None = None) -> None:
        """No sandbox can read what is `protected`, even where it lies among the libraries."""
        self._protected = [path.resolve() for path in protected]
        self._max_landlock_abi = max_landlock_abi
        self._pools: dict[str, Pool] = {}
        self._locks = {runtime: threading.Lock() for runtime in RUNTIMES}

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
        with self._locks[runtime]:
            if runtime in self._pools and not self._pools[runtime].template.is_alive:
                self._pools.pop(runtime).close()
            if runtime not in self._pools:
                template = Template(RUNTIMES[runtime].preload, self._protected, self._max_landlock_abi)
                self._pools[runtime] = Pool(template)
            return self._pools[runtime]

    def close(self) -> None:
        while self._pools:
            self._pools.popitem()[1].close()
