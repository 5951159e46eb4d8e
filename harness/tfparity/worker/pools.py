"""Values for tensors whose shapes only the worker knows, such as a layer's weights."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy

from tfparity.program import Array


def cut(pool: Array, wanted: Iterable[tuple[str, Sequence[int]]]) -> Iterator[Array]:
    """One array for each dtype and shape, each going on where the last one ended, and round again at the end."""
    numbers, start = numpy.frombuffer(pool.data, pool.dtype), 0
    for dtype, shape in wanted:
        end = start + math.prod(shape)
        yield Array(dtype, tuple(shape), numbers.take(range(start, end), mode="wrap").astype(dtype).tobytes())
        start = end
