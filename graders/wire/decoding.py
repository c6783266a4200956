"""Turns messages back into values, trusting nothing: a value never takes much more room than its message."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from graders.wire.channel import BadMessage
from graders.wire.encoding import MAX_DEPTH, MAX_VALUES, NULLABLE_TYPES

_DTYPE = re.compile(r"[<>|](?:[biufcSU][1-9]\d{0,6}|[mM]8(?:\[\w{1,2}\])?)")
_MAX_COLUMNS = 20_000
_BIT_GENERATORS = {"MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64"}


def decode(document: Any, blob: bytes | bytearray, resolve: Callable[[Any], Any]) -> Any:
    try:
        return _Decoder(blob, resolve).value(document, 0)
    except BadMessage:
        raise
    except Exception as error:  # Whatever a constructor dislikes, the message is at fault.
        raise BadMessage("it is malformed") from error


def _require(condition: object, problem: str = "it is malformed") -> None:
    if not condition:
        raise BadMessage(problem)


class _Decoder:
    def __init__(self, blob: bytes | bytearray, resolve: Callable[[Any], Any]) -> None:
        self.rest = memoryview(blob)
        self.resolve = resolve
        self.spare_values = MAX_VALUES  # For ranges and shapes, which claim room that the message lacks.

    def value(self, node: Any, depth: int) -> Any:
        if type(node) is not list:
            _require(type(node) is not dict)
            return node
        _require(depth <= 2 * MAX_DEPTH, "it is nested too deeply")
        tag, *children = node
        if tag == "reference":
            return self.resolve(*children)
        parts = [self.value(child, depth + 1) for child in children]
        return _BUILDERS[tag](*parts) if tag in _BUILDERS else self._with_room(tag, parts)

    def _with_room(self, tag: str, parts: list[Any]) -> Any:
        match tag, parts:
            case "bytes", [int(length)]:
                return bytes(self._take(length))
            case "array", [str(dtype), tuple(shape), int(length)] if _DTYPE.fullmatch(dtype):
                return _validated(np.frombuffer(self._take(length), dtype).reshape(self._shape(shape)).copy())
            case "objects", [tuple(shape), *items]:
                return np.fromiter(items, object, len(items)).reshape(self._shape(shape))
            case "range", [int(start), int(stop), int(step)]:
                self._claim(len(range(start, stop, step)))
                return range(start, stop, step)
            case "sparse", [
                np.ndarray() as data,
                np.ndarray() as rows,
                np.ndarray() as columns,
                (int(m), int(n)),
            ]:
                self._claim(m + n)
                return sparse.coo_matrix((data, (rows, columns)), shape=(m, n)).tocsr()
        raise BadMessage("it is malformed")

    def _take(self, length: int) -> memoryview:
        _require(0 <= length <= len(self.rest))
        taken, self.rest = self.rest[:length], self.rest[length:]
        return taken

    def _shape(self, shape: tuple[Any, ...]) -> tuple[int, ...]:
        _require(len(shape) <= 32 and all(type(size) is int and 0 <= size < 2**40 for size in shape))
        if 0 in shape:
            self._claim(math.prod(size or 1 for size in shape))
        return shape

    def _claim(self, count: int) -> None:
        _require(0 <= count <= self.spare_values, "it is too large")
        self.spare_values -= count


def _validated(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind == "U":
        _require((array.reshape(-1).view(array.dtype.str[0] + "u4") <= 0x10FFFF).all())
    return array.view("u1") != 0 if array.dtype.kind == "b" and array.ndim else array


def _keys(keys: Sequence[Any]) -> Sequence[Any]:
    """Refuses keys chosen to collide, which would make a table take quadratic time to fill."""
    _require(len(keys) <= 4 * len(set(map(hash, keys))) + 100)
    return keys


def _column(values: Any) -> Any:
    _require(isinstance(values, np.ndarray | pd.api.extensions.ExtensionArray) and values.ndim == 1)
    return values


def _index(values: Any, name: Any) -> Any:
    return pd.Index(_column(values), name=name, dtype=values.dtype, tupleize_cols=False)


def _series(values: Any, index: Any, name: Any) -> Any:
    _require(isinstance(index, pd.Index))
    return pd.Series(_column(values), index, name=name, dtype=values.dtype if values.dtype == object else None)


def _frame(columns: list[Any], names: Any, index: Any) -> Any:
    _require(type(columns) is list and isinstance(names, pd.Index) and isinstance(index, pd.Index))
    _require(len(columns) <= _MAX_COLUMNS, "it is too large")
    rows = pd.RangeIndex(len(index))
    frame = pd.DataFrame({n: _series(column, rows, None) for n, column in enumerate(columns)}, rows)
    frame.columns, frame.index = names, index
    return frame


def _multi_index(rows: Any, names: Any) -> Any:
    _require(type(rows) is list and type(names) is list and len(names) <= 32)
    _require(all(type(row) is tuple and len(row) == len(names) for row in rows))
    return pd.MultiIndex.from_tuples(rows, names=names)


def _categorical(codes: Any, categories: Any, ordered: Any) -> Any:
    _require(isinstance(categories, pd.Index) and type(ordered) is bool)
    return pd.Categorical.from_codes(_column(codes), categories, ordered)


def _nullable(dtype: str, values: Any) -> Any:
    _require(dtype in NULLABLE_TYPES)
    return pd.array(_column(values), dtype)


def _scalar(array: Any) -> Any:
    _require(isinstance(array, np.ndarray) and array.shape == ())
    return array[()]


def _generator(state: Any) -> np.random.Generator:
    _require(type(state) is dict and state["bit_generator"] in _BIT_GENERATORS)
    # numpy trusts these two as offsets into its buffers.
    _require(0 <= state.get("buffer_pos", 0) <= 4 and 0 <= state["state"].get("pos", 0) <= 624)
    bits = getattr(np.random, state["bit_generator"])(0)
    bits.state = state
    return np.random.Generator(bits)


def _random_state(state: Any) -> np.random.RandomState:
    _require(type(state) is tuple and 0 <= state[2] <= 624)
    random_state = np.random.RandomState(0)
    random_state.set_state(state)
    return random_state


_BUILDERS: dict[str, Callable[..., Any]] = {
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "set": lambda *items: set(_keys(items)),
    "frozenset": lambda *items: frozenset(_keys(items)),
    "dict": lambda *parts: dict(zip(_keys(parts[::2]), parts[1::2], strict=True)),
    "slice": slice,
    "complex": complex,
    "int": lambda digits: int(digits, 16),
    "scalar": _scalar,
    "index": _index,
    "multi_index": _multi_index,
    "series": _series,
    "frame": _frame,
    "categorical": _categorical,
    "nullable": _nullable,
    "generator": _generator,
    "random_state": _random_state,
}
