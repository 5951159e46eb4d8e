"""Constants as a user would write them. A reproducer tries this route first, since it reads best."""

from typing import Any

import numpy

from tfparity.drivers.dotnet import runtime, tensors
from tfparity.drivers.dotnet.driver import Driver
from tfparity.drivers.dotnet.runtime import bare
from tfparity.program import Array

_PRIMITIVES = {"float32": "Single", "float64": "Double", "int32": "Int32", "int64": "Int64", "bool": "Boolean"}


def constant(d: Driver, array: Array) -> Any:
    if array.dtype not in _PRIMITIVES or not array.data:
        return tensors.constant(d, array)
    primitive = bare(f"System.{_PRIMITIVES[array.dtype]}")
    if not array.shape:
        number = numpy.frombuffer(array.data, array.dtype).item()
        return d.tf.constant(number if type(number) is bool else primitive(number))
    values = bare("System.Array").CreateInstance(runtime.reflect(primitive), *array.shape)
    memoryview(values).cast("B")[:] = array.data
    return d.tf.constant(values)
