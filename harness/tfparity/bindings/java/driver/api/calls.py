"""Calls a constructor or method by the name that it has in the newest release."""

from typing import Any

from tfparity.bindings.java.driver import sessions
from tfparity.bindings.java.driver.api.overloads import Overload, choose, class_of, typed
from tfparity.bindings.java.driver.api.releases import quirks
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java
from tfparity.bindings.java.driver.variables import operand
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw

_FRAMEWORK_OPS = "org.tensorflow.framework.op.FrameworkOps"


def invoke(d: Driver, subject: Foreign | None, path: list[str], arguments: list[Any]) -> object:
    """Without a subject, the path starts at `tf`, at `fops` (its `FrameworkOps`) or in the package `org.tensorflow`.

    A text stands for a tensor type or an enum constant where the parameter is one.
    """
    if older := quirks(d.install.version).renamed.get(".".join(path)):
        path, arguments = older[0].split("."), arguments[: older[1]]
    if path == ["tf", "variable"] and not d.release.initialises_itself:
        d.notes.setdefault("to initialise", set()).add(raw(d.graph))
    values = [operand(argument) for argument in arguments]
    if subject is None and path[0] not in ("tf", "fops"):
        constructs = path[-1][0].isupper()
        owner, method = ".".join(["org.tensorflow", *(path if constructs else path[:-1])]), path[-1] * (not constructs)
        subject = _class(d, owner)
    else:
        if subject is None:
            subject, path = d.tf if path[0] == "tf" else _class(d, _FRAMEWORK_OPS).create(d.tf), path[1:]
        *groups, method = path
        for group in groups:
            subject = getattr(subject, group)
        owner = str(raw(subject).getClass().getName())

    overload = choose(owner, method, values)
    if overload is None:
        name = owner.rpartition(".")[2]
        raise Unsupported(f"no {name}.{method or name} of these {len(values)} arguments in this release")
    passed = _passed(d, overload, values)
    if not overload.public:
        return _construct_protected(owner, overload, passed)
    return (getattr(subject, method) if method else subject)(*passed)


def session(d: Driver, graph: Foreign) -> Foreign:
    return (sessions.unoptimised if quirks(d.install.version).misoptimises else sessions.open)(d, graph)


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
