"""The .NET runtime of this process, and the way from a C# name to the class behind it."""

import functools
import importlib
from collections.abc import Sequence
from typing import Any

import numpy

from tfparity.program import Array
from tfparity.worker.driver import Foreign, named
from tfparity.worker.seam import expose, raw

DTYPES = {
    "bool": "TF_BOOL",
    "string": "TF_STRING",
    "float16": "TF_HALF",
    "bfloat16": "TF_BFLOAT16",
    "float32": "TF_FLOAT",
    "float64": "TF_DOUBLE",
    "complex64": "TF_COMPLEX64",
    "complex128": "TF_COMPLEX128",
    "resource": "TF_RESOURCE",
    "variant": "TF_VARIANT",
    **{f"{sign}int{bits}": f"TF_{sign.upper()}INT{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{name: f"TF_{name.upper()}" for name in ("qint8", "quint8", "qint16", "quint16", "qint32")},
}
# The C# type of an element, and its `struct` code.
ELEMENTS = {
    "bool": ("System.Boolean", "?"),
    "int8": ("System.SByte", "b"),
    "uint8": ("System.Byte", "B"),
    "int16": ("System.Int16", "h"),
    "uint16": ("System.UInt16", "H"),
    "int32": ("System.Int32", "i"),
    "uint32": ("System.UInt32", "I"),
    "int64": ("System.Int64", "q"),
    "uint64": ("System.UInt64", "Q"),
    "float32": ("System.Single", "f"),
    "float64": ("System.Double", "d"),
}
# A ref dtype is its base dtype plus this.
REF_OFFSET = 100


def start(settings: dict[str, str]) -> None:
    import clr_loader
    import pythonnet

    pythonnet.load(clr_loader.get_coreclr(runtime_config=settings["runtime_config"]))
    load(f"{settings['assemblies']}/Tensorflow.Binding.dll")
    # pythonnet would report only that something was thrown, and not that the native library is at fault.
    try:
        reflect(bare("Tensorflow.Binding")).GetProperty("tf").GetValue(None)
    except bare("System.Exception") as error:
        raise RuntimeError(error.GetBaseException().Message) from None


@functools.cache
def load(assembly: str) -> None:
    importlib.import_module("clr").AddReference(assembly)


@functools.cache
def bare(name: str) -> Any:
    """A class by its full name, outside the recording: for inspection, and for values that print as literals."""
    outer, _, nested = name.rpartition("+")
    if outer:
        return getattr(bare(outer), nested)
    namespace, _, simple = name.rpartition(".")
    return functools.reduce(getattr, simple.split("+"), importlib.import_module(namespace))


@functools.cache
def cls(name: str) -> Foreign:
    """A class by its full name, such as `Tensorflow.Shape`."""
    return expose(bare(name), name)


@functools.cache
def reflect(python_class: object) -> Any:
    """The `System.Type` behind a class."""
    return importlib.import_module("clr").GetClrType(python_class)


def type_named(name: str) -> Any:
    """Such as `System.Single[]`."""
    element = name.removesuffix("[]")
    return reflect(bare(name)) if element == name else type_named(element).MakeArrayType()


def is_a(value: object, name: str) -> bool:
    return isinstance(raw(value), bare(name))


def array(element: str, items: Sequence[object]) -> Foreign:
    """`new element[] { items }`."""
    return cls("System.Array")[cls(element)](items)


def primitives(element: str, data: bytes, size: int = 1) -> Foreign:
    """An array of numbers of `size` bytes each, copied in one piece: pythonnet would convert them one by one."""
    filled: Foreign = bare("System.Array").CreateInstance(bare(element), len(data) // size)
    if data:
        memoryview(raw(filled)).cast("B")[:] = data
    return filled


def native(values: Array) -> object:
    """A C# number, or a rectangular array of numbers."""
    element = bare(ELEMENTS[values.dtype][0])
    if not values.shape:
        number = numpy.frombuffer(values.data, values.dtype).item()
        return number if type(number) is bool else element(number)
    filled = bare("System.Array").CreateInstance(reflect(element), *values.shape)
    memoryview(filled).cast("B")[:] = values.data
    return filled


def content(numbers: Foreign) -> bytes:
    return bytes(memoryview(raw(numbers))) if raw(numbers).Length else b""


@functools.cache
def dtype(name: str) -> Foreign:
    return named(cls("Tensorflow.TF_DataType"), DTYPES[name])


def dtype_name(value: Foreign) -> str:
    return _dtype_names().get(int(raw(value)) % REF_OFFSET, "invalid")


@functools.cache
def _dtype_names() -> dict[int, str]:
    return {int(getattr(bare("Tensorflow.TF_DataType"), member)): name for name, member in DTYPES.items()}


def shape(sizes: list[int] | tuple[int, ...] | None) -> Foreign:
    if sizes is None:
        return cls("Tensorflow.Shape").Null
    if not sizes:
        return cls("Tensorflow.Shape").Scalar
    return cls("Tensorflow.Shape")(bare("System.Array")[bare("System.Int64")](sizes))
