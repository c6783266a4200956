"""Keeps a fresh judge and a fresh learner forked ahead, and ends used ones, while nobody is waiting."""

import queue
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from graders.errors import GraderFault
from graders.sandbox.template import Child, Template

_COURTESY_SECONDS = 0.05  # Leaves the processors to storing and showing the result first.


class Pool:
    def __init__(self, template: Template) -> None:
        self.template = template
        self._spares: dict[str, queue.SimpleQueue[Child]] = {role: queue.SimpleQueue() for role in ("judge", "learner")}
        self._chores = ThreadPoolExecutor(1, thread_name_prefix="sandbox-chores")

    def take(self, role: str) -> Child:
        """A process that has run no lab or learner code. None is ever used twice."""
        try:
            return self._spares[role].get_nowait()
        except queue.Empty:
            return self.template.fork(role)

    def retire(self, *children: Child) -> None:
        with suppress(RuntimeError):  # Closed meanwhile, which has ended them.
            self._chores.submit(_sleep_until, time.monotonic() + _COURTESY_SECONDS)
            for child in children:
                self._chores.submit(self.template.end, child)
            self._chores.submit(self.refill)

    def refill(self) -> None:
        for role, spares in self._spares.items():
            if spares.empty():
                spares.put(self.template.fork(role))

    def close(self) -> None:
        self.template.close()
        self._chores.shutdown()
        for spares in self._spares.values():
            while not spares.empty():
                with suppress(GraderFault):
                    self.template.end(spares.get())


def _sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))
