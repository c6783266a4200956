"""Compares a learner's value with the expected one. Any container of the right values is accepted."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from graders.judge.wording import kind_of, show

_SEQUENCES = (list, tuple, range, np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)
_MAX_DENSE_VALUES = 20_000_000


@dataclass(frozen=True)
class Tolerance:
    """Wide enough for float32. Whole numbers must match exactly."""

    rtol: float = 1e-4
    atol: float = 1e-5

    def agree(self, actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
        rtol, atol = (0, 1e-6) if expected.dtype.kind in "biu" else (self.rtol, self.atol)
        with np.errstate(all="ignore"):
            return np.asarray(np.isclose(actual, expected, rtol, atol, equal_nan=True))


@dataclass(frozen=True)
class Difference:
    actual: Any
    expected: Any
    problem: str = ""  # Follows "returned". Empty if both are arrays of numbers, which `diagnosis` explains.
    part: str = ""  # Such as "the second value".


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as an array of numbers, or None if it is anything else."""
    if sparse.issparse(value):
        return np.asarray(value.toarray()) if np.prod(value.shape) <= _MAX_DENSE_VALUES else None
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        value = value.to_numpy(na_value=np.nan) if np.asarray(pd.isna(value)).any() else value.to_numpy()
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    if not _holds_only_numbers(value):
        return None
    try:
        array = np.asarray(value)
        return array.astype(float) if array.dtype == object else array
    except (ValueError, TypeError, OverflowError):  # Ragged, or too large for a float.
        return None


def not_numbers(value: Any) -> str:
    """Describes a value that `as_numbers` has refused."""
    is_container = isinstance(value, (pd.DataFrame, *_SEQUENCES))
    return kind_of(value) + (" that holds text, None, rows of unequal length or the like" if is_container else "")


def _holds_only_numbers(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_holds_only_numbers, value))
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        return str(value.dtype.kind) in "biufc"
    return isinstance(value, int | float | complex | range)


def difference(actual: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    if isinstance(expected, tuple):
        return _between_sequences(actual, expected, tolerance)
    if isinstance(expected, dict):
        return _between_dicts(actual, expected, tolerance)
    if isinstance(expected, pd.DataFrame) and isinstance(actual, pd.DataFrame):
        return _between_dicts(dict(actual.items()), dict(expected.items()), tolerance, noun="column")
    if (numbers := as_numbers(expected)) is not None:
        return _between_numbers(actual, numbers, tolerance)
    if isinstance(expected, pd.DataFrame):
        return _between_sequences(actual, expected.to_numpy(), tolerance)
    if isinstance(expected, _SEQUENCES):
        return _between_sequences(actual, expected, tolerance)
    if _is_same(actual, expected):
        return None
    return Difference(actual, expected, f"{show(actual)}; expected {show(expected)}.")


def _is_same(actual: Any, expected: Any) -> bool:
    if isinstance(expected, set | frozenset):
        with suppress(TypeError):  # Its items cannot be those of a set.
            return (
                isinstance(actual, (set, frozenset, *_SEQUENCES))
                and set(actual) == expected
                and len(actual) == len(expected)
            )
        return False
    if expected is None:
        return actual is None
    if expected is pd.NA or expected is pd.NaT:
        return bool(pd.api.types.is_scalar(actual) and pd.isna(actual))
    for kind in (str, bytes, np.datetime64 | pd.Timestamp, np.timedelta64 | pd.Timedelta):
        if isinstance(expected, kind):
            return isinstance(actual, kind) and bool(actual == expected)
    raise TypeError(f"{kind_of(expected)} cannot be compared: observe a plain value of it instead")


def _between_numbers(actual: Any, expected: np.ndarray, tolerance: Tolerance) -> Difference | None:
    if (numbers := as_numbers(actual)) is None:
        wanted = f"an array of numbers of shape {expected.shape}" if expected.ndim else "a number"
        return Difference(actual, expected, f"{not_numbers(actual)}; expected {wanted}.")
    if expected.ndim == 0 and numbers.size == 1:
        numbers = numbers.reshape(())
    if numbers.shape == expected.shape and tolerance.agree(numbers, expected).all():
        return None
    return Difference(numbers, expected)


def _between_sequences(actual: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    if not isinstance(actual, _SEQUENCES) or getattr(actual, "ndim", 1) == 0:
        return Difference(actual, expected, f"{kind_of(actual)}; expected {len(expected)} values.")
    if len(actual) != len(expected):
        return Difference(actual, expected, f"{len(actual)} values; expected {len(expected)}.")
    for index, (one, wanted) in enumerate(zip(actual, expected, strict=True)):
        if found := difference(one, wanted, tolerance):
            if len(expected) == 2 and not any(
                difference(*pair, tolerance) for pair in zip(list(actual)[::-1], expected, strict=True)
            ):
                return Difference(actual, expected, "the two right values, but in the wrong order.")
            return _within(found, f"value {index + 1} of {len(expected)}")
    return None


def _between_dicts(actual: Any, expected: dict[Any, Any], tolerance: Tolerance, noun: str = "key") -> Difference | None:
    actual = actual.to_dict() if isinstance(actual, pd.Series) and actual.index.is_unique else actual
    if not isinstance(actual, dict):
        return Difference(actual, expected, f"{kind_of(actual)}; expected a dict.")
    if actual.keys() != expected.keys():
        return Difference(actual, expected, f"the {noun}s {show(list(actual))}; expected {show(list(expected))}.")
    for key, wanted in expected.items():
        if found := difference(actual[key], wanted, tolerance):
            return _within(found, f"{noun} {show(key)}")
    return None


def _within(found: Difference, part: str) -> Difference:
    return replace(found, part=f"{found.part} in {part}" if found.part else part)
