"""The CLR's types by reflection: which method a call picks, and how a type is written in C#."""

import functools
import importlib
from collections.abc import Mapping, Sequence
from typing import Any

from tfparity.worker.recording.events import Code, Name, joined

KEYWORDS = {
    f"System.{name}": keyword
    for name, keyword in {
        **{"Boolean": "bool", "Byte": "byte", "SByte": "sbyte", "Char": "char", "String": "string"},
        **{"Int16": "short", "Int32": "int", "Int64": "long", "UInt16": "ushort", "UInt32": "uint", "UInt64": "ulong"},
        **{"Single": "float", "Double": "double", "Object": "object", "Void": "void"},
    }.items()
}
_NATIVES: dict[type, tuple[str, ...]] = {
    bool: ("bool",),
    str: ("string", "char"),
    int: ("int", "long", "uint", "ulong", "short", "ushort", "byte", "sbyte", "float", "double"),
    float: ("double", "float"),
}
_BOXED, _CONVERTED = 20, 40


class Cast:
    """A conversion operator, to be called like a function."""

    def __init__(self, method: Any) -> None:
        self.method = method

    def __call__(self, value: Any) -> Any:
        return self.method.Invoke(None, system().Array[system().Object]([value]))


def system() -> Any:
    return importlib.import_module("System")


def reflected(python_class: Any) -> Any:
    return importlib.import_module("clr").GetClrType(python_class)


def is_clr(value: Any) -> bool:
    return isinstance(value, system().Object)


def keyword(kind: Any) -> str:
    return "" if kind is None else KEYWORDS.get(str((system().Nullable.GetUnderlyingType(kind) or kind).FullName), "")


def written(kind: Any) -> Code:
    if kind.IsArray:
        return (*written(kind.GetElementType()), f"[{',' * (kind.GetArrayRank() - 1)}]")
    if str(kind.FullName) in KEYWORDS:
        return (KEYWORDS[str(kind.FullName)],)
    simple = str(kind.Name).partition("`")[0]
    name: Code = (*written(kind.DeclaringType), f".{simple}") if kind.IsNested else (Name(str(kind.Namespace), simple),)
    if kind.IsGenericType and not kind.IsGenericTypeDefinition:
        return (*name, "<", *joined([written(argument) for argument in kind.GetGenericArguments()], ", "), ">")
    return name


def nameable(kind: Any) -> Any:
    while not kind.IsVisible:
        kind = kind.BaseType
    return kind


@functools.cache
def members(kind: Any, name: str) -> list[Any]:
    flags = importlib.import_module("System.Reflection").BindingFlags
    public = flags.Public | flags.Instance | flags.Static | flags.FlattenHierarchy
    owners = [kind, *kind.GetInterfaces(), reflected(system().Object)] if kind.IsInterface else [kind]
    return [member for owner in owners for member in owner.GetMember(name, public)]


def is_member(member: Any, sort: str) -> bool:
    return str(member.MemberType) == sort


def choose(offered: Sequence[Any], arguments: Sequence[Any], named: Mapping[str, Any]) -> tuple[Any, list[Any]]:
    """The overload that fits these bare arguments best, and the parameter's type for each, the named ones last."""
    fitting = []
    for method in offered:
        kinds = _parameters(method, arguments, list(named))
        if kinds is not None:
            cost = sum(_cost(value, kind) for value, kind in zip((*arguments, *named.values()), kinds, strict=True))
            fitting.append(((cost, bool(method.ContainsGenericParameters), len(method.GetParameters())), method, kinds))
    if not fitting:
        raise LookupError("no overload fits")
    _, method, kinds = min(fitting, key=lambda entry: entry[0])
    return method, kinds


def is_variadic(parameter: Any) -> bool:
    return bool(parameter.IsDefined(reflected(system().ParamArrayAttribute), False))


def _parameters(method: Any, arguments: Sequence[Any], names: list[str]) -> list[Any] | None:
    parameters = list(method.GetParameters())
    kinds = [parameter.ParameterType for parameter in parameters]
    if parameters and is_variadic(parameters[-1]) and len(arguments) >= len(parameters):
        whole = len(arguments) == len(parameters) and _cost(arguments[-1], kinds[-1]) < _CONVERTED
        return kinds if whole else kinds[:-1] + [kinds[-1].GetElementType()] * (len(arguments) - len(kinds) + 1)
    rest = {str(parameter.Name): parameter for parameter in parameters[len(arguments) :]}
    required = {name for name, p in rest.items() if not (p.IsOptional or p.IsOut or is_variadic(p))}
    if len(arguments) > len(parameters) or not required <= set(names) <= set(rest):
        return None
    return kinds[: len(arguments)] + [rest[name].ParameterType for name in names]


def _cost(value: Any, kind: Any) -> int:
    if value is None:
        return _CONVERTED if kind.IsValueType and not system().Nullable.GetUnderlyingType(kind) else 0
    if keyword(kind) == "object" or kind.ContainsGenericParameters:
        return _BOXED
    if type(value) in _NATIVES:
        return _NATIVES[type(value)].index(keyword(kind)) if keyword(kind) in _NATIVES[type(value)] else _CONVERTED
    if type(value) in (list, tuple):
        return _cost(value[0], kind.GetElementType()) if kind.IsArray and value else 0 if kind.IsArray else _CONVERTED
    if not is_clr(value):
        return 0 if kind.IsSubclassOf(reflected(system().Delegate)) else _CONVERTED
    actual, steps = reflected(type(value)), 0
    if not kind.IsAssignableFrom(actual):
        return _CONVERTED
    while actual is not None and not actual.Equals(kind):
        actual, steps = actual.BaseType, steps + 1
    return steps


def closed(method: Any, kinds: tuple[Any, ...]) -> Any:
    """The generic method with these type arguments, or None when it cannot take them."""
    if not method.IsGenericMethodDefinition or len(method.GetGenericArguments()) != len(kinds):
        return None
    try:
        return method.MakeGenericMethod(*kinds)
    except system().ArgumentException:
        return None
