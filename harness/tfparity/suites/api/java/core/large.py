"""Tensors of more than 2 GiB, whose offsets do not fit an `int`. They are made in the worker, and only a few elements
come back. Pages that are never written take no memory."""

import math

import numpy as np

from tfparity.suites.api._calls import named
from tfparity.suites.api.java._script import Script, script
from tfparity.suites.api.java.ndarray._elements import NUMBERS, heap, shape

# A tensor type, the word for its elements, and a shape.
_LARGE = {
    "many-bytes": ("TFloat32", "Float", (550, 1024, 1024)),
    "many-elements": ("TUint8", "Byte", (2200, 1024, 1024)),
    "long-dimension": ("TUint8", "Byte", (2200 << 20,)),
    "long-rows": ("TUint8", "Byte", (2, 2049, 1 << 20)),
}


@script("Tensor.large", "A tensor of more than 2 GiB loses what is written far into it", large=_LARGE)
def a_far_element_is_written_and_read(s: Script, large: tuple[str, str, tuple[int, ...]]) -> None:
    kind, word, sizes = large
    element, size = NUMBERS[word], math.prod(sizes)
    width = np.dtype(element.dtype).itemsize
    s.t.fresh, s.t.timeout = True, 120
    s.t.step("room.require", size * width)
    tensor = named(s.j.types, kind).tensorOf(shape(s, *sizes))
    s.gives(tensor.size(), size)
    s.gives(tensor.numBytes(), size * width)
    last, content = [one - 1 for one in sizes], element.content(2)
    data = tensor.asRawTensor().data()
    data = element.set(data if word == "Byte" else data.asFloats(), 3, size - 1)
    s.gives(element.get(element.set(tensor, 7, last), last), 7 if word == "Byte" else 7.0)
    s.gives(element.get(data, size - 1), 7 if word == "Byte" else 7.0, "the last in memory")
    heap(s, content).copyTo(data.offset(size - 2), 2)
    s.gives(element.get(tensor.get(last[:-1]), last[-1:]), content[1], "through a view")
