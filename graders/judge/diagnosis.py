"""Names what is wrong with a value, in ways that hold for every lab. Each phrase follows "returned"."""

from collections.abc import Sequence

import numpy as np

from graders.judge.comparison import Difference, Tolerance
from graders.judge.wording import show

_LARGEST_WHOLE_FACTOR = 1000
_TIGHT = Tolerance(rtol=1e-5, atol=0)


def diagnose(differences: Sequence[Difference], tolerance: Tolerance) -> str:
    """Explains the first difference. The others, from more calls, help to show a pattern."""
    first = differences[0]
    if first.problem:
        return first.problem
    actual, expected = first.actual, first.expected
    if actual.shape != expected.shape:
        return wrong_shape(actual.shape, expected.shape)
    alike = [d for d in differences if not d.problem and d.part == first.part and d.actual.shape == d.expected.shape]
    everything = [np.concatenate([getattr(d, side).ravel() for d in alike]) for side in ("actual", "expected")]
    with np.errstate(all="ignore"):
        return (
            not_finite(actual, expected)
            or _transposed(actual, expected, tolerance)
            or _scaled(*everything, tolerance=tolerance)
            or _first_wrong_value(actual, expected, tolerance)
        )


def wrong_shape(actual: tuple[int, ...], expected: tuple[int, ...]) -> str:
    if not expected:
        return f"shape {actual}; expected a single number. Is a sum or a mean missing?"
    if not actual:
        return f"a single number; expected shape {expected}. Did you sum or average over too much?"
    question = ""
    if actual == expected[::-1]:
        question = " Is it transposed?"
    elif actual == (*expected, 1):
        question = " Did a column vector sneak in?"
    elif len(expected) == 1 and actual == expected * 2:
        question = " Did a column and a row broadcast into a table?"
    elif [size for size in actual if size != 1] == [size for size in expected if size != 1]:
        question = " The two differ only by an axis of length 1."
    return f"shape {actual}; expected {expected}.{question}"


def not_finite(actual: np.ndarray, expected: np.ndarray) -> str:
    if (np.isnan(actual) & ~np.isnan(expected)).any():
        return (
            "NaN (not a number). Look for 0 / 0, the log of a negative number, missing data, or training that diverged."
        )
    if (np.isinf(actual) & ~np.isinf(expected)).any():
        return "infinity. Look for a division by zero, log(0), or values that grow without bound."
    return ""


def _transposed(actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> str:
    is_transposed = actual.ndim == 2 and actual.T.shape == expected.shape and tolerance.agree(actual.T, expected).all()
    return "the right values, but transposed: rows and columns are swapped." if is_transposed else ""


def _scaled(actual: np.ndarray, expected: np.ndarray, *, tolerance: Tolerance) -> str:
    if "c" in (actual.dtype.kind, expected.dtype.kind) or "b" in (actual.dtype.kind, expected.dtype.kind):
        return ""
    is_whole = expected.dtype.kind in "iu"
    actual, expected = actual.astype(float), expected.astype(float)
    factor = actual @ expected / (expected @ expected)
    if not 1e-9 < abs(factor) < 1e9 or not tolerance.agree(actual / factor, expected).all():
        return ""
    if _TIGHT.agree(np.asarray(factor), np.asarray(-1.0)):
        return "the right size with the wrong sign. Is a subtraction the wrong way round, or a minus missing?"
    size = max(abs(factor), 1 / abs(factor))
    is_round = 1.5 < size < _LARGEST_WHOLE_FACTOR and _TIGHT.agree(np.asarray(size), np.asarray(np.round(size)))
    # Any one number is some multiple of another.
    is_pattern = len(np.unique(expected[expected != 0])) > 1 or (is_round and not is_whole)
    if not is_pattern or abs(size - 1) < 0.01:
        return ""
    sign = ", and has the wrong sign" if factor < 0 else ""
    direction = "large" if abs(factor) > 1 else "small"
    return f"a result that is {size:.4g} times too {direction}{sign}. Look for a constant factor."


def _first_wrong_value(actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> str:
    if not expected.ndim:
        return f"{show(actual[()])}; expected {show(expected[()])}."
    wrong = np.argwhere(~tolerance.agree(actual, expected))
    index = tuple(wrong[0].tolist())
    count = f"{len(wrong)} wrong value{'s' if len(wrong) > 1 else ''} out of {expected.size}"
    return f"{count}. At index {list(index)} it has {show(actual[index])}; expected {show(expected[index])}."
