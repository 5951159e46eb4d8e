"""Numbers, texts and arrays of numbers as C# source."""

import math
from typing import Any

import numpy

from tfparity.worker.recording.events import Code, joined
from tfparity.worker.recording.quoting import is_run, quoted

_SUFFIXES = {"int": "", "long": "L", "uint": "U", "ulong": "UL"}
_RESERVED = "base checked default event fixed in is lock object operator out params ref string this"


def text(value: str) -> str:
    return f"new string((char){ord(value[0])}, {len(value)})" if is_run(value) else quoted(value)


def identifier(name: str) -> str:
    return f"@{name}" if name in _RESERVED.split() else name


def number(value: Any, keyword: str, element: bool = False) -> str:
    """An `element` of an array literal needs neither cast nor suffix to be an integer of the right width."""
    if keyword == "bool":
        return "true" if value else "false"
    if keyword in ("float", "double"):
        real = float(value)
        if math.isnan(real):
            return f"{keyword}.NaN"
        if math.isinf(real):
            return f"{keyword}.{'Positive' if real > 0 else 'Negative'}Infinity"
        return f"{numpy.float32(real)!s}f" if keyword == "float" else repr(real)
    whole = int(value)
    if element:
        return str(whole)
    return f"{whole}{_SUFFIXES[keyword]}" if keyword in _SUFFIXES else f"({keyword})({whole})"


def braces(values: Any, keyword: str) -> Code:
    if not isinstance(values, numpy.ndarray):
        return (number(values, keyword, element=True),)
    return ("{ ", *joined([braces(row, keyword) for row in values]), " }") if len(values) else ("{ }",)
