"""Turns values into messages. Plain data is copied, and anything else is left to the caller's `refer`.

None, booleans, strings, floats and small integers are themselves. Every other value is a list that starts with
a tag. The bytes of arrays follow the document, in the order in which the document names them.
"""

from collections import deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from graders.wire.channel import MAX_BLOB_BYTES, MAX_JSON_BYTES, BadMessage

MAX_DEPTH = 40
MAX_VALUES = MAX_JSON_BYTES // 8
NULLABLE_TYPES = {"str", "string", "boolean", "Float32", "Float64", "Int8", "Int16", "Int32", "Int64"}
_TENSOR_LIBRARIES = {"jax", "jaxlib", "keras", "tensorflow", "torch"}


def encode(value: object, refer: Callable[[Any], Any]) -> tuple[Any, bytes]:
    encoder = _Encoder(refer)
    return encoder.node(value), b"".join(encoder.buffers)


class _Encoder:
    def __init__(self, refer: Callable[[Any], Any]) -> None:
        self.refer = refer
        self.buffers: list[bytes] = []
        self.depth = self.values = self.blob_bytes = 0

    def node(self, value: Any) -> Any:
        self.values += 1
        if self.values > MAX_VALUES:
            raise BadMessage("it is too large")
        if value is None or type(value) in (bool, float, str):
            return value
        if self.depth >= MAX_DEPTH:
            raise BadMessage("it is nested too deeply, or holds itself")
        self.depth += 1
        try:
            return self._python(value) or self._science(value) or self._other(value)
        finally:
            self.depth -= 1

    def _tagged(self, tag: str, *parts: Any) -> list[Any]:
        return [tag, *map(self.node, parts)]

    def _python(self, value: Any) -> list[Any] | None:
        match value:
            case list() | deque():
                return self._tagged("list", *value)
            case tuple():
                return self._tagged("tuple", *value)
            case dict():
                return self._tagged("dict", *(part for item in value.items() for part in item))
            case set() | frozenset():
                return self._tagged("frozenset" if isinstance(value, frozenset) else "set", *value)
            case range():
                return self._tagged("range", value.start, value.stop, value.step)
            case slice():
                return self._tagged("slice", value.start, value.stop, value.step)
            case bytes() | bytearray():
                return ["bytes", self._buffer(len(value), lambda: bytes(value))]
            case complex():
                return ["complex", float(value.real), float(value.imag)]
        return None

    def _science(self, value: Any) -> list[Any] | None:
        match value:
            case np.ndarray():
                return self._array(np.asarray(value))
            case np.generic() if value.dtype.kind != "V":
                return ["scalar", self._array(np.asarray(value))]
            case pd.DataFrame():
                columns = [self._column(column) for _, column in value.items()]
                return ["frame", ["list", *columns], self.node(value.columns), self.node(value.index)]
            case pd.Series():
                return ["series", self._column(value), self.node(value.index), self.node(value.name)]
            case pd.MultiIndex():
                return self._tagged("multi_index", list(value), list(value.names))
            case pd.Index():
                return ["index", self._column(value), self.node(value.name)]
            case pd.api.extensions.ExtensionArray():
                return self._column(pd.Series(value))
            case np.random.Generator():
                return self._tagged("generator", value.bit_generator.state)
            case np.random.RandomState():
                return self._tagged("random_state", value.get_state())
        if sparse.issparse(value) and value.ndim == 2:
            rows = value.tocoo()
            return self._tagged("sparse", rows.data, rows.row, rows.col, rows.shape)
        return None

    def _other(self, value: Any) -> Any:
        match value:
            case int():
                # JSON parsers refuse very long decimal numbers.
                return int(value) if value.bit_length() < 1024 else ["int", hex(value)]
            case float() | Decimal() | Fraction():
                return float(value)
            case str() | pd.Interval():
                return str(value)
            case pd.Timestamp() | pd.Timedelta():
                return self.node(value.to_numpy())
        if value is pd.NA or value is pd.NaT:
            return float("nan")
        if _is_tensor(value):
            return self.node(np.asarray(value.detach() if hasattr(value, "detach") else value))
        return ["reference", self.refer(value)]

    def _array(self, array: np.ndarray) -> list[Any]:
        if array.dtype.kind in "OVT":
            return self._tagged("objects", array.shape, *array.ravel().tolist())
        return ["array", array.dtype.str, self.node(array.shape), self._buffer(array.nbytes, array.tobytes)]

    def _column(self, column: Any) -> list[Any]:
        if isinstance(column.dtype, pd.CategoricalDtype):
            values = column.array
            return self._tagged("categorical", values.codes, values.categories, bool(values.ordered))
        if str(column.dtype) in NULLABLE_TYPES:
            return self._tagged("nullable", str(column.dtype), column.to_numpy(object, na_value=None))
        return self._array(column.to_numpy())

    def _buffer(self, length: int, read: Callable[[], bytes]) -> int:
        self.blob_bytes += length
        if self.blob_bytes > MAX_BLOB_BYTES:
            raise BadMessage("it is too large")
        self.buffers.append(read())
        return length


def _is_tensor(value: object) -> bool:
    kind = type(value)
    is_symbolic = kind.__name__ in ("KerasTensor", "SymbolicTensor")
    return kind.__module__.partition(".")[0] in _TENSOR_LIBRARIES and hasattr(kind, "__array__") and not is_symbolic
