"""Small tensors with no symmetry and no ties, so that a wrong axis or a swapped argument changes the result."""

import math
from typing import Any

import numpy
from numpy.typing import NDArray

from tfparity.cases.arrays import to_array, to_numpy
from tfparity.suites.api._calls import Constant, Literal


def tensor(content: Any, dtype: str | None = None) -> NDArray[Any]:
    return to_numpy(to_array(content, dtype))


def constant(content: Any, dtype: str | None = None) -> Constant:
    return Constant(tensor(content, dtype))


def literal(content: Any, dtype: str | None = None) -> Literal:
    return Literal(tensor(content, dtype))


def numbers(*shape: int, low: float = -2.0, high: float = 2.0, dtype: str = "float32", start: int = 1) -> NDArray[Any]:
    """Scattered between the bounds, and distinct for up to 100 elements; another `start` gives other numbers."""
    steps = numpy.arange(start, start + math.prod(shape))
    fractions = (steps * steps * steps * 37 + 11) % 101 / 100
    return numpy.array(numpy.round(low + (high - low) * fractions, 3), dtype).reshape(shape)


VECTOR = numbers(4, start=30)
MATRIX = numbers(3, 4)
SQUARE = numbers(3, 3, start=7)
CUBE = numbers(2, 3, 4)
OTHER = numbers(2, 3, 4, start=40)
COLUMN = numbers(3, 1, start=70)
DOUBLES = numbers(2, 3, 4, dtype="float64")
INTEGERS = numbers(2, 3, 4, low=-50, high=50, dtype="int32")
LONGS = numbers(2, 3, 4, low=-50, high=50, dtype="int64")
DIVISORS = tensor([3, -2, 7, -5])
POSITIVE = numbers(2, 3, 4, low=0.1, high=3)
FRACTIONS = numbers(2, 3, 4, low=-0.9, high=0.9)
SPECIAL = tensor([0.0, -0.0, 0.5, 1.5, -2.5, math.inf, -math.inf, math.nan])
COMPLEX = (numbers(2, 3) + 1j * numbers(2, 3, start=9)).astype("complex64")
TRUTHS = CUBE > 0
MISFIT = numbers(5)
"""Broadcasts with none of the others."""
