"""Converts between NumPy arrays and the `Array` of a program."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.errors import UsageError
from tfparity.program import Array

MAX_TENSOR_BYTES = 1 << 30

_QUANTIZED = {"qint8": "int8", "quint8": "uint8", "qint16": "int16", "quint16": "uint16", "qint32": "int32"}


@functools.cache
def numpy_dtype(name: str) -> np.dtype[Any]:
    """The NumPy dtype that holds a TensorFlow dtype's elements."""
    if name == "string":
        return np.dtype(object)
    if name.startswith(("bfloat", "float8", "float4")) or name in ("int4", "uint4", "int2", "uint2"):
        import ml_dtypes

        scalar: type[np.generic] = getattr(ml_dtypes, name)
        return np.dtype(scalar)
    return np.dtype(_QUANTIZED.get(name, name))


@functools.cache
def _name(dtype: np.dtype[Any]) -> str:
    return "string" if dtype.kind in "OSU" else dtype.name


def to_array(value: Any, dtype: str | None = None) -> Array:
    """As in TensorFlow, plain floats become float32, and plain ints int32 when they fit."""
    if isinstance(value, Array):
        return value
    data = np.asarray(value, None if dtype is None else numpy_dtype(dtype))
    if dtype is None and not isinstance(value, np.ndarray | np.generic):
        if data.dtype.kind in "SU":
            data = np.asarray(value, object)  # Fixed-width strings drop trailing NULs.
        elif data.dtype == np.float64:
            data = data.astype(np.float32)
        elif data.dtype == np.int64 and np.array_equal(data, data.astype(np.int32)):
            data = data.astype(np.int32)
    if data.nbytes > MAX_TENSOR_BYTES:
        raise UsageError(f"a tensor of {data.nbytes:,} bytes is past the limit of {MAX_TENSOR_BYTES:,}")
    name = dtype or _name(data.dtype)
    if name == "string":
        if not all(isinstance(item, str | bytes) for item in data.flat):
            raise TypeError(f"cannot make a tensor of {value!r:.80}")
        return Array(name, data.shape, strings=tuple(s.encode() if isinstance(s, str) else bytes(s) for s in data.flat))
    return Array(name, data.shape, (data if data.dtype.isnative else data.astype(numpy_dtype(name))).tobytes())


def to_numpy(array: Array) -> NDArray[Any]:
    if array.dtype == "string":
        return np.array(array.strings, object).reshape(array.shape)
    return np.frombuffer(array.data, numpy_dtype(array.dtype)).reshape(array.shape)
