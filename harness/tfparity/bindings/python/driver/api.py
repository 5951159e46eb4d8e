"""Calls any function of TensorFlow or NumPy by its name, as the reference for a binding's hand-written layer."""

import functools
import operator as operators
from collections.abc import Callable
from typing import Any

import numpy

from tfparity.bindings.python.driver.driver import Driver
from tfparity.bindings.python.driver.ops import flattened
from tfparity.bindings.python.driver.tensors import content
from tfparity.program import Array
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.recording.proxy import BINARY, COMPARISONS
from tfparity.worker.seam import raw

_OPERATORS = {symbol: f"__{name}__" for name, symbol in (BINARY | COMPARISONS).items()}


def call(d: Driver, entry: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    root, *path = (f"tf.compat.{entry}" if entry.startswith("v1.") else entry).split(".")
    try:
        function = functools.reduce(getattr, path, {"tf": d.tf, "np": d.np}[root])
    except AttributeError:
        raise Unsupported(f"this Python has no {entry}") from None
    if root == "np":
        # NumPy takes several axes only as a tuple.
        keywords = {name: tuple(value) if type(value) is list else value for name, value in keywords.items()}
    return _use(d, function, arguments, keywords)


def method(d: Driver, name: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    return _use(d, functools.reduce(getattr, filter(None, name.split(".")), arguments[0]), arguments[1:], keywords)


def within(d: Driver, scope: Foreign, body: Callable[[], object]) -> None:
    with scope:
        body()


def operator(d: Driver, symbol: str, operands: list[Any], keywords: dict[str, Any]) -> object:
    return -operands[0] if len(operands) == 1 else getattr(operators, _OPERATORS[symbol])(*_plain(d, operands))


def index(d: Driver, route: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    subject, *items = arguments
    return subject[_key(items)]


def assign(d: Driver, route: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    subject, value, *items = arguments
    subject[_key(items)] = value
    return subject


def static_shape(d: Driver, operand: Foreign) -> Array | None:
    if raw(operand).shape.rank is None:
        return None
    sizes = [-1 if size is None else size for size in raw(operand.shape.as_list())]
    return Array("int64", (len(sizes),), numpy.array(sizes, "int64").tobytes())


def _use(d: Driver, member: Foreign, arguments: list[Any], keywords: dict[str, Any]) -> object:
    """Calls it, unless it is a property."""
    result = member(*_plain(d, arguments), **_plain(d, keywords)) if callable(raw(member)) else member
    return flattened(result) if isinstance(raw(result), list | tuple) else result


def _key(items: list[object]) -> object:
    parts = [slice(*item) if type(item) is list else ... if type(item) is str else item for item in items]
    return parts[0] if len(parts) == 1 else tuple(parts)


def _plain(d: Driver, value: Any) -> Any:
    if type(value) is list:
        return [_plain(d, item) for item in value]
    if type(value) is dict:
        return {name: _plain(d, item) for name, item in value.items()}
    return content(d, value).tolist() if type(value) is Array else value
