"""NumPy arrays, dtypes and scalars as Python source."""

from typing import Any

import numpy

from tfparity.worker.recording.dialect import LITERAL_LIMIT, too_long
from tfparity.worker.recording.events import BREAK, Code, Name, joined

NP = Name("numpy as np", "np")
TF = Name("tensorflow as tf", "tf")


def scalar(value: Any) -> Code:
    if isinstance(value, complex | numpy.complexfloating):
        return ("complex(", *scalar(value.real), ", ", *scalar(value.imag), ")")
    if isinstance(value, str | bytes) and len(value) > 32 and len(set(value)) == 1:
        return (f"{value[:1]!a} * {len(value)}",)
    if isinstance(value, str | bytes | type(None)):
        return (ascii(value),)
    if isinstance(value, numpy.void):
        return scalar(value.item())
    if isinstance(value, tuple):
        return (repr(value),)
    text = str(value)
    if text.lstrip("-") in ("nan", "inf"):
        return ("-" if numpy.signbit(value) else "", NP, f".{text.lstrip('-')}")
    return ("-0.0" if text == "-0" else text,)


def dtype(kind: numpy.dtype[Any]) -> Code:
    if kind.kind == "O":
        return ("object",)
    if kind.names or kind.type.__module__ != "numpy":
        return (TF, f".as_dtype({(kind.names or [kind.name])[0]!r}).as_numpy_dtype")
    if kind.kind in "SU" or not kind.isnative:
        return (repr(kind.str),)
    return ("bool",) if kind.kind == "b" else (NP, f".{kind.name}")


def array(value: numpy.ndarray[Any, Any]) -> Code:
    kind = dtype(value.dtype)
    if not value.size:
        return (NP, f".zeros({value.shape}, ", *kind, ")")
    if value.size > 8 and value.dtype.kind != "O" and value.tobytes() == value.flat[:1].tobytes() * value.size:
        return (NP, f".full({value.shape}, ", *scalar(value.flat[0]), ", ", *kind, ")")
    if value.size > LITERAL_LIMIT:
        return too_long(value.size)
    return (NP, ".array(", *_nested(value[()]), f", {BREAK}", *kind, ")")


def _nested(value: Any) -> Code:
    return ("[", *joined([_nested(row) for row in value]), "]") if type(value) is numpy.ndarray else scalar(value)
