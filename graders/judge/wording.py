"""Shows values and calls to a learner, briefly."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from graders.judge.handles import class_names
from graders.results import showable


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxlist, self.maxtuple, self.maxstring, self.maxother = 3, 12, 12, 120, 120

    def repr1(self, x: Any, level: int) -> str:
        match x:
            case np.ndarray() if x.dtype == object or x.ndim > 4 or x.itemsize > 1000:
                return f"<array of shape {x.shape}>"
            case np.ndarray():
                with np.printoptions(precision=5, threshold=40, edgeitems=3, linewidth=88, suppress=True):
                    return repr(x)
            case np.generic():
                return self.repr1(x.item(), level)
            case np.random.Generator() | np.random.RandomState():
                return "<a random generator>"
            case float():
                return repr(float(f"{x:.7g}"))
            case int() if x.bit_length() > 1000:
                return "<a huge number>"
            case pd.DataFrame() | pd.Series():
                table = x.iloc[:8, :10] if x.ndim == 2 else x.iloc[:8]
                return f"\n{table.to_string()}" + (f"\n… {len(x)} rows\n" if len(x) > 8 else "\n")
        return f"<function {x.__name__}>" if type(x).__name__ == "function" else super().repr1(x, level)


def show(value: object) -> str:
    try:
        return showable(_Brief().repr(value).strip("\n"), 900)
    except Exception:  # A learner's value can be odd enough to upset a library's formatting.
        return kind_of(value)


def show_call(name: str, args: Sequence[object], kwargs: Mapping[str, object]) -> str:
    parts = [*map(show, args), *(f"{key}={show(value)}" for key, value in kwargs.items())]
    if len(line := f"{name}({', '.join(parts)})") <= 88 and "\n" not in line:
        return line
    return "\n    ".join([f"{name}(", *(part.replace("\n", "\n    ") + "," for part in parts)]) + "\n)"


def kind_of(value: object) -> str:
    """Such as "a list" or "an array"."""
    if value is None:
        return "None"
    if isinstance(value, int | float | np.number) and not isinstance(value, bool):
        return "a number"
    name = {"ndarray": "array", "str": "string"}.get(class_names(value)[0], class_names(value)[0])
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
