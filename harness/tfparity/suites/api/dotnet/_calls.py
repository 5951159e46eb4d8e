"""Calls as data: `tf.nn.softmax(x, axis=0)` here only describes the call, and `emit` turns it into steps."""

from collections.abc import Mapping
from typing import Any

import numpy
from msgspec import Struct

from tfparity.cases import Scenario


class Call(Struct, frozen=True):
    verb: str
    name: str
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]


class Entry:
    """A function by its dotted name; or, by another verb of a driver's `api.py`, an operator, method or indexer."""

    def __init__(self, path: str, verb: str = "call") -> None:
        self._path = path
        self._verb = verb

    def __getattr__(self, name: str) -> "Entry":
        return Entry(f"{self._path}.{name}")

    def __call__(self, *arguments: Any, **keywords: Any) -> Call:
        return Call(self._verb, self._path, arguments, keywords)

    def __str__(self) -> str:
        return self._path


class Literal(Struct, frozen=True):
    """A typed C# number or array, such as `2L` or an `int[,]`, where a bare NumPy array would be a tensor."""

    content: numpy.ndarray[Any, Any]


class Variable(Struct, frozen=True):
    """A resource variable as the direct input."""

    initial: numpy.ndarray[Any, Any]


class Constant(Struct, frozen=True):
    """A tensor that stays a constant when the others are fed."""

    content: numpy.ndarray[Any, Any]


class Held(Struct, frozen=True):
    """An `NDArray` as an option of a `tf` function."""

    content: numpy.ndarray[Any, Any]


tf = Entry("tf")
np = Entry("np")


def operator(symbol: str) -> Entry:
    return Entry(symbol, "operator")


def method(name: str) -> Entry:
    """Its first argument is the object that it is called on."""
    return Entry(name, "method")


def emit(t: Scenario, value: Any) -> Any:
    """`value` with every call in it made, and every tensor and function in it built."""
    if isinstance(value, Call):
        return t.step(f"api.{value.verb}", value.name, emit(t, value.arguments), emit(t, value.keywords))
    if isinstance(value, Literal):
        return value.content
    if isinstance(value, Variable):
        return t.variable(value.initial)
    if isinstance(value, Constant):
        return t.constant(value.content)
    if isinstance(value, Held):
        return t.host(value.content)
    if isinstance(value, list | tuple):
        return [emit(t, item) for item in value]
    if isinstance(value, dict):
        return {name: emit(t, item) for name, item in value.items()}
    if isinstance(value, slice):
        return [value.start, value.stop, value.step]
    if callable(value):
        return t.block(lambda *parameters: emit(t, value(*parameters)), value.__code__.co_argcount)
    return "..." if value is ... else value


def describe(value: Any) -> str:
    """An argument as it appears in a variant's name."""
    if isinstance(value, numpy.ndarray):
        return f"{'string' if value.dtype == object else value.dtype}[{'x'.join(map(str, value.shape))}]"
    if isinstance(value, Literal):
        return f"({value.content.dtype}){describe(value.content.tolist())}"
    if isinstance(value, Constant | Held):
        return describe(value.content.tolist() if value.content.size < 10 else value.content)
    if isinstance(value, Call):
        return f"{value.name}({describe(value.arguments)[1:-1]})"
    if isinstance(value, Variable):
        return f"variable({describe(value.initial)})"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(describe, value))}]"
    if isinstance(value, slice):
        return ":".join("" if part is None else str(part) for part in (value.start, value.stop, value.step))
    return "..." if value is ... else "function" if callable(value) else str(value)
