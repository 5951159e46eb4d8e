"""Chooses the overload that plain values fit, and gives each the Java type of its parameter."""

import functools
from collections.abc import Sequence
from typing import Any

import jpype
from msgspec import Struct

from tfparity.bindings.java.driver.jvm import array_of, inspected, java, list_of, tensor_type
from tfparity.worker.seam import raw

_PRIMITIVES = {
    "boolean": (jpype.JBoolean, "java.lang.Boolean"),
    "byte": (jpype.JByte, "java.lang.Byte"),
    "short": (jpype.JShort, "java.lang.Short"),
    "int": (jpype.JInt, "java.lang.Integer"),
    "long": (jpype.JLong, "java.lang.Long"),
    "float": (jpype.JFloat, "java.lang.Float"),
    "double": (jpype.JDouble, "java.lang.Double"),
}
_BOXED = {box: primitive for primitive, (_, box) in _PRIMITIVES.items()}
_ANY = ("java.lang.Number", "java.lang.Object")

# The types that a plain or a typed value can stand for, the likeliest first.
_FITS: dict[type, tuple[str, ...]] = {
    **{kind: (primitive, box, "long", *_ANY) for primitive, (kind, box) in _PRIMITIVES.items()},
    bool: ("boolean", "java.lang.Boolean", "java.lang.Object"),
    int: ("int", "long", "java.lang.Integer", "java.lang.Long", "float", "double", *_ANY),
    float: ("float", "double", *_ANY),
    str: ("java.lang.String", "java.lang.Class", "java.lang.CharSequence", "java.lang.Object"),
}
_LISTS = ("java.util.List", "java.util.Collection", "java.lang.Iterable")

SUPPLIED = ("org.tensorflow.op.Ops", "org.tensorflow.op.Scope", "org.tensorflow.Graph")
"""A first parameter that says where to build, and may be left out. Releases differ on which calls take it."""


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


def choose(owner: Any, method: str, values: Sequence[object]) -> Overload | None:
    """`owner` is JPype's class. No method stands for the constructors."""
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
    if name in _ANY and type(value) in _FITS and type(value) is not str:
        name = _PRIMITIVES[_FITS[type(value)][0]][1]
    if name in _PRIMITIVES or name in _BOXED:
        primitive, box = _PRIMITIVES[_BOXED.get(name, name)]
        # What the binding returned must stay the same object, or a reproducer would quote it as a literal.
        number = value if type(value) is primitive else primitive(value)
        return java(box).valueOf(number) if boxed or name == box else number
    if type(value) is list:
        if name.endswith("[]"):
            return array_of(name[:-2], value) if _is_class(name[:-2]) else class_of(name)(value)
        return list_of(
            [
                _type(item) if type(item) is str else typed(item, "java.lang.Long") if type(item) is int else item
                for item in value
            ]
        )
    if type(value) is str and name == "java.lang.Class":
        return _type(value)
    return getattr(java(name), value.upper()) if type(value) is str and name not in _FITS[str] else value


def class_of(name: str) -> Any:
    if name.endswith("[]"):
        return jpype.JArray(class_of(name[:-2]))
    return _PRIMITIVES[name][0] if name in _PRIMITIVES else inspected(name)


def _type(name: str) -> Any:
    """By a dtype, or by a full name."""
    return java(name) if "." in name else tensor_type(name)


@functools.cache
def _overloads(owner: Any, method: str) -> list[Overload]:
    modifiers = inspected("java.lang.reflect.Modifier")
    overloads = []
    for member in _methods(owner).get(method, ()) if method else owner.class_.getDeclaredConstructors():
        names = tuple(str(parameter.getTypeName()) for parameter in member.getParameterTypes())
        public = bool(modifiers.isPublic(member.getModifiers()))
        for variadic in {False, bool(member.isVarArgs())}:
            overloads.append(Overload("", names, variadic, public))
            if names and names[0] in SUPPLIED:
                overloads.append(Overload(names[0], names[1:], variadic, public))
    # Reflection lists them in no fixed order.
    return sorted(overloads, key=lambda one: (not one.public, one.variadic, bool(one.supplied), one.parameters))


@functools.cache
def _methods(owner: Any) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for member in owner.class_.getMethods():
        found.setdefault(str(member.getName()), []).append(member)
    return found


def _distance(value: object, name: str) -> Any:
    """How unlikely it is that the value means this type; None when it cannot."""
    if value is None:
        return None if name in _PRIMITIVES or name in SUPPLIED else 0
    if type(value) is list:
        if name.endswith("[]"):
            return _distance(value[0], name[:-2]) if value else 0
        return 0 if name in _LISTS else None
    if type(value) in _FITS:
        if name == "java.lang.Class" and str(value).startswith(("java.", "org.tensorflow.")):
            return -1
        if type(value) is int and abs(value) >= 2**31 and name in ("int", "java.lang.Integer"):
            return None
        if name in _FITS[type(value)]:
            return _FITS[type(value)].index(name)
        return 0 if type(value) is str and _is_class(name) and inspected(name).class_.isEnum() else None
    if name in _PRIMITIVES:
        # A callback gets its numbers boxed.
        return 0 if _BOXED.get(type(raw(value)).__name__) == name else None
    if isinstance(raw(value), jpype.JObject):
        return 0 if class_of(name).class_.isInstance(raw(value)) else None
    return 0 if callable(value) and _is_class(name) and inspected(name).class_.isInterface() else None


def _is_class(name: str) -> bool:
    return name not in _PRIMITIVES and not name.endswith("[]")
