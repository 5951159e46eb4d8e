"""The data that is sent down each route."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from tfparity.cases.arrays import numpy_dtype, to_array
from tfparity.program import Array
from tfparity.suites.tensors._route import COMPLEX, FLOATS, Route

_finfo: Callable[[Any], Any] = ml_dtypes.finfo

SHAPES = {f"rank{len(shape)}": shape for shape in ((), (3,), (2, 3), (2, 3, 4), (2, 1, 3, 2), (1, 2, 3, 1, 2))}
EMPTY = {"empty": (0,), "empty-columns": (2, 0), "empty-rows": (0, 3), "empty-middle": (2, 0, 3)}

# Layout does not depend on the dtype beyond its kind of storage, so only these get every shape.
_THOROUGH = ("float32", "bool", "string")
_USUAL = ("rank0", "rank2", "empty")

# A string of up to 22 bytes is stored inside the tensor, and a longer one on the heap.
_TEXTS = {
    "blank": [b"", b"a", b""],
    "long": [b"i" * 22, b"j" * 23, b"k" * 24, b"0123456789" * 30],
    "nul": [b"\0", b"a\0b", b"end\0", b"\0" + b"x" * 30],
    "unicode": ["é".encode(), "漢字".encode(), "😀".encode() * 8],
}
_BINARY = [b"\xff\xfe", b"\x80", b"caf\xe9", bytes(range(256))]


def counting(dtype: str, shape: Sequence[int]) -> NDArray[Any]:
    """Elements that differ from their neighbours along every axis, and that every dtype holds exactly."""
    numbers = np.arange(1, math.prod(shape) + 1).reshape(shape) % 127
    if dtype == "string":
        return np.array([b"s%d" % number for number in numbers.flat], object).reshape(shape)
    if dtype == "bool":
        return np.array([int(number).bit_count() % 2 for number in numbers.flat], bool).reshape(shape)
    return np.asarray(numbers * (1 - 2j) if dtype in COMPLEX else numbers).astype(numpy_dtype(dtype))


def samples(route: Route, dtype: str) -> Iterator[tuple[str, Array]]:
    """Those that the route can carry. A route for scalars gets the elements of a vector one by one."""
    for name, array in _all(dtype):
        if name in ("payload", "binary") and not route.raw:
            continue
        if route.nested and 0 in array.shape[:-1]:
            continue
        if len(array.shape) in route.ranks:
            yield name, array
        elif route.ranks == (0,) and name not in SHAPES and name not in EMPTY:
            yield from ((f"{name}{index}", scalar) for index, scalar in enumerate(_elements(array)))


def _elements(array: Array) -> list[Array]:
    if array.dtype == "string":
        return [Array("string", (), strings=(string,)) for string in array.strings]
    size = numpy_dtype(array.dtype).itemsize
    return [Array(array.dtype, (), array.data[start : start + size]) for start in range(0, len(array.data), size)]


@functools.cache
def _all(dtype: str) -> list[tuple[str, Array]]:
    shapes = {name: shape for name, shape in (SHAPES | EMPTY).items() if dtype in _THOROUGH or name in _USUAL}
    contents = {name: counting(dtype, shape) for name, shape in shapes.items()} | _edges(dtype)
    return [(name, to_array(content, dtype)) for name, content in contents.items()]


def _edges(dtype: str) -> dict[str, Any]:
    kind = numpy_dtype(dtype)
    if dtype == "string":
        return _TEXTS | {"binary": _BINARY}
    if dtype == "bool":
        return {"extremes": [True, False, False, True]}
    if dtype not in FLOATS + COMPLEX:
        least, most = np.iinfo(kind).min, np.iinfo(kind).max
        return {"extremes": np.array([least, most, most - 1, most // 2 + 1], kind)}
    info = _finfo(kind)
    part, bits = np.dtype(info.dtype), np.dtype(f"u{info.bits // 8}")
    extremes = [info.max, info.min, info.smallest_normal, np.inf, -np.inf, 1.0]
    nans = np.array([np.nan, np.nan], part)
    edges = {
        "extremes": np.array(extremes, part),
        "subnormal": np.array([info.smallest_subnormal, -info.smallest_subnormal], part),
        # They compare equal, so whatever compresses a run of equal values loses the sign.
        "zeros": np.array([0.0, -0.0, 0.0, -0.0], part),
        "nan": nans,
        "payload": (nans.view(bits) | np.array([1, 5 | 1 << (info.bits - 1)], bits)).view(part),
    }
    return {name: values.view(kind) for name, values in edges.items()}


def unrepresentable(given: str, narrower: str) -> dict[str, Array]:
    """Values that the narrower dtype must round."""
    info = _finfo(numpy_dtype(narrower))
    step = float(info.eps)
    values = {
        "tenth": 0.1,
        "negative": -1 / 3,
        "tie-down": 1 + step / 2,
        "tie-up": 1 + 3 * step / 2,
        "carry": 2 - step / 4,
        "subnormal": float(info.smallest_subnormal) * 0.75,
        "largest": float(info.max) * (1 + step / 8),
    }
    return {name: to_array(value, given) for name, value in values.items()}
