"""Which Java calls a tidy reproducer may move or drop, by their names and results."""

from typing import Any

from tfparity.bindings.java.recording.types import STATIC
from tfparity.worker.recording.events import Role

# Methods with no parameter are taken for accessors, but for these.
_ACTIONS = ("run", "init", "next", "reset", "update", "call", "create", "build", "close", "clear", "initialize")
_VALUE_CLASSES = ("org.tensorflow.ndarray.Shape", "org.tensorflow.ndarray.buffer.DataBuffers", "java.lang.Integer")


def role_of(kind: Any, method: Any, name: str, has_arguments: bool) -> Role:
    result = str(method.getReturnType().getName())
    if name == "asList":
        return "path"  # javac infers the list's type from the parameter that it is written into.
    if result == "void":
        return "effect"
    if name in ("constant", "valueOf") or result.endswith("$Options") or kind.getName() in _VALUE_CLASSES:
        return "literal" if method.getModifiers() & STATIC or name == "constant" else "query"
    return "query" if name.startswith("get") or not (has_arguments or name.startswith(_ACTIONS)) else "effect"
