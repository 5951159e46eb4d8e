"""Sixteen-bit floats, for which most languages have no literal."""

import numpy

from tfparity.program import Array


def widened(array: Array) -> Array | None:
    """The same numbers in float32; None for any other dtype."""
    if array.dtype == "float16":
        return Array("float32", array.shape, numpy.frombuffer(array.data, "float16").astype("float32").tobytes())
    if array.dtype == "bfloat16":
        return Array("float32", array.shape, (numpy.frombuffer(array.data, "uint16").astype("uint32") << 16).tobytes())
    return None
