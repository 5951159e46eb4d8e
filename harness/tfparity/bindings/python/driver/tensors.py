"""Tensors in and out."""

import contextlib
from typing import Any

import numpy

from tfparity.bindings.python.driver.driver import Driver
from tfparity.program import Array
from tfparity.verbs import Route
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw

ALIGNMENT = 64


def content(d: Driver, array: Array) -> Any:
    """A plain NumPy array of the content, which a recording prints as a literal."""
    if array.dtype == "string":
        return numpy.array(array.strings, object).reshape(array.shape)
    return numpy.frombuffer(array.data, raw(d.dtype(array.dtype)).as_numpy_dtype).reshape(array.shape).copy()


def constant(d: Driver, array: Array) -> Foreign:
    # No other device has a kernel for a string constant, though some have for ops that take one.
    with d.tf.device("/device:CPU:0") if d.pinned and array.dtype == "string" else contextlib.nullcontext():
        return d.tf.constant(content(d, array), dtype=d.dtype(array.dtype))


def host(d: Driver, array: Array) -> Foreign:
    values = content(d, array)
    if array.dtype == "string" or not values.size:
        return d.np.array(values)
    # The core borrows an aligned buffer and copies any other; left to chance, results would flicker.
    block = d.np.empty(values.nbytes + ALIGNMENT, "uint8")
    start = -int(block.ctypes.data) % ALIGNMENT
    aligned = block[start : start + values.nbytes].view(values.dtype).reshape(array.shape)
    aligned[...] = values
    return aligned


def wrap(d: Driver, held: Foreign) -> Foreign:
    return d.tf.constant(held)


def export(d: Driver, value: Foreign, route: Route) -> Foreign:
    return value.numpy() if route == "plain" else d.tf.convert_to_tensor(value).__array__()


def fill(d: Driver, held: Foreign, number: float) -> None:
    if raw(held).flags.writeable:
        held.fill(number)
