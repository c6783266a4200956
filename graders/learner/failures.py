"""Describes an exception from the learner's side: what happened, and on which of their own lines."""

import linecache
import re
import traceback
from dataclasses import dataclass

from graders.learner.surroundings import NO_CHILD_PROCESSES
from graders.notebooks import Cell, place
from graders.results import showable

_CELL_FILE = re.compile(r"<cell (\d+)>")
_TERMINAL_STYLE = re.compile(r"\x1b\[[\d;]*m")
_NO_NETWORK = "The network isn't available while grading."
_UNAVAILABLE = {
    "multiprocessing": NO_CHILD_PROCESSES,
    "subprocess": NO_CHILD_PROCESSES,
    "concurrent.futures.process": NO_CHILD_PROCESSES,
    "socket": _NO_NETWORK,
    "urllib": _NO_NETWORK,
    "urllib3": _NO_NETWORK,
    "requests": _NO_NETWORK,
}


@dataclass(frozen=True)
class Failure:
    kind: str  # The nearest built-in exception class.
    text: str  # Such as "ZeroDivisionError: division by zero".
    place: str = ""
    code: str = ""
    missing_name: str = ""


def register(cell: Cell) -> str:
    """Gives the cell a file name under which tracebacks and `inspect` find its lines."""
    filename = f"<cell {cell.number}>"
    if filename not in linecache.cache:
        linecache.cache[filename] = (
            len(cell.source),
            None,
            [f"{line}\n" for line in cell.source.split("\n")],
            filename,
        )
    return filename


def code_at(cell: Cell, line: int) -> str:
    return linecache.getline(register(cell), line).strip()


def describe(error: BaseException) -> Failure:
    kind = next(base.__name__ for base in type(error).__mro__ if base.__module__ == "builtins")
    frames = list(traceback.walk_tb(error.__traceback__))
    text = f"{type(error).__name__}: {_message(error)}".removesuffix(": ")
    if isinstance(error, OSError | NotImplementedError | ImportError):
        modules = (f"{frame.f_globals.get('__name__')}." for frame, _ in frames)
        reasons = (why for module in modules for name, why in _UNAVAILABLE.items() if module.startswith(f"{name}."))
        text = next(reasons, text)
    missing_name = (error.name or "") if isinstance(error, NameError) else ""
    for frame, line in reversed(frames):
        if cell := _CELL_FILE.fullmatch(frame.f_code.co_filename):
            code = linecache.getline(cell[0], line or 0).strip()
            # A library raises this too, but only the starter's own line means that nothing was attempted.
            is_stub = frame is frames[-1][0]
            kind = "RuntimeError" if kind == "NotImplementedError" and not is_stub else kind
            return Failure(kind, text, place(int(cell[1]), line or 0), showable(code, 300), missing_name)
    return Failure(kind, text, missing_name=missing_name)


def _message(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "the code called exit()"
    try:
        return showable(_TERMINAL_STYLE.sub("", str(error)[:2000]).strip(), 600)
    except Exception:
        return ""
