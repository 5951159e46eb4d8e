"""Reads what a call returns beside tensors: numbers, texts, Java arrays and `NdArray`s."""

from typing import Any

import jpype
import numpy

from tfparity.bindings.java.driver.jvm import is_a
from tfparity.program import Array

_DTYPES = {
    "Boolean": "bool",
    "Byte": "int8",
    "Short": "int16",
    "Integer": "int32",
    "Int": "int32",
    "Long": "int64",
    "Float": "float32",
    "Double": "float64",
    "String": "string",
}


def plain(value: Any) -> Array | str | int | float | bool:
    """Of anything else, the name of its class."""
    if isinstance(value, jpype.JBoolean) or is_a(value, "java.lang.Boolean"):
        return bool(value)
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    if is_a(value, "java.lang.String") or is_a(value, "java.lang.Enum"):
        return str(value)
    if isinstance(value, jpype.JArray):
        element = str(value.getClass().getSimpleName()).rstrip("[]").title()
        return _array(numpy.array(_listed(value), object), element)
    if is_a(value, "org.tensorflow.ndarray.NdArray"):
        # JPype does not see that this method takes varargs.
        nowhere = jpype.JLong[0]
        items = [_listed(scalar.getObject(nowhere)) for scalar in value.scalars()]
        return _array(numpy.array(items, object).reshape(tuple(value.shape().asArray())), "")
    return type(value).__name__


def _listed(value: Any) -> Any:
    return (
        [*map(_listed, value)]
        if isinstance(value, jpype.JArray)
        else str(value)
        if is_a(value, "java.lang.String")
        else value
    )


def _array(items: Any, element: str) -> Array:
    """Unless `element` names their class, the first item's holds for all."""
    dtype = _DTYPES.get(element) or _DTYPES.get(type(next(iter(items.flat), "")).__name__.rpartition(".")[2], "string")
    if dtype == "string":
        return Array(dtype, items.shape, strings=tuple(str(item).encode() for item in items.flat))
    return Array(dtype, items.shape, items.astype(dtype).tobytes())
