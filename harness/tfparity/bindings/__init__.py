"""The registry. Each binding has one folder here, with all that knows it, and a record that leads there."""

import importlib

from tfparity.bindings.record import Binding

NAMES = ("python", "java", "dotnet")

BINDINGS: dict[str, Binding] = {name: importlib.import_module(f"{__name__}.{name}").BINDING for name in NAMES}

REFERENCE = BINDINGS["python"]
"""What the others are compared with, unless the user names another."""

OTHERS = tuple(name for name in NAMES if name != REFERENCE.name)

USUAL = BINDINGS[OTHERS[0]]
"""What a command that needs one binding takes when nothing tells which."""

WITNESS = "capi"
"""The folder whose driver speaks to any binding's native library through the bare C API."""
