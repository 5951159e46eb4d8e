"""Tensors in and out. Nothing here copies unless the core does."""

import ctypes
import struct

from tfparity.bindings.capi.driver import ops, variables
from tfparity.bindings.capi.driver.buffers import allocate
from tfparity.bindings.capi.driver.driver import Driver, Operand, Tensor, Variable
from tfparity.program import Array
from tfparity.verbs import Route

host = allocate
wrap = ops.constant


def constant(d: Driver, array: Array) -> Operand:
    return wrap(d, allocate(d, array))


def export(d: Driver, value: Operand | Variable, route: Route) -> Tensor:
    handle = variables.read(d, value) if isinstance(value, Variable) else value
    return d.tensor(d.c.checked("TFE_TensorHandleResolve", handle))


def fill(d: Driver, held: Tensor, number: float) -> None:
    data = struct.pack("<f", number) * (d.c.TF_TensorByteSize(held) // 4)
    ctypes.memmove(d.c.TF_TensorData(held), data, len(data))
