"""Tensors in and out."""

import itertools

import jpype

from tfparity.bindings.java.driver import variables
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java, primitives, shape_of, tensor_type
from tfparity.bindings.java.driver.variables import Variable
from tfparity.program import Array
from tfparity.verbs import Route
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw

# These have a Java primitive of the same bits, which reads better in a reproducer than bytes do.
_TYPED = ("float32", "float64", "int32", "int64")


def constant(d: Driver, array: Array) -> Foreign:
    tensor = _tensor(array)
    try:
        return d.constant(tensor)
    finally:
        tensor.close()


def host(d: Driver, array: Array) -> Foreign:
    return d.own(_tensor(array))


def _tensor(array: Array) -> Foreign:
    kind, shape = tensor_type(array.dtype), shape_of(array.shape)
    if array.dtype == "string":
        return kind.tensorOfBytes(shape, byte_strings(array))
    if not array.data:
        return java("org.tensorflow.Tensor").of(kind, shape)
    if array.dtype in _TYPED:
        return kind.tensorOf(shape, buffer(array.dtype, array.data))
    return java("org.tensorflow.Tensor").of(kind, shape, buffer("int8", array.data))


def buffer(dtype: str, data: bytes) -> Foreign:
    """A `DataBuffer` of a primitive type."""
    return java("org.tensorflow.ndarray.buffer.DataBuffers").of(primitives(dtype, data))


def byte_strings(array: Array) -> Foreign:
    """A `DataBuffer<byte[]>`."""
    strings = jpype.JArray(jpype.JByte, 2)([primitives("int8", string) for string in array.strings])
    return java("org.tensorflow.ndarray.buffer.DataBuffers").of(strings, False, False)


def wrap(d: Driver, held: Foreign) -> Foreign:
    return d.constant(held)


def export(d: Driver, value: Foreign | Variable, route: Route) -> Foreign:
    if route != "plain":
        raise Unsupported("asTensor is the one way to get an eager value")
    return (variables.read(d, value) if isinstance(value, variables.Variable) else value).asTensor()


def fill(d: Driver, held: Foreign, number: float) -> None:
    for index in itertools.product(*map(range, raw(held).shape().asArray())):
        held.setFloat(jpype.JFloat(number), *map(jpype.JLong, index))
