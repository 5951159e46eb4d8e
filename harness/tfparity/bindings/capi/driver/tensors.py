"""Tensors in and out. Nothing here copies unless the core does."""

import ctypes
import struct
from typing import Any

from tfparity.bindings.capi.driver import ops, variables
from tfparity.bindings.capi.driver.buffers import allocate
from tfparity.bindings.capi.driver.driver import Driver, Tensor, Variable
from tfparity.program import Array

host = allocate
wrap = ops.constant


def constant(d: Driver, array: Array) -> Any:
    return wrap(d, allocate(d, array))


def export(d: Driver, value: Any, route: str) -> Tensor:
    handle = variables.read(d, value) if isinstance(value, Variable) else value
    return d.tensor(d.c.checked("TFE_TensorHandleResolve", handle))


def fill(d: Driver, held: Tensor, number: float) -> None:
    data = struct.pack("<f", number) * (d.c.TF_TensorByteSize(held) // 4)
    ctypes.memmove(d.c.TF_TensorData(held), data, len(data))
