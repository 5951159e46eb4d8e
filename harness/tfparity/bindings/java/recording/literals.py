"""Numbers, texts and arrays as Java source."""

import math
from typing import Any

import jpype
import numpy

from tfparity.worker.recording.events import Code, Name
from tfparity.worker.recording.quoting import is_run, quoted

_OWN_TYPES = {
    jpype.JBoolean: "boolean",
    jpype.JByte: "byte",
    jpype.JChar: "char",
    jpype.JShort: "short",
    jpype.JInt: "int",
    jpype.JLong: "long",
    jpype.JFloat: "float",
    jpype.JDouble: "double",
    # As JPype boxes them.
    bool: "boolean",
    int: "long",
    float: "double",
}
BOXES = {
    f"java.lang.{box}": primitive
    for primitive, box in (
        *((name, name.title()) for name in ("boolean", "byte", "short", "long", "float", "double")),
        ("int", "Integer"),
        ("char", "Character"),
    )
}


def own_type(value: Any) -> str | None:
    """The primitive that a number is by itself, or None for anything else."""
    if isinstance(value, jpype.JObject):
        return BOXES.get(str(type(value).class_.getName()))
    return _OWN_TYPES.get(type(value))


def text(value: str) -> str:
    return f"{text(value[0])}.repeat({len(value)})" if is_run(value) else quoted(value, octal=True)


def number(value: Any, primitive: str, element: bool = False) -> Code:
    """An `element` of an array literal needs neither cast nor suffix to be an integer of the right width."""
    if primitive == "boolean":
        return ("true" if value else "false",)
    if primitive in ("float", "double"):
        box = Name(f"java.lang.{primitive.title()}", primitive.title())
        if math.isnan(value):
            return (box, ".NaN")
        if math.isinf(value):
            return (box, ".POSITIVE_INFINITY" if value > 0 else ".NEGATIVE_INFINITY")
        return (f"{numpy.float32(value)!s}f" if primitive == "float" else repr(float(value)),)
    whole = ord(value) if isinstance(value, str) else int(value)
    if primitive == "long":
        return (str(whole) if element and abs(whole) < 1 << 31 else f"{whole}L",)
    return (str(whole) if element or primitive == "int" else f"({primitive}) {whole}",)
