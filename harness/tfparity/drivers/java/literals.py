"""Constants as a user would write them. A reproducer tries this route first, since it reads best."""

from typing import Any

import jpype
import numpy

from tfparity.drivers.java import tensors
from tfparity.drivers.java.driver import Driver
from tfparity.program import Array

_PRIMITIVES = {
    "float32": jpype.JFloat,
    "float64": jpype.JDouble,
    "int32": jpype.JInt,
    "int64": jpype.JLong,
    "bool": jpype.JBoolean,
}
_HIGHEST_RANK = 6
_LONGEST = 256


def constant(d: Driver, array: Array) -> Any:
    if array.dtype == "string" and not array.shape and array.strings[0].isascii():
        return d.tf.constant(array.strings[0].decode())
    primitive = _PRIMITIVES.get(array.dtype)
    if primitive is None or len(array.shape) > _HIGHEST_RANK or not 0 < numpy.prod(array.shape) <= _LONGEST:
        return tensors.constant(d, array)
    values = numpy.frombuffer(array.data, array.dtype).reshape(array.shape).tolist()
    return d.tf.constant((jpype.JArray(primitive, len(array.shape)) if array.shape else primitive)(values))
