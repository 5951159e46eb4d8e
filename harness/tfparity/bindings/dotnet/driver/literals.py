"""Tensors as a user would write them. A reproducer tries these routes first, since they read best."""

from typing import Any

import numpy

from tfparity.bindings.dotnet.driver import runtime, tensors
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls
from tfparity.program import Array
from tfparity.worker.halves import widened

_PRIMITIVES = {"float32": "Single", "float64": "Double", "int32": "Int32", "int64": "Int64", "bool": "Boolean"}


def constant(d: Driver, array: Array) -> Any:
    if wide := widened(array):
        return d.tf.cast(constant(d, wide), runtime.dtype(array.dtype))
    return d.tf.constant(_native(array)) if _is_plain(array) else tensors.constant(d, array)


def host(d: Driver, array: Array) -> Any:
    return cls(tensors.NDARRAY)(_native(array)) if _is_plain(array) else tensors.host(d, array)


def _is_plain(array: Array) -> bool:
    return array.dtype in _PRIMITIVES and bool(array.data)


def _native(array: Array) -> Any:
    primitive = bare(f"System.{_PRIMITIVES[array.dtype]}")
    if not array.shape:
        number = numpy.frombuffer(array.data, array.dtype).item()
        return number if type(number) is bool else primitive(number)
    values = bare("System.Array").CreateInstance(runtime.reflect(primitive), *array.shape)
    memoryview(values).cast("B")[:] = array.data
    return values
