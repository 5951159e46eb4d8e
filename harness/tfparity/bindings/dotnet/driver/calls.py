"""Calls a method as C# would: checks the names of the arguments, picks the overload and converts each value.

pythonnet alone ignores a misspelled keyword in silence, which looks just like a binding ignoring an argument.
"""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfparity.bindings.dotnet.driver import runtime
from tfparity.bindings.dotnet.driver.conversions import (
    Conversion,
    Kind,
    class_of,
    conversion,
    is_body,
    kind_of,
    natural,
)
from tfparity.bindings.dotnet.driver.runtime import bare, is_a, reflect
from tfparity.worker.driver import Foreign, named
from tfparity.worker.seam import raw

CONSTRUCTOR = ".ctor"


class NoOverload(Exception):
    """No overload of the method takes these arguments."""


class Parameter(NamedTuple):
    name: str
    kind: Kind
    optional: bool
    variadic: bool


class Overload(NamedTuple):
    method: Foreign
    parameters: tuple[Parameter, ...]
    generic: bool


class Call(NamedTuple):
    """An overload that fits, with the conversion of each argument that was given."""

    overload: Overload
    arguments: dict[str, Conversion]
    type_arguments: tuple[Kind, ...]

    def rank(self) -> tuple[int, bool, int]:
        cost = sum(argument.cost for argument in self.arguments.values())
        return cost, bool(self.type_arguments), len(self.overload.parameters)


def invoke(
    owner: Foreign, name: str, positional: Sequence[object] = (), keywords: Mapping[str, object] | None = None
) -> Foreign:
    """Calls the method `name` of `owner`, an exposed class or object. `conversions` tells what a value may be."""
    return perform(owner, name, choose(owner, name, positional, keywords or {}))


def choose(
    owner: Foreign, name: str, positional: Sequence[object], keywords: Mapping[str, object], types: Sequence[str] = ()
) -> Call:
    """`types` are the type arguments, where C# could not infer them."""
    offered, stated = overloads(owner, name), tuple(kind_of(runtime.type_named(each)) for each in types)
    fitting = [call for overload in offered if (call := _fit(overload, positional, keywords, stated))]
    if not fitting:
        given = [*map(_brief, positional), *(f"{key}: {_brief(value)}" for key, value in keywords.items())]
        takes = " or ".join(_signature(overload) for overload in offered)
        raise NoOverload(
            f"{name} cannot take ({', '.join(given)}): " + (f"it takes {takes}" if takes else "no such method")
        )
    return min(fitting, key=Call.rank)


def perform(owner: Foreign, name: str, call: Call) -> Foreign:
    method, parameters = owner if name == CONSTRUCTOR else named(owner, name), call.overload.parameters
    offered, signature = overloads(owner, name), _types(call.overload)
    # pythonnet cannot be told an empty signature, and goes astray with one that a generic method shares.
    tellable = signature and not any(other.generic and _types(other) == signature for other in offered)
    if call.type_arguments:
        method = method[tuple(class_of(kind) for kind in call.type_arguments)]
    elif len(offered) > 1 and name != CONSTRUCTOR and tellable:
        method = method.Overloads[signature]
    leading: list[object] = []
    keywords: dict[str, object] = {}
    for index, parameter in enumerate(parameters):
        if argument := call.arguments.get(parameter.name):
            if index == len(leading) and not parameter.optional:
                leading.append(argument.make())
            else:
                keywords[parameter.name] = argument.make()
    return method(*leading, **keywords)


def overloads(owner: Foreign, name: str) -> tuple[Overload, ...]:
    plain = raw(owner)
    return _overloads(plain if isinstance(plain, type) else type(plain), name)


def outputs(result: Foreign) -> list[Foreign]:
    """What a method returned as a flat list, be it a tensor, an array of them, a `Tensors` or a tuple."""
    plain = raw(result)
    if is_a(result, "Tensorflow.Tensor"):
        return [result]
    if is_a(result, "System.Array") or is_a(result, "Tensorflow.Tensors"):
        items = [result[index] for index in range(plain.Length)]
    elif is_a(result, "Tensorflow.Operations.MergeOutput"):
        items = [result[0], result[1]]
    elif type(plain).__name__.startswith("ValueTuple"):
        fields = [str(field.Name) for field in plain.GetType().GetFields()]
        items = [getattr(result, field) for field in fields]
    else:
        return [result]
    return [output for item in items for output in outputs(item)]


@functools.cache
def _overloads(python_class: type, name: str) -> tuple[Overload, ...]:
    kind = reflect(python_class)
    # An interface does not list what it inherits, though its members hide those.
    found = (owner.GetMember(name) for owner in (kind, *(kind.GetInterfaces() if kind.IsInterface else ())))
    members = next(filter(len, found), ())
    return tuple(_read(member) for member in members if isinstance(member, bare("System.Reflection.MethodBase")))


def _types(overload: Overload) -> tuple[Foreign, ...]:
    return tuple(parameter.kind.type for parameter in overload.parameters)


def _read(method: Foreign) -> Overload:
    variadic = reflect(bare("System.ParamArrayAttribute"))
    parameters = tuple(
        Parameter(str(p.Name), kind_of(p.ParameterType), bool(p.IsOptional), bool(p.IsDefined(variadic, False)))
        for p in method.GetParameters()
    )
    return Overload(method, parameters, bool(method.IsGenericMethodDefinition))


def _fit(
    overload: Overload, positional: Sequence[object], keywords: Mapping[str, object], stated: tuple[Kind, ...]
) -> Call | None:
    names = [parameter.name for parameter in overload.parameters]
    if len(positional) > len(names) or any(name not in names[len(positional) :] for name in keywords):
        return None
    given = {**dict(zip(names, positional, strict=False)), **keywords}
    type_arguments: tuple[Kind, ...] = ()
    if overload.generic:
        if not (type_arguments := stated or _infer(overload, given)):
            return None
        try:
            overload = _closed(overload.method, tuple(kind.type for kind in type_arguments))
        except bare("System.ArgumentException"):  # The types break the method's constraints.
            return None
    arguments = {}
    for parameter in overload.parameters:
        if parameter.name in given or parameter.variadic:
            if not (found := conversion(given.get(parameter.name, []), parameter.kind)):
                return None
            arguments[parameter.name] = found
        elif not parameter.optional:
            return None
    return Call(overload, arguments, type_arguments)


def _infer(overload: Overload, given: Mapping[str, object]) -> tuple[Kind, ...]:
    inferred: dict[str, Kind] = {}
    for parameter in overload.parameters:
        kind, value = parameter.kind, given.get(parameter.name)
        if value is None or is_body(value):
            continue
        actual = natural(value)
        if kind.parts and actual.parts:
            kind, actual = kind.parts[0], actual.parts[0]
        if kind.type.IsGenericParameter:
            inferred.setdefault(kind.name, actual)
    wanted = [str(argument) for argument in overload.method.GetGenericArguments()]
    return tuple(inferred[name] for name in wanted) if all(name in inferred for name in wanted) else ()


@functools.cache
def _closed(method: Foreign, types: tuple[Foreign, ...]) -> Overload:
    return _read(method.MakeGenericMethod(*types))


def _brief(value: object) -> str:
    return "null" if value is None else "function" if is_body(value) else str(natural(value).type.Name)


def _signature(overload: Overload) -> str:
    return f"({', '.join(f'{each.kind.type.Name} {each.name}' for each in overload.parameters)})"
