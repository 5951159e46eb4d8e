"""Inputs with no symmetry, ties or round thresholds in them, the same on every machine."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The powers of each run through all of 1 to 96, modulo 97.
_ROOTS = (5, 13, 17, 23, 29, 37, 41, 59)


def chances(*shape: int, draw: int = 0) -> NDArray[np.float32]:
    """Distinct values between 0 and 1, up to 96 of them; each draw is another shuffle."""
    steps = np.array([pow(_ROOTS[draw], power + 3, 97) for power in range(math.prod(shape))])
    return np.asarray((steps * 10 + 13) / 1000, np.float32).reshape(shape)


def reals(*shape: int, draw: int = 0) -> NDArray[np.float32]:
    """Values between -4 and 4."""
    return np.round(chances(*shape, draw=draw) * 8 - 4, 2)


def distributions(*shape: int, draw: int = 0) -> NDArray[np.float32]:
    """Rows that sum to 1."""
    values = chances(*shape, draw=draw)
    return np.asarray(values / values.sum(-1, keepdims=True))


def bits(*shape: int, draw: int = 0) -> NDArray[np.float32]:
    return (chances(*shape, draw=draw + 1) > 0.45).astype(np.float32)


def classes(*shape: int, count: int, draw: int = 0) -> NDArray[np.int32]:
    return (chances(*shape, draw=draw + 1) * count).astype(np.int32)


def one_hot(*shape: int, draw: int = 0) -> NDArray[np.float32]:
    return np.eye(shape[-1], dtype=np.float32)[classes(*shape[:-1], count=shape[-1], draw=draw)]


def sparse_labels(*shape: int, draw: int = 0) -> NDArray[np.int32]:
    """The classes of predictions that have this shape."""
    return classes(*shape[:-1], count=shape[-1], draw=draw)


def doubled(*arrays: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    return tuple(array.astype(np.float64) if array.dtype == np.float32 else array for array in arrays)
