"""Tensors as a user would write them. A reproducer tries these routes first, since they read best."""

import math

from tfparity.bindings.java.driver import ndarrays, tensors
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import tensor_type
from tfparity.program import Array
from tfparity.worker.driver import Foreign
from tfparity.worker.halves import widened

_HIGHEST_RANK = 6
_LONGEST = 256


def constant(d: Driver, array: Array) -> Foreign:
    if wide := widened(array):
        return d.tf.dtypes.cast(constant(d, wide), tensor_type(array.dtype))
    if not _is_plain(array) or (array.dtype == "string" and array.shape):
        return tensors.constant(d, array)
    return d.tf.constant(ndarrays.nested(array) if array.shape else ndarrays.scalars(array)[0])


def host(d: Driver, array: Array) -> Foreign:
    if not _is_plain(array) or len(array.shape) > 1:
        return tensors.host(d, array)
    kind = tensor_type(array.dtype)
    return d.own(kind.vectorOf(ndarrays.flat(array)) if array.shape else kind.scalarOf(ndarrays.scalars(array)[0]))


def _is_plain(array: Array) -> bool:
    typed = array.dtype in ("float32", "float64", "int32", "int64", "bool", "string")
    small = len(array.shape) <= _HIGHEST_RANK and 0 < math.prod(array.shape) <= _LONGEST
    return typed and small and all(map(bytes.isascii, array.strings))
