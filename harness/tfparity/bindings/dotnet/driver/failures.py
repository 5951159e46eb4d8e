"""What an exception from TensorFlow.NET means."""

import re
from typing import Any

from tfparity.bindings.dotnet.driver.runtime import bare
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
_FRAME = re.compile(r"^\s*at Tensorflow\.([^(\[]+)", re.MULTILINE)
# The compiler's names for lambdas and local functions, and the weaver's for the body of a NumPy-style method.
_GENERATED = re.compile(r"<>c\w*(`\d+)?\.|<|>[bgd]__.*|\$_executor_|`\d+")


def describe(error: Exception, status: Foreign) -> Failure | None:
    """`status` is the thread's shared status, which alone knows the code of an error from the core."""
    if not isinstance(error, bare("System.Exception")):
        return None
    thrown: Any = error
    # Gradient functions are called by reflection.
    while isinstance(thrown, bare("System.Reflection.TargetInvocationException")):
        thrown = thrown.InnerException
    frame = _FRAME.search(thrown.StackTrace or "")
    if frame is None:
        return None
    name, message = type(thrown).__name__, str(thrown.Message)
    origin = ".".join(_GENERATED.sub("", frame[1]).replace("..ctor", ".ctor").split(".")[-2:])
    if name == "NotImplementedException":
        raise Unsupported(f"{origin} does not implement this" + (f": {message}" if message else ""))
    if name in _STATUSES or NO_KERNEL.search(message):
        return failure(name, message, str(status.Code) == "TF_INTERNAL" and str(status.Message) == message)
    return failure(name, message, name in _ACCIDENTS, origin)
