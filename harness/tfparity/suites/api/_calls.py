"""Calls as data: `tf.nn.softmax(x, axis=0)` here only describes the call, and `emit` turns it into steps."""

from collections.abc import Mapping
from typing import Any

import numpy
from msgspec import Struct

from tfparity.cases import Scenario, Value

# These verbs take a subject and a path of members. The rest take one name, and any subject as the first argument.
JAVA, KERAS = "api.calls.invoke", "api_keras.invoke"


class Entry:
    """A dotted name below the root of an API, or below `subject`. Every public attribute is a name of the API."""

    def __init__(self, path: str = "", verb: str = "api.call", subject: Any = None) -> None:
        self._path, self._verb, self._subject = path, verb, subject

    def __getattr__(self, name: str) -> "Entry":
        if name.startswith("_"):
            raise AttributeError(name)
        return Entry(f"{self._path}.{name}".removeprefix("."), self._verb, self._subject)

    def __call__(self, *arguments: Any, **keywords: Any) -> "Call":
        return Call(self, arguments, keywords)

    def __str__(self) -> str:
        return self._path


class Call(Entry):
    """It stands for what the call returns, whose members can be called in turn."""

    def __init__(self, entry: Entry, arguments: tuple[Any, ...], keywords: Mapping[str, Any]) -> None:
        super().__init__("", entry._verb if entry._verb in (JAVA, KERAS) else "api.method", self)
        self._entry, self._arguments, self._keywords = entry, arguments, keywords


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
v1 = Entry("v1")
"""`tf` in TensorFlow.NET, and `tf.compat.v1` in Python."""
np = Entry("np")
net = Entry("Tensorflow")
"""TensorFlow.NET's classes."""


def named(root: Any, path: str) -> Any:
    for name in path.split("."):
        root = getattr(root, name)
    return root


def operator(symbol: str) -> Entry:
    return Entry(symbol, "api.operator")


def method(name: str) -> Entry:
    """A method as a function, whose first argument is the object that it is called on."""
    return Entry(name, "api.method")


def emit(t: Scenario, value: Any, made: dict[Call, Value] | None = None) -> Any:
    """`value` with every call in it made once, every NumPy value a constant, and every function a body."""
    made = {} if made is None else made
    if isinstance(value, Call):
        if value not in made:
            made[value] = _step(t, value, made)
        return made[value]
    if isinstance(value, Entry):
        return value._subject
    if isinstance(value, numpy.ndarray | numpy.generic):
        return t.constant(value)
    if isinstance(value, Literal):
        return value.content
    if isinstance(value, Variable):
        return t.variable(value.initial)
    if isinstance(value, Constant):
        return t.constant(value.content)
    if isinstance(value, Held):
        return t.host(value.content)
    if isinstance(value, list | tuple):
        return [emit(t, item, made) for item in value]
    if isinstance(value, dict):
        return {name: emit(t, item, made) for name, item in value.items()}
    if isinstance(value, slice):
        return [value.start, value.stop, value.step]
    if callable(value):
        count = value.__code__.co_argcount - len(value.__defaults__ or ())
        return t.block(lambda *parameters: emit(t, value(*parameters)), count)
    return "..." if value is ... else value


def _step(t: Scenario, call: Call, made: dict[Call, Value]) -> Value:
    path, verb = call._entry._path, call._entry._verb
    subject, arguments, keywords = emit(t, (call._entry._subject, call._arguments, call._keywords), made)
    if verb in (JAVA, KERAS):
        return t.step(verb, subject, path.split(".") if path else [], arguments, *([keywords] if keywords else []))
    return t.step(verb, path, arguments if subject is None else [subject, *arguments], keywords)


def describe(value: Any) -> str:
    """An argument as it appears in a variant's name."""
    if isinstance(value, numpy.ndarray):
        return f"{'string' if value.dtype == object else value.dtype}[{'x'.join(map(str, value.shape))}]"
    if isinstance(value, Literal):
        return f"({value.content.dtype}){describe(value.content.tolist())}"
    if isinstance(value, Constant | Held):
        return describe(value.content.tolist() if value.content.size < 10 else value.content)
    if isinstance(value, Call):
        return f"{value._entry}({describe(value._arguments)[1:-1]})"
    if isinstance(value, Variable):
        return f"variable({describe(value.initial)})"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(describe, value))}]"
    if isinstance(value, slice):
        return ":".join("" if part is None else str(part) for part in (value.start, value.stop, value.step))
    return "..." if value is ... else "function" if callable(value) else str(value)
