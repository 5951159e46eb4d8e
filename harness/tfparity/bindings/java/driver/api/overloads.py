"""Chooses the overload that plain values fit, and gives each the Java type of its parameter."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import jpype
from msgspec import Struct

from tfparity.bindings.java.driver.jvm import inspected, java, list_of, tensor_type
from tfparity.worker.seam import raw

_PRIMITIVES = {
    "boolean": (jpype.JBoolean, "java.lang.Boolean"),
    "int": (jpype.JInt, "java.lang.Integer"),
    "long": (jpype.JLong, "java.lang.Long"),
    "float": (jpype.JFloat, "java.lang.Float"),
    "double": (jpype.JDouble, "java.lang.Double"),
}
_BOXED = {box: primitive for primitive, (_, box) in _PRIMITIVES.items()}

# The types that a plain value can stand for, the likeliest first.
_FITS: dict[type, tuple[str, ...]] = {
    bool: ("boolean", "java.lang.Boolean"),
    int: ("int", "long", "java.lang.Integer", "java.lang.Long", "float", "double"),
    float: ("float", "double"),
    str: ("java.lang.String", "java.lang.Class"),
}

SUPPLIED = ("org.tensorflow.op.Ops", "org.tensorflow.op.Scope", "org.tensorflow.Graph")
"""A first parameter that says where to build. Releases differ on whether the constructor or the call takes it."""


class Overload(Struct, frozen=True):
    supplied: str
    parameters: tuple[str, ...]
    """Type names as Java writes them, after the supplied one."""
    variadic: bool
    public: bool

    def types(self, count: int) -> tuple[str, ...]:
        """Those of that many arguments."""
        if not self.variadic:
            return self.parameters
        return self.parameters[:-1] + (self.parameters[-1].removesuffix("[]"),) * (count + 1 - len(self.parameters))


def choose(owner: str, method: str, values: Sequence[object]) -> Overload | None:
    """No method stands for the constructors."""
    best, lowest = None, None
    for overload in _overloads(owner, method):
        types = overload.types(len(values))
        if len(types) == len(values):
            distances = [_distance(value, name) for value, name in zip(values, types, strict=True)]
            if None not in distances and (lowest is None or distances < lowest):
                best, lowest = overload, distances
    return best


def typed(value: object, name: str, boxed: bool = False) -> object:
    if value is None:
        return None
    if name in _PRIMITIVES or name in _BOXED:
        primitive, box = _PRIMITIVES[_BOXED.get(name, name)]
        return java(box).valueOf(primitive(value)) if boxed or name == box else primitive(value)
    if type(value) is list:
        if name.endswith("[]"):
            return class_of(name)(value)
        return list_of([tensor_type(item) if type(item) is str else item for item in value])
    if type(value) is str and name != "java.lang.String":
        return tensor_type(value) if name == "java.lang.Class" else getattr(java(name), value.upper())
    return value


def class_of(name: str) -> Any:
    if name.endswith("[]"):
        return jpype.JArray(class_of(name[:-2]))
    return _PRIMITIVES[name][0] if name in _PRIMITIVES else inspected(name)


@functools.cache
def _overloads(owner: str, method: str) -> list[Overload]:
    described, modifiers = inspected(owner).class_, inspected("java.lang.reflect.Modifier")
    if method:
        members = [member for member in described.getMethods() if member.getName() == method]
    else:
        members = described.getDeclaredConstructors()
    overloads = []
    for member in members:
        names = tuple(str(parameter.getTypeName()) for parameter in member.getParameterTypes())
        supplied = names[0] if names and names[0] in SUPPLIED else ""
        public = bool(modifiers.isPublic(member.getModifiers()))
        overloads.append(Overload(supplied, names[bool(supplied) :], bool(member.isVarArgs()), public))
    # Reflection lists them in no fixed order.
    return sorted(overloads, key=lambda overload: (not overload.public, overload.parameters))


def _distance(value: object, name: str) -> Any:
    """How unlikely it is that the value means this type; None when it cannot."""
    if value is None:
        return None if name in _PRIMITIVES else 0
    if type(value) is list:
        if name.endswith("[]"):
            return _distance(value[0], name[:-2])
        return 0 if name == "java.util.List" else None
    if name in _FITS.get(type(value), ()):
        return _FITS[type(value)].index(name)
    if name in _PRIMITIVES or name.endswith("[]"):
        return None
    if type(value) is str:
        return 0 if inspected(name).class_.isEnum() else None
    if isinstance(raw(value), jpype.JObject):
        return 0 if isinstance(raw(value), inspected(name)) else None
    return 0 if isinstance(value, Callable) and name == "java.util.function.Function" else None  # type: ignore[arg-type]
