"""Calls any hand-written function, operator or indexer by its name, with the overload that C# would pick."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.dotnet.driver import calls, members, runtime
from tfparity.bindings.dotnet.driver.conversions import TENSOR, TENSORS, conversion, kind_of
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a, reflect
from tfparity.bindings.dotnet.driver.tensors import NDARRAY
from tfparity.bindings.dotnet.recording.types import Cast
from tfparity.program import Array
from tfparity.worker.driver import Foreign, Refusal, Unsupported, named
from tfparity.worker.seam import expose, raw

_SLICE = "Tensorflow.Slice"
_WITH_OPERATORS = (
    NDARRAY,
    _SLICE,
    *(f"Tensorflow.{name}" for name in ("ResourceVariable", "RefVariable", "Shape", "Axis")),
)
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
    """The entry starts at `tf`, `v1` (which is `tf` here), `np` or a class, whose name alone makes one."""
    root, _, rest = entry.partition(".")
    if root in ("tf", "v1", "np"):
        return _reach(cls("Tensorflow.NumPy.np") if root == "np" else d.tf, rest, arguments, keywords)
    name, bracket, types = entry.partition("<")
    kind, path = members.class_at(name.split("."))
    if path:
        return _reach(kind, ".".join(path) + bracket + types, arguments, keywords)
    if types:
        kind = kind[tuple(map(cls, types[:-1].split(",")))]
    return members.new(kind, *_given(arguments, keywords))


def method(d: Driver, name: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    subject, *rest = arguments
    if subject is None:
        raise Refusal(f"the call before {name} returns null")
    return _reach(subject, name or "Invoke", rest, keywords)


def within(d: Driver, scope: Foreign, body: Callable[[], object]) -> None:
    if is_a(scope, "Tensorflow.ITensorFlowObject"):
        # What `tf_with` does. A reproducer could print nothing from within its lambda.
        scope.__enter__()
        body()
        scope.__exit__()
    else:
        body()
        scope.Dispose()


def operator(d: Driver, symbol: str, operands: list[Any], keywords: dict[str, Any]) -> object:
    """Or a cast, such as `(System.Single)`."""
    if symbol.startswith("("):
        return _plain(_cast(_typed(operands[0]), symbol[1:-1]))
    owner = next((name for name in _WITH_OPERATORS if is_a(operands[0], name)), TENSOR)
    return _invoke(cls(owner), f"op_{'UnaryNegation' if len(operands) == 1 else _BINARY[symbol]}", operands, {})


def index(d: Driver, route: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    """The items go in as `Slice`s (`slices`), in slice notation (`text`), as indices (`values`), or as the start and
    stop of one range (`bounds`)."""
    subject, *items = arguments
    if type(subject) is list:
        if not -len(subject) <= items[0] < len(subject):
            raise Refusal(f"the call before returns only {len(subject)} results")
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


def _reach(owner: Foreign, member: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    """Calls a method or reads a property, at the end of a path that may end in type arguments."""
    dotted, _, types = member.partition("<")
    *path, name = dotted.split(".")
    for part in path:
        owner = named(members.having(owner, part), part)
    owner = members.having(owner, name)
    if not arguments and not keywords and not calls.overloads(owner, name):
        return _plain(named(owner, name))
    return _plain(members.call(owner, name, *_given(arguments, keywords), tuple(filter(None, types[:-1].split(",")))))


def _invoke(owner: Foreign, name: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
    return _plain(members.call(owner, name, *_given(arguments, keywords)))


def _given(arguments: list[Any], keywords: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    return [*map(_typed, arguments)], {key: _typed(value) for key, value in keywords.items()}


def _plain(result: Foreign) -> object:
    """Several things as one flat list, as the Python side gives them."""
    kind = type(raw(result)).__name__
    if kind.startswith("List["):
        result = result.ToArray()
    if is_a(result, "System.Array") or is_a(result, TENSORS) or kind.startswith("ValueTuple"):
        return [*map(members.unwrapped, calls.outputs(result))]
    if kind.startswith(("IList[", "IEnumerable[")):
        return [members.unwrapped(item) for each in result for item in calls.outputs(each)]
    return members.unwrapped(result)


def _cast(value: Any, target: str) -> Foreign:
    """pythonnet cannot tell apart methods that differ only in what they return."""
    wanted = runtime.type_named(target)
    flags = bare("System.Reflection.BindingFlags")
    offered = [
        (found, method)
        for owner in (reflect(raw(value).__class__) if is_a(value, "System.Object") else wanted, wanted)
        for method in owner.GetMethods(flags.Public | flags.Static | flags.FlattenHierarchy)
        if str(method.Name) in ("op_Implicit", "op_Explicit") and method.ReturnType.Equals(wanted)
        if (found := conversion(value, kind_of(method.GetParameters()[0].ParameterType)))
    ]
    if not offered:
        raise Unsupported(f"this release has no such cast to {target}")
    found, method = min(offered, key=lambda pair: pair[0].cost)
    return expose(Cast(method), target)(found.make())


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
