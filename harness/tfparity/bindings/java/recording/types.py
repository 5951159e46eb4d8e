"""Java's types by reflection: which method a call picks, what javac knows of its result, and how a type is written."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jpype

from tfparity.worker.recording.events import Code, Name
from tfparity.worker.recording.proxy import Held

_PUBLIC, STATIC, _ABSTRACT = 0x1, 0x8, 0x400
_FIT = {"exact": 0, "derived": 0, "implicit": 1}


@dataclass(frozen=True)
class Static:
    """What javac knows of an expression."""

    erased: Any
    """A `Class`; None where it is inferred, and so is all that the value can need."""
    element: "Static | None" = None
    """The last type argument, which is what a collection's `get` returns."""
    vague: bool = False
    """Its type argument is a wildcard, or has nothing to be inferred from."""
    op: Held | None = None
    """For an op's only output: the op, which is an `Operand` that stands for it."""
    items: tuple[Any, ...] = ()
    """For an array that was written out."""


@functools.cache
def reflected(name: str) -> Any:
    return jpype.JClass(name).class_


def is_a(value: Any, name: str) -> bool:
    return isinstance(value, jpype.JClass(name))


def is_null(value: Any) -> bool:
    """A null that was cast to a class, so as to pick an overload."""
    return isinstance(value, jpype.JObject) and bool(jpype.JClass("java.util.Objects").isNull(value))


def class_of(value: Any) -> Any:
    """The `Class` of an object, also when it is itself a `Class`."""
    return jpype.JObject(value, jpype.JClass("java.lang.Object")).getClass()


def written(kind: Any) -> Code:
    if kind.isArray():
        return (*written(kind.getComponentType()), "[]")
    name = str(kind.getName())
    if kind.isPrimitive():
        return (name,)
    outer = name.partition("$")[0]
    return (Name(outer, name.rpartition(".")[2].replace("$", ".")),)


@functools.cache
def nameable(kind: Any) -> Any:
    """The most exact type of a class that a user's source can name."""
    if kind.isArray() or _visible(kind):
        return kind
    visible = [parent for parent in _ancestors(kind) if _visible(parent)]
    return max(visible, key=lambda parent: len(_ancestors(parent)))


def choose(offered: Sequence[Any], arguments: Sequence[Any]) -> tuple[Any, list[Any]]:
    """The method or constructor that Java picks for these bare arguments, and the parameter's class for each."""
    for spread in (False, True):
        fitting = []
        for method in offered:
            kinds = _parameters(method, len(arguments), spread)
            fits = [] if kinds is None else [_fit(value, kind) for value, kind in zip(arguments, kinds, strict=True)]
            if kinds is not None and None not in fits:
                depth = sum(len(_ancestors(kind)) for kind in kinds)
                result = len(_ancestors(method.getReturnType())) if hasattr(method, "getReturnType") else 0
                fitting.append(((sum(fit or 0 for fit in fits), -depth, -result), method, kinds))
        if fitting:
            _, method, kinds = min(fitting, key=lambda entry: entry[0])
            return method, kinds
    raise LookupError("no overload fits")


@functools.cache
def methods(kind: Any, name: str) -> list[Any]:
    inherited = reflected("java.lang.Object").getMethods() if kind.isInterface() else []
    return [method for method in (*kind.getMethods(), *inherited) if method.getName() == name]


def same_method(kind: Any, method: Any) -> Any:
    """The method as `kind` declares it, or None when it has no such method."""
    wanted = list(method.getParameterTypes())
    found = [other for other in methods(kind, str(method.getName())) if list(other.getParameterTypes()) == wanted]
    return max(found, key=lambda other: len(_ancestors(other.getReturnType())), default=None)


def result_of(method: Any, receiver: Static | None) -> Static:
    generic = method.getGenericReturnType()
    given = " ".join(str(kind.getTypeName()) for kind in method.getGenericParameterTypes())
    variables = [str(variable.getName()) for variable in method.getTypeParameters()]
    free = {name for name in variables if not any(f"{name}{end}" in f"{given} " for end in ">,[ ")}
    if is_a(generic, "java.lang.reflect.TypeVariable"):
        if str(generic.getName()) in variables:
            return Static(method.getReturnType() if str(generic.getName()) in free else None)
        if receiver is not None and receiver.element is not None:
            return receiver.element
        tensor = receiver is not None and not receiver.vague and method.getName() == "asTensor"
        return Static(None if tensor else method.getReturnType())
    return declared(generic, free, receiver is not None and receiver.vague)


def declared(generic: Any, free: set[str] | None = None, vague: bool = False) -> Static:
    """`free` names the type variables that javac cannot infer; `vague` says that it can infer none."""
    if is_a(generic, "java.lang.reflect.ParameterizedType"):
        last = generic.getActualTypeArguments()[-1]
        if is_a(last, "java.lang.reflect.TypeVariable"):
            return Static(generic.getRawType(), vague=vague or str(last.getName()) in (free or ()))
        if is_a(last, "java.lang.reflect.WildcardType"):
            return Static(generic.getRawType(), vague=True)
        return Static(generic.getRawType(), declared(last, free, vague))
    if is_a(generic, "java.lang.reflect.GenericArrayType"):
        element = declared(generic.getGenericComponentType(), free, vague)
        return Static(None, element)
    return Static(generic if is_a(generic, "java.lang.Class") else None)


def abstract_method(interface: Any) -> Any:
    return next(m for m in interface.getMethods() if m.getModifiers() & _ABSTRACT and m.getName() != "equals")


def _visible(kind: Any) -> bool:
    name, outer = str(kind.getName()), kind.getDeclaringClass()
    hidden = any(part in name for part in (".impl.", ".internal.", "java.util.Abstract", "$$", "jdk.proxy"))
    return bool(kind.getModifiers() & _PUBLIC) and not hidden and (outer is None or _visible(outer))


@functools.cache
def _ancestors(kind: Any) -> tuple[Any, ...]:
    if kind.isArray():
        return (reflected("java.lang.Object"), *_ancestors(kind.getComponentType()))
    parents = [*kind.getInterfaces(), reflected("java.lang.Object") if kind.isInterface() else kind.getSuperclass()]
    found = (one for parent in parents if parent is not None for one in (parent, *_ancestors(parent)))
    return tuple(dict.fromkeys(found))


def _parameters(method: Any, count: int, spread: bool) -> list[Any] | None:
    kinds = list(method.getParameterTypes())
    if not spread:
        return kinds if len(kinds) == count else None
    if not method.isVarArgs() or count < len(kinds) - 1:
        return None
    return kinds[:-1] + [kinds[-1].getComponentType()] * (count - len(kinds) + 1)


def _fit(value: Any, kind: Any) -> int | None:
    """0 for the very type, more for a conversion, None for none."""
    fit = _FIT.get(jpype.JClass(kind)._canConvertToJava(value))
    if fit is None or kind.isPrimitive():
        return fit
    # Among references only the depth of the type counts; boxing comes after any primitive.
    return 2 if isinstance(value, int | float) and not isinstance(value, jpype.JObject) else 0
