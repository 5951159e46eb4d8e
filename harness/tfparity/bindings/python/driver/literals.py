"""Tensors as a user would write them. A reproducer tries these routes first, since they read best."""

from tfparity.bindings.python.driver import tensors
from tfparity.bindings.python.driver.driver import Driver
from tfparity.program import Array
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import adopt

_LONGEST = 256


def constant(d: Driver, array: Array) -> Foreign:
    values = tensors.content(d, array)
    if array.dtype not in ("float32", "int32", "bool") or not 0 < values.size <= _LONGEST:
        return tensors.constant(d, array)
    # Through its text, 0.1 in a float32 stays 0.1.
    return d.tf.constant((values.astype(str).astype(float) if array.dtype == "float32" else values).tolist())


def host(d: Driver, array: Array) -> Foreign:
    return adopt(tensors.content(d, array))
