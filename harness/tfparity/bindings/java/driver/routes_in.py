"""Each public way to make a tensor or a constant of some data."""

import math
from collections.abc import Callable

import numpy
from msgspec import structs

from tfparity.bindings.java.driver import ndarrays, tensors
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java, offered, shape_of
from tfparity.bindings.java.driver.ndarrays import filled, flat, library, ndarray, nested, scalars
from tfparity.program import Array
from tfparity.worker.driver import Foreign

Put = Callable[[Driver, Foreign, Array], Foreign]
"""Takes the tensor type, such as `TFloat16`, and the data, which may be of a wider one."""


def _nio(d: Driver, kind: Foreign, array: Array) -> Foreign:
    memory = ndarrays.direct(array.dtype, math.prod(array.shape))
    memory.put(flat(array))
    memory.rewind()
    return kind.tensorOf(shape_of(array.shape), library("buffer.DataBuffers").of(memory))


def _copy_nested(d: Driver, kind: Foreign, array: Array) -> Foreign:
    tensor = kind.tensorOf(shape_of(array.shape))
    library("StdArrays").copyTo(nested(array), tensor)
    return tensor


def _set_objects(d: Driver, kind: Foreign, array: Array) -> Foreign:
    tensor = kind.tensorOf(shape_of(array.shape))
    for scalar, index in zip(scalars(array), ndarrays.coordinates(array.shape), strict=True):
        tensor.setObject(ndarrays.boxed(array.dtype, scalar), index)
    return tensor


def _set_rows(d: Driver, kind: Foreign, array: Array) -> Foreign:
    tensor = kind.tensorOf(shape_of(array.shape))
    for index, row in enumerate(ndarrays.rows(array)):
        tensor.set(ndarray(row), ndarrays.at(index))
    return tensor


def _sparse(d: Driver, kind: Foreign, array: Array) -> Foreign:
    """Every element but those of zero bits is listed; the dense copy is what can be observed."""
    bits = numpy.frombuffer(array.data, f"u{numpy.dtype(array.dtype).itemsize}").reshape(array.shape)
    indices = numpy.argwhere(bits)
    parts = (
        Array("int64", indices.shape, indices.tobytes()),
        Array(array.dtype, (len(indices),), bits[bits != 0].tobytes()),
        Array("int64", (bits.ndim,), numpy.array(array.shape, "int64").tobytes()),
    )
    return kind.tensorOf(d.own(offered(kind, "sparseTensorOf")(*[tensors.host(d, part) for part in parts])))


def _constant_of_nested(d: Driver, kind: Foreign, array: Array) -> Foreign:
    if array.dtype != "string":
        return d.tf.constant(nested(array))
    # `Ops` has no overload for arrays of strings.
    constants = java("org.tensorflow.op.core.Constant")
    return (constants.vectorOf if len(array.shape) == 1 else constants.tensorOf)(d.tf.scope(), nested(array))


def _in_latin_1(array: Array) -> tuple[Foreign, ...]:
    texts = structs.replace(array, strings=tuple(string.decode("latin-1").encode() for string in array.strings))
    return ndarrays.latin_1(), shape_of(array.shape), filled(texts)


def _bytes(kind: Foreign, array: Array) -> tuple[Foreign, ...]:
    return kind, shape_of(array.shape), tensors.buffer("int8", array.data)


HOST_TENSORS: dict[str, Put] = {
    "scalarOf": lambda d, kind, array: kind.scalarOf(scalars(array)[0]),
    "vectorOf": lambda d, kind, array: kind.vectorOf(flat(array)),
    "tensorOf-NdArray": lambda d, kind, array: kind.tensorOf(ndarray(array)),
    "tensorOf-DataBuffer": lambda d, kind, array: kind.tensorOf(shape_of(array.shape), filled(array)),
    "tensorOf-nio": _nio,
    "Tensor.of-bytes": lambda d, kind, array: java("org.tensorflow.Tensor").of(*_bytes(kind, array)),
    "tensorOfBytes": lambda d, kind, array: kind.tensorOfBytes(shape_of(array.shape), tensors.byte_strings(array)),
    "tensorOf-Charset": lambda d, kind, array: kind.tensorOf(*_in_latin_1(array)),
    "StdArrays.copyTo": _copy_nested,
    "setObject": _set_objects,
    "set-rows": _set_rows,
    "sparseTensorOf": _sparse,
}

CONSTANTS: dict[str, Put] = {
    "constant-scalar": lambda d, kind, array: d.tf.constant(scalars(array)[0]),
    "constant-array": _constant_of_nested,
    "constant-NdArray": lambda d, kind, array: d.tf.constant(ndarray(array)),
    "constant-DataBuffer": lambda d, kind, array: d.tf.constant(shape_of(array.shape), filled(array)),
    "constant-bytes": lambda d, kind, array: d.tf.constant(*_bytes(kind, array)),
    "constant-Charset": lambda d, kind, array: d.tf.constant(*_in_latin_1(array)),
    "constant-Number": lambda d, kind, array: d.tf.constant(kind, ndarrays.boxed(array.dtype, scalars(array)[0])),
    "array": lambda d, kind, array: d.tf.array(flat(array)),
}
