"""Calls a constructor or method by the name that it has in the newest release."""

from collections.abc import Callable
from typing import Any

import jpype

from tfparity.bindings.java.driver import ndarrays, sessions
from tfparity.bindings.java.driver.api.overloads import Overload, choose, class_of, typed
from tfparity.bindings.java.driver.api.releases import quirks
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import is_a, java
from tfparity.bindings.java.driver.variables import operand
from tfparity.program import Array
from tfparity.worker.driver import Foreign, Refusal, Unsupported, named
from tfparity.worker.seam import adopt, raw

_FRAMEWORK_OPS = "org.tensorflow.framework.op.FrameworkOps"
_FACTORIES = ("", "create", "build", "load")
_RESOURCES = tuple(f"org.tensorflow.{name}" for name in ("Graph", "Session", "EagerSession", "SavedModelBundle"))


def invoke(d: Driver, subject: Foreign | None, path: list[str], arguments: list[Any]) -> object:
    """Without a subject, the path starts at `tf`, at `fops` (its `FrameworkOps`), or in `java` or `org.tensorflow`.

    A text stands for a type or an enum constant where the parameter is one, and an `Array` for a number or a Java
    array. With no argument, a path may end in a field. `array` makes an array that can be read later, and `implement`
    an object of an interface from its methods.
    """
    if older := quirks(d.install.version).renamed.get(".".join(path)):
        path, arguments = older[0].split("."), arguments[: older[1]]
    if path == ["tf", "variable"] and not d.release.initialises_itself:
        d.notes.setdefault("to initialise", set()).add(raw(d.graph))
    values = [_value(argument) for argument in arguments]
    if subject is None and path == ["array"]:
        return adopt(values[0])
    if subject is None and path == ["implement"]:
        return _implement(raw(_class(d, arguments[0])), arguments[1])
    if subject is None:
        subject, path = _root(d, path)
    elif raw(subject) is None:
        raise Refusal("an earlier call returned null")
    subject = operand(subject)
    for name in path[:-1]:
        subject = _field(subject, name)
    method = path[-1] if path else ""
    owner = raw(subject) if isinstance(raw(subject), jpype.JClass) else type(raw(subject))
    if not method and owner is not raw(subject):
        return subject

    overload = choose(owner, method, values)
    if overload is None:
        if not values and any(field.getName() == method for field in owner.class_.getFields()):
            return _field(subject, method)
        name = owner.__name__.rpartition(".")[2]
        raise Unsupported(f"no {name}.{method or name} of these {len(values)} arguments in this release")
    passed = _passed(d, overload, values)
    if not overload.public:
        return _construct_protected(owner.__name__, overload, passed)
    result = (named(subject, method) if method else subject)(*passed)
    if method in _FACTORIES and any(is_a(result, kind) for kind in _RESOURCES):
        d.own(result)
    return result


def session(d: Driver, graph: Foreign) -> Foreign:
    return (sessions.unoptimised if quirks(d.install.version).misoptimises else sessions.open)(d, graph)


def _value(argument: Any) -> object:
    if type(argument) is Array:
        return ndarrays.nested(argument) if argument.shape else ndarrays.scalars(argument)[0]
    return [*map(_value, argument)] if type(argument) is list else operand(argument)


def _root(d: Driver, path: list[str]) -> tuple[Foreign, list[str]]:
    """The object or class that the path starts at, and the rest of the path."""
    if path[0] in ("tf", "fops"):
        return d.tf if path[0] == "tf" else _class(d, _FRAMEWORK_OPS).create(d.tf), path[1:]
    end = next(index for index, name in enumerate(path) if name[0].isupper()) + 1
    name = ".".join(path[:end] if path[0] == "java" else ["org.tensorflow", *path[:end]])
    # A nested class has a lower-case letter, which a constant has not.
    while path[end:] and path[end][0].isupper() and not path[end].isupper():
        name, end = f"{name}${path[end]}", end + 1
    return _class(d, name), path[end:]


def _field(subject: Foreign, name: str) -> Foreign:
    if not hasattr(raw(subject), name):
        raise Unsupported(f"no {name} in this release")
    return named(subject, name)


def _class(d: Driver, name: str) -> Foreign:
    if name.startswith("org.tensorflow.framework.") and not d.install.settings["framework"]:
        raise Unsupported("no tensorflow-framework jar for this release")
    try:
        return java(name)
    except TypeError:  # JPype's error for a class that this release lacks.
        raise Unsupported(f"no {name.removeprefix('org.tensorflow.')} in this release") from None


def _passed(d: Driver, overload: Overload, values: list[object]) -> list[object]:
    types = overload.types(len(values))
    passed = [typed(value, name, boxed=not overload.public) for value, name in zip(values, types, strict=True)]
    if overload.supplied.endswith(".Scope"):
        return [d.tf.scope(), *passed]
    if overload.supplied:
        return [d.graph if overload.supplied.endswith(".Graph") else d.tf, *passed]
    return passed


def _construct_protected(owner: str, overload: Overload, passed: list[object]) -> Foreign:
    """A few metrics have only protected constructors, and JPype cannot subclass."""
    names = [name for name in (overload.supplied, *overload.parameters) if name]
    constructor = java("java.lang.Class").forName(owner).getDeclaredConstructor(*map(class_of, names))
    constructor.setAccessible(True)
    return constructor.newInstance(*passed)


def _implement(interface: Any, methods: dict[str, Callable[..., object]]) -> object:
    return jpype.JObject(jpype.JProxy(interface, dict=methods), interface)
