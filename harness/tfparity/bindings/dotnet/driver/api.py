"""Calls any hand-written function, operator or indexer by its name, with the overload that C# would pick."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.dotnet.driver import calls, runtime
from tfparity.bindings.dotnet.driver.conversions import TENSOR
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a
from tfparity.bindings.dotnet.driver.tensors import NDARRAY
from tfparity.program import Array
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw

_SLICE = "Tensorflow.Slice"
_TENSORS = "Tensorflow.Tensors"
_VARIABLE = "Tensorflow.ResourceVariable"
_BINARY = {
    "+": "Addition",
    "-": "Subtraction",
    "*": "Multiply",
    "/": "Division",
    "%": "Modulus",
    "<": "LessThan",
    ">": "GreaterThan",
    "<=": "LessThanOrEqual",
    ">=": "GreaterThanOrEqual",
    "==": "Equality",
    "!=": "Inequality",
}


def call(d: Driver, entry: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    root, *path, name = entry.split(".")
    owner = d.tf if root == "tf" else cls("Tensorflow.NumPy.np")
    for part in path:
        if not hasattr(raw(owner), part):
            raise Unsupported(f"this release has no {entry}")
        owner = getattr(owner, part)
    if not arguments and not keywords and not calls.overloads(owner, name) and hasattr(raw(owner), name):
        return getattr(owner, name)  # A property, where Python has a call without arguments.
    return _invoke(owner, name, arguments, keywords)


def method(d: Driver, name: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    return _invoke(arguments[0], name, arguments[1:], keywords)


def operator(d: Driver, symbol: str, operands: list[Any], keywords: dict[str, Any]) -> object:
    owner = next((name for name in (_VARIABLE, NDARRAY) if is_a(operands[0], name)), TENSOR)
    return _invoke(cls(owner), f"op_{'UnaryNegation' if len(operands) == 1 else _BINARY[symbol]}", operands, {})


def index(d: Driver, route: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    """The items go in as `Slice`s (`slices`), in slice notation (`text`), as indices (`values`), or as the start and
    stop of one range (`bounds`)."""
    subject, *items = arguments
    if type(subject) is list:
        return subject[items[0]]
    if route == "bounds":
        return _invoke(subject, "get_Item", items, {})
    if route != "values":
        key = [_slice(item) if route == "slices" else _notation(item) for item in items]
    else:
        key = items if is_a(subject, NDARRAY) and type(items[0]) is int else items[0]
    return _invoke(subject, "get_Item", [key], {})


def assign(d: Driver, route: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    subject, value, *items = arguments
    _invoke(subject, "set_Item", [[_slice(item) for item in items] if route == "slices" else items, value], {})
    return subject


def static_shape(d: Driver, operand: Foreign) -> Array | None:
    sizes = raw(operand.shape.dims) if is_a(operand, TENSOR) else None
    return None if sizes is None else Array("int64", (sizes.Length,), runtime.content(sizes))


def _invoke(owner: Foreign, name: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    positional = [
        _delegate(owner, name, position, value) if _is_body(value) else _typed(value)
        for position, value in enumerate(arguments)
    ]
    try:
        chosen = calls.choose(owner, name, positional, {key: _typed(value) for key, value in keywords.items()})
    except calls.NoOverload as gap:
        # Signatures change between releases; a test keeps this from hiding a misspelling on the default one.
        raise Unsupported(str(gap)) from None
    result = calls.perform(owner, name, chosen)
    several = is_a(result, "System.Array") or is_a(result, _TENSORS)
    return calls.outputs(result) if several or type(raw(result)).__name__.startswith("ValueTuple") else result


def _is_body(value: object) -> bool:
    return isinstance(value, type(_is_body))


def _delegate(owner: Foreign, name: str, position: int, body: Callable[..., Foreign]) -> Foreign:
    """The body as the `Func` that an overload takes in this position: of plain tensors, or else of lists of one."""
    wanted = [overload.parameters[position].kind.type for overload in calls.overloads(owner, name)]
    offered = [tuple(map(str, kind.GetGenericArguments())) for kind in wanted if str(kind.Name).startswith("Func`")]
    for types in offered:
        if not {_TENSORS, "System.Boolean"} & set(types):
            return cls("System.Func")[tuple(map(cls, types))](body)
    if (_TENSORS, _TENSORS) in offered:
        listed = cls("System.Func")[cls(_TENSORS), cls(_TENSORS)]
        return listed(lambda given: cls(_TENSORS)(runtime.array(TENSOR, [body(given.Single)])))
    raise Unsupported(f"{name} takes no function of tensors")


def _slice(item: object) -> Foreign:
    if type(item) is list:
        start, stop, step = (part if part is None else bare("System.Int32")(part) for part in item)
        return cls(_SLICE)(start, stop, step or 1)
    if type(item) is int:
        return cls(_SLICE).Index(item)
    return cls(_SLICE).NewAxis if item is None else cls(_SLICE).Ellipsis


def _notation(item: object) -> str:
    if type(item) is list:
        return ":".join("" if part is None else str(part) for part in item)
    return "newaxis" if item is None else str(item)


def _typed(value: object) -> object:
    return runtime.native(value) if type(value) is Array else value
