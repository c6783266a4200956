"""Makes the process feel like a notebook's kernel in which nothing waits for a person.

None of this protects anything: it only turns what confinement forbids into a clear message.
"""

import builtins
import io
import os
import pdb
import random
import sys
import types
from typing import Any, NoReturn

import numpy as np

from graders.results import MAX_TEXT_LENGTH

NO_CHILD_PROCESSES = "Child processes aren't available while grading."


class Printed(io.TextIOWrapper):
    """Standard output, which also keeps the start of what was printed."""

    def __init__(self) -> None:
        super().__init__(open(1, "wb", closefd=False), encoding="utf-8", errors="replace")  # noqa: SIM115
        self._kept = ""

    def write(self, text: str) -> int:
        count = super().write(text)
        if len(self._kept) <= MAX_TEXT_LENGTH:
            self._kept += text[: MAX_TEXT_LENGTH + 1]
        return count

    def close(self) -> None:
        """Stays open, since the statements that follow print too."""

    def take(self) -> str:
        kept, self._kept = self._kept, ""
        return kept


def prepare() -> dict[str, Any]:
    """Returns the notebook's namespace."""
    vars(builtins).update(display=_display, input=_input, exit=sys.exit, quit=sys.exit)
    sys.breakpointhook = pdb.set_trace = lambda *_, **__: None
    vars(os).update(fork=_start_process, system=_start_process)
    sys.path.insert(0, os.getcwd())
    sys.argv = ["notebook"]
    sys.modules["__main__"] = module = types.ModuleType("__main__")
    return vars(module)


def reseed(seed: int) -> None:
    """Keras draws its own seeds from Python's generator."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if tensorflow := sys.modules.get("tensorflow"):
        tensorflow.random.set_seed(seed % 2**31)


def _display(*values: object, **_: object) -> None:
    print(*values, sep="\n")


def _input(prompt: object = "") -> NoReturn:
    raise EOFError("input() gets no answer while grading")


def _start_process(*_: object) -> NoReturn:
    raise PermissionError(NO_CHILD_PROCESSES)
