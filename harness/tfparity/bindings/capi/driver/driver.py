"""Owns the library and the eager context, and the kinds of value that its verbs pass around."""

import contextlib
import ctypes
import itertools
import struct
from typing import Any

from msgspec import Struct

from tfparity.bindings.capi.driver.library import DTYPE_NAMES, Library, Output, Pointer, StatusError
from tfparity.program import HANDLES, OPERATION, SYMBOLIC, Array, Failure, Opaque
from tfparity.target import DEVICES, Target
from tfparity.worker.driver import BaseDriver, failure

INTERNAL = 13
STRING_BYTES = 24


class Tensor(Pointer):
    """A `TF_Tensor`."""


class Handle(Pointer):
    """A `TFE_TensorHandle`."""


class Graph(Struct):
    pointer: Pointer
    initializers: list[Any] = []


Operand = Output | Handle
Session = tuple[Pointer, Graph]


class Variable(Struct, frozen=True):
    node: Operand
    dtype: str
    is_ref: bool


class Driver(BaseDriver):
    def __init__(self, target: Target) -> None:
        assert target.library is not None
        self.c = Library(target.library)
        self.device = b"" if target.device == "cpu" else DEVICES[target.device].encode()
        # A serialized ConfigProto whose device_count asks for two CPUs.
        self.config = b"\n\x07\n\x03CPU\x10\x02" if target.device == "cpu1" else b""
        self.graph: Graph | None = None
        self.opened = contextlib.ExitStack()
        self.numbers = itertools.count()
        self.renamed: dict[int | None, Output] = {}
        """Where the nodes of a loop's body went when the core copied them into the outer graph."""
        options = self.c.TFE_NewContextOptions()
        self.c.checked("TFE_ContextOptionsSetConfig", options, self.config, ctypes.c_size_t(len(self.config)))
        self.context = self.c.checked("TFE_NewContext", options)

    def tensor(self, pointer: Pointer) -> Tensor:
        self.opened.callback(self.c.TF_DeleteTensor, tensor := Tensor(pointer.value))
        return tensor

    def handle(self, pointer: Pointer) -> Handle:
        self.opened.callback(self.c.TFE_DeleteTensorHandle, handle := Handle(pointer.value))
        return handle

    def read(self, value: object) -> Array | Opaque | str:
        if isinstance(value, Handle):
            if (dtype := DTYPE_NAMES[self.c.TFE_TensorHandleDataType(value)]) in HANDLES:
                return HANDLES[dtype]
            value = self.tensor(self.c.checked("TFE_TensorHandleResolve", value))
        if not isinstance(value, Tensor):
            return SYMBOLIC if isinstance(value, Output) else OPERATION
        if (dtype := DTYPE_NAMES[self.c.TF_TensorType(value)]) in HANDLES:
            return HANDLES[dtype]
        shape = tuple(self.c.TF_Dim(value, axis) for axis in range(self.c.TF_NumDims(value)))
        start, size = self.c.TF_TensorData(value).value or 0, self.c.TF_TensorByteSize(value)
        if dtype != "string":
            return Array(dtype, shape, ctypes.string_at(start, size))
        return Array(dtype, shape, strings=tuple(map(_string, range(start, start + size, STRING_BYTES))))

    def failure(self, error: Exception) -> Failure | None:
        if not isinstance(error, StatusError):
            return None
        return failure(f"status {error.code}", str(error), error.code == INTERNAL)

    def finish(self) -> bool:
        self.graph = None
        self.renamed.clear()
        self.opened.close()
        return True


def _string(address: int) -> bytes:
    """A `TF_TString`: its two lowest bits tell a small one, a large one, an offset and a view apart."""
    cell = ctypes.string_at(address, STRING_BYTES)
    head, second, third = struct.unpack("<QQQ", cell)
    if head & 3 == 0:
        return cell[1 : 1 + (cell[0] >> 2)]
    if head & 3 == 2:
        return ctypes.string_at(address + (head >> 32), (head & 0xFFFFFFFF) >> 2)
    return ctypes.string_at(third if head & 3 == 1 else second, head >> 2)
