"""Tensors as a user would write them. A reproducer tries these routes first, since they read best."""

from tfparity.bindings.dotnet.driver import runtime, tensors
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls
from tfparity.program import Array
from tfparity.worker.driver import Foreign
from tfparity.worker.halves import widened

_PRIMITIVES = ("float32", "float64", "int32", "int64", "bool")


def constant(d: Driver, array: Array) -> Foreign:
    if wide := widened(array):
        return d.tf.cast(constant(d, wide), runtime.dtype(array.dtype))
    return d.tf.constant(runtime.native(array)) if _is_plain(array) else tensors.constant(d, array)


def host(d: Driver, array: Array) -> Foreign:
    return cls(tensors.NDARRAY)(runtime.native(array)) if _is_plain(array) else tensors.host(d, array)


def _is_plain(array: Array) -> bool:
    return array.dtype in _PRIMITIVES and bool(array.data)
