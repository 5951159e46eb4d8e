"""Data as the ndarray library holds it: buffers, nested arrays and `NdArray`s of each element type."""

import itertools
import math
from collections.abc import Iterator, Sequence

import jpype
import numpy

from tfparity.bindings.java.driver.jvm import array_type, java, primitives, shape_of, tensor_type
from tfparity.program import Array
from tfparity.worker.driver import Foreign, named
from tfparity.worker.seam import raw

# For each dtype: the one whose tensors have the same Java elements, their primitive, and its word in method names.
_ELEMENTS = {
    "float16": ("float32", "float32", "Float"),
    "bfloat16": ("float32", "float32", "Float"),
    "float32": ("float32", "float32", "Float"),
    "float64": ("float64", "float64", "Double"),
    "int32": ("int32", "int32", "Int"),
    "int64": ("int64", "int64", "Long"),
    "int8": ("uint8", "int8", "Byte"),
    "int16": ("uint16", "int16", "Short"),
    "uint8": ("uint8", "int8", "Byte"),
    "uint16": ("uint16", "int16", "Short"),
    "bool": ("bool", "bool", "Boolean"),
    "string": ("string", "string", "Object"),
}


def word(dtype: str) -> str:
    return _ELEMENTS[dtype][2]


def library(name: str) -> Foreign:
    return java(f"org.tensorflow.ndarray.{name}")


def sizes(value: Foreign) -> tuple[int, ...]:
    return tuple(map(int, raw(value).shape().asArray()))


def at(*index: int) -> Foreign:
    """Coordinates as a `long[]`: JPype does not see that the dense arrays' methods take varargs."""
    return array_type(jpype.JLong)(index)


def coordinates(shape: Sequence[int]) -> Iterator[Foreign]:
    return itertools.starmap(at, itertools.product(*map(range, shape)))


def flat(array: Array) -> Foreign:
    """Such as `float[]` or `String[]`."""
    if array.dtype == "string":
        return array_type(jpype.JString)([string.decode() for string in array.strings])
    return primitives(_ELEMENTS[array.dtype][1], array.data)


def scalars(array: Array) -> list[object]:
    """Each element, typed so that it picks the overload for its own type."""
    if array.dtype == "string":
        return [string.decode() for string in array.strings]
    primitive = getattr(jpype, f"J{word(array.dtype)}")
    return [primitive(item) for item in numpy.frombuffer(array.data, _ELEMENTS[array.dtype][1]).tolist()]


def boxed(dtype: str, scalar: object) -> Foreign:
    return java(f"java.lang.{word(dtype).replace('Int', 'Integer')}").valueOf(scalar)


def rows(array: Array) -> list[Array]:
    count = array.shape[0]
    size, strings = (len(part) // max(count, 1) for part in (array.data, array.strings))
    return [
        Array(array.dtype, array.shape[1:], array.data[i * size :][:size], array.strings[i * strings :][:strings])
        for i in range(count)
    ]


def nested(array: Array) -> Foreign:
    """Such as `float[][]`."""
    if len(array.shape) == 1:
        return flat(array)
    element = jpype.JString if array.dtype == "string" else getattr(jpype, f"J{word(array.dtype)}")
    return array_type(element, len(array.shape))([nested(row) for row in rows(array)])


def filled(array: Array) -> Foreign:
    """A `DataBuffer` with the array's elements."""
    return library("buffer.DataBuffers").of(flat(array), False, False)


def ndarray(array: Array) -> Foreign:
    return library("NdArrays").wrap(shape_of(array.shape), filled(array))


def latin_1() -> Foreign:
    """The charset in which every byte is one character."""
    return java("java.nio.charset.StandardCharsets").ISO_8859_1


def blank(dtype: str, size: int) -> Foreign:
    """A `DataBuffer` on the heap."""
    kind = [java("java.lang.String")] if dtype == "string" else []
    return named(library("buffer.DataBuffers"), f"of{word(dtype)}s")(*kind, jpype.JLong(size))


def direct(dtype: str, size: int) -> Foreign:
    """A `java.nio` buffer outside the heap."""
    width = numpy.dtype(_ELEMENTS[dtype][1]).itemsize
    memory = java("java.nio.ByteBuffer").allocateDirect(jpype.JInt(size * width))
    if width == 1:
        return memory
    return named(memory.order(java("java.nio.ByteOrder").nativeOrder()), f"as{word(dtype)}Buffer")()


def to_tensor(dtype: str, shape: Sequence[int], source: Foreign) -> Foreign:
    """A tensor to observe, from a `DataBuffer` that a route has filled. Halves stay widened."""
    kind = tensor_type(_ELEMENTS[dtype][0])
    if not math.prod(shape) and dtype != "string":
        return kind.tensorOf(shape_of(shape))
    return kind.tensorOf(shape_of(shape), source)
