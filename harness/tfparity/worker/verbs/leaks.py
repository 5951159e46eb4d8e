"""How much native memory the process holds."""

import ctypes
import functools
from collections.abc import Callable

from tfparity.worker.driver import Unsupported
from tfparity.worker.interpreter import Interpreter

_FIELDS = ("arena", "ordblks", "smblks", "hblks", "hblkhd", "usmblks", "fsmblks", "uordblks", "fordblks", "keepcost")


class _Mallinfo(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in _FIELDS]


def allocated_bytes(run: Interpreter) -> int:
    """What `malloc` has handed out and not got back, and the device's allocator where the binding can tell. Unlike
    resident size, it leaves out the managed heaps."""
    info = _mallinfo()()
    return int(info.uordblks + info.hblkhd) + run.driver.device_bytes()


@functools.cache
def _mallinfo() -> Callable[[], _Mallinfo]:
    try:
        function = ctypes.CDLL(None).mallinfo2
    except AttributeError:
        raise Unsupported("measuring native memory needs glibc 2.33 or later") from None
    function.restype = _Mallinfo
    return function
