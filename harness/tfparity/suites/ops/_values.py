"""Turns a recipe's data and literals into arrays of a given dtype."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.cases.arrays import numpy_dtype, to_array
from tfparity.program import Array
from tfparity.suites.ops._recipe import Data

EDGES = 12
"""How many edge values each dtype has."""

_WORDS = (
    b"",
    b"a",
    b"Tensor",
    b" two words ",
    "gr\u00fc\u00df \u4e16\u754c".encode(),
    b"long enough to leave the inline form",
)
_LITERALS: dict[object, Array] = {}


@functools.lru_cache(maxsize=4096)
def generate(data: Data, dtype: str, seed: int) -> Array:
    if data.pattern == "edges":
        return to_array(np.resize(_edges(dtype), data.shape), dtype)
    real, imaginary = _spreads(data.shape, data.low, data.high, seed)
    values = _patterned(real + 0.5j * imaginary if dtype.startswith("complex") else real, data)
    if dtype == "string":
        words = [_WORDS[int(abs(value) * 97) % len(_WORDS)] for value in values.flat]
        return Array(dtype, data.shape, strings=tuple(words))
    if dtype == "bool":
        values = values > (data.low + data.high) / 2
    elif "int" in dtype:
        # Never zero, which an integer may not be divided by.
        values = np.copysign(np.ceil(np.abs(values) * (50 if dtype[0] == "q" else 4)), 1 if "uint" in dtype else values)
        # Dropping the signs spoils the order.
        values = np.sort(values) if data.pattern == "sorted" else values
    return _converted(values, dtype, None)


def literal(content: Any, dtype: str | None, shape: tuple[int, ...] | None = None) -> Array:
    key = repr(content), dtype, shape
    if key not in _LITERALS:
        _LITERALS[key] = _converted(content, dtype, shape)
    return _LITERALS[key]


def _converted(content: Any, dtype: str | None, shape: tuple[int, ...] | None) -> Array:
    """Numbers are converted as a C cast would, so that one literal serves every dtype."""
    if dtype is None:
        return to_array(content)
    values = np.asarray(content, object if dtype == "string" else None)
    if dtype == "string":
        texts = [item if isinstance(item, str | bytes) else str(item) for item in values.flat]
        values = np.array(texts, object).reshape(values.shape)
    elif "int" in dtype and values.dtype.kind == "f":
        values = values.astype(np.int64)
    return to_array(values.astype(numpy_dtype(dtype)).reshape(values.shape if shape is None else shape), dtype)


@functools.cache
def _spreads(shape: tuple[int, ...], low: float, high: float, seed: int) -> list[NDArray[np.float64]]:
    """Two arrays with one value in each of equal steps: none is close to another, or to the middle of the range."""
    # The legacy generator's stream is frozen, so the programs are the same under every NumPy.
    random = np.random.RandomState([seed, *shape])
    size = math.prod(shape)
    steps = size + size % 2
    places = [(random.permutation(steps) + random.uniform(0.25, 0.75, steps))[:size] / max(steps, 1) for _ in range(2)]
    return [np.reshape(low + (high - low) * place, shape) for place in places]


def _patterned(values: NDArray[Any], data: Data) -> NDArray[Any]:
    if data.pattern == "spread":
        return values
    if data.pattern == "ties":
        return np.asarray(np.round(values) + 0.0)
    if data.pattern == "sorted":
        return np.sort(values)
    diagonal = np.eye(data.shape[-2], data.shape[-1]) * data.shape[-1] * data.high
    if data.pattern == "positive-definite":
        return np.asarray(values @ values.conj().swapaxes(-1, -2) / 4 + diagonal / 2)
    return np.asarray((np.tril(values) if data.pattern == "triangular" else values) + diagonal)


def _edges(dtype: str) -> NDArray[Any]:
    """No subnormals: whether they are flushed depends on the thread that runs the kernel."""
    held = numpy_dtype(dtype)
    if dtype == "string":
        return np.array([*_WORDS, b"\0", b"a\0b", b"\xff\xfe", b"\n", b"0", b"x" * 300], object)
    if dtype == "bool":
        return np.resize([True, False, False], EDGES)
    if "int" in dtype:
        limits = np.iinfo(held)
        # The least value is left out, since negating or dividing it is undefined.
        return np.array(
            [1, 2, 3, 7, 8, 31, 64, 100, limits.max, limits.max - 1, limits.min + 1, -2 if limits.min else 5], held
        )
    large = 6e4 if dtype == "float16" else 1e30
    return np.array([0.0, -0.0, 1.0, -1.0, 0.1, 0.5, -2.5, 1e-4, large, np.inf, -np.inf, np.nan]).astype(held)
