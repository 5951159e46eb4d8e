"""Makes a `TF_Tensor` of an array."""

import ctypes
import struct
from ctypes import c_int64, c_size_t

from tfparity.bindings.capi.driver.driver import Driver, Tensor
from tfparity.bindings.capi.driver.library import DTYPES, array_of
from tfparity.program import Array
from tfparity.worker.driver import Unsupported

_VIEW = 3


def allocate(d: Driver, array: Array) -> Tensor:
    if array.dtype not in DTYPES:
        raise Unsupported(f"the witness has no dtype {array.dtype}")
    # Strings are views of buffers that live until the program ends.
    buffers = [ctypes.create_string_buffer(text) for text in array.strings]
    d.opened.callback(buffers.clear)
    views = (struct.pack("<QQQ", (len(b) - 1) << 2 | _VIEW, ctypes.addressof(b), 0) for b in buffers)
    data = array.data or b"".join(views)
    sizes = array_of(c_int64, array.shape)
    tensor = d.tensor(d.c.TF_AllocateTensor(DTYPES[array.dtype], sizes, len(sizes), c_size_t(len(data))))
    ctypes.memmove(d.c.TF_TensorData(tensor), data, len(data))
    return tensor
