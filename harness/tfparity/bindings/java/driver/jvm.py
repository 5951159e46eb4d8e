"""Java's classes and typed values, as the verbs need them."""

import functools
from collections.abc import Sequence
from typing import Any, cast

import jpype

from tfparity.worker.driver import Foreign, Unsupported, named
from tfparity.worker.seam import expose, raw

TENSOR_TYPES = {
    "float16": "TFloat16",
    "bfloat16": "TBfloat16",
    "float32": "TFloat32",
    "float64": "TFloat64",
    "int32": "TInt32",
    "int64": "TInt64",
    "uint8": "TUint8",
    "uint16": "TUint16",
    "bool": "TBool",
    "string": "TString",
}

# For each primitive: JPype's type, and its code in a memoryview.
_PRIMITIVES = {
    "float32": (jpype.JFloat, "f"),
    "float64": (jpype.JDouble, "d"),
    "int8": (jpype.JByte, "b"),
    "int16": (jpype.JShort, "h"),
    "int32": (jpype.JInt, "i"),
    "int64": (jpype.JLong, "q"),
    "bool": (jpype.JBoolean, "?"),
}
_DTYPE_NAMES = {"float": "float32", "double": "float64", "half": "float16"}


@functools.cache
def inspected(name: str) -> Any:
    """A class for `isinstance` and reflection; calls on it are not recorded."""
    return jpype.JClass(name)


@functools.cache
def java(name: str) -> Foreign:
    """A class by its full name, with `$` before a nested one."""
    return expose(inspected(name), name)


def is_a(value: object, name: str) -> bool:
    return isinstance(raw(value), inspected(name))


def offered(value: Foreign, method: str) -> Foreign:
    """A method that only later releases have."""
    if not hasattr(raw(value), method):
        raise Unsupported(f"no {method} in this release")
    return named(value, method)


@functools.cache
def tensor_type(dtype: str) -> Foreign:
    """Such as `TFloat32`, for its factories or as a `Class` argument."""
    try:
        return java(f"org.tensorflow.types.{TENSOR_TYPES[dtype]}")
    except (KeyError, TypeError):  # JPype's error for a class that this release lacks.
        raise Unsupported(f"no tensor type for {dtype}") from None


def dtype_name(value: Foreign) -> str:
    """The Python name of the dtype of a `Tensor` or an `Output`."""
    name = str(raw(value).dataType().name()).lower().removeprefix("dt_").removesuffix("_ref")
    return _DTYPE_NAMES.get(name, name)


def shape_of(sizes: Sequence[int] | None) -> Foreign:
    shape = java("org.tensorflow.ndarray.Shape")
    if sizes is None:
        return shape.unknown()
    return shape.of(*map(jpype.JLong, sizes)) if sizes else shape.scalar()


def list_of(items: Sequence[object]) -> Foreign:
    return java("java.util.Arrays").asList(*items)


def array_of(name: str, items: Sequence[object]) -> Foreign:
    """An array of objects of the named class."""
    return expose(array_type(inspected(name)), f"{name}[]")(items)


def primitives(dtype: str, data: bytes) -> Foreign:
    """A Java array, such as `float[]`, with exactly these bits."""
    element, code = _PRIMITIVES[dtype]
    return array_type(element)(memoryview(data).cast(code) if data else 0)  # type: ignore[call-overload]


@functools.cache
def array_type(element: type, rank: int = 1) -> Foreign:
    return cast(Foreign, jpype.JArray(element, rank))
