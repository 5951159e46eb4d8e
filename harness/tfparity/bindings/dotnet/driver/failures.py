"""What an exception from TensorFlow.NET means."""

import re
from typing import Any

from msgspec import structs

from tfparity.bindings.dotnet.driver.runtime import bare
from tfparity.bindings.dotnet.names import in_source
from tfparity.program import Failure
from tfparity.worker.driver import NO_KERNEL, Foreign, Unsupported, failure

_ACCIDENTS = frozenset(
    {
        "AccessViolationException",
        "DivideByZeroException",
        "EntryPointNotFoundException",
        "IndexOutOfRangeException",
        "InvalidCastException",
        "KeyNotFoundException",
        "NullReferenceException",
        "RuntimeBinderException",
    }
)
_STATUSES = frozenset({"NotOkStatusException", "InvalidArgumentError", "OutOfRangeError"})
_FRAME = re.compile(r"^\s*at (Tensorflow\.[^(\[]+).*?(?::line (\d+))?$", re.MULTILINE)


def describe(error: Exception, status: Foreign, traced: bool) -> Failure | None:
    """`status` is the thread's shared status, which alone knows the code of an error from the core."""
    if not isinstance(error, bare("System.Exception")):
        return None
    thrown: Any = error
    trace = thrown.StackTrace or ""
    # Gradient functions, and Keras's reader of JSON, are called by reflection.
    while isinstance(thrown, bare("System.Reflection.TargetInvocationException")):
        thrown = thrown.InnerException
        trace = thrown.StackTrace if _FRAME.search(thrown.StackTrace or "") else trace
    frames = tuple((in_source(method), int(line or 0)) for method, line in _FRAME.findall(trace))
    if not frames:
        return None
    name, message = type(thrown).__name__, str(thrown.Message)
    origin = ".".join(frames[0][0].split(".")[-2:])
    if name == "NotImplementedException":
        raise Unsupported(f"{origin} does not implement this" + (f": {message}" if message else ""))
    if name in _STATUSES or NO_KERNEL.search(message):
        found = failure(name, message, str(status.Code) == "TF_INTERNAL" and str(status.Message) == message)
    else:
        found = failure(name, message, name in _ACCIDENTS, origin)
    return structs.replace(found, frames=frames) if traced else found
