"""Finds and calls a class's members by name, through the interface that a C# program sees where there is one."""

from typing import Any

from tfparity.bindings.dotnet.driver import calls
from tfparity.bindings.dotnet.driver.conversions import conversion, kind_of
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a, reflect
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw


def class_at(path: list[str]) -> tuple[Foreign, list[str]]:
    """The class whose full name the path starts with, and the rest of the path."""
    for end in range(2, len(path) + 1):
        try:
            if isinstance(bare(name := ".".join(path[:end])), type):
                return cls(name), path[end:]
        except AttributeError:
            break
    raise Unsupported(f"this release has no {'.'.join(path)}")


def having(owner: Foreign, name: str) -> Foreign:
    """The owner, cast to its class if its interface lacks the member."""
    if not hasattr(raw(owner), name) and is_interface(owner):
        owner = owner.__implementation__
    if not hasattr(raw(owner), name):
        raise Unsupported(f"this release's {getattr(raw(owner), '__name__', type(raw(owner)).__name__)} has no {name}")
    return owner


def call(
    owner: Foreign, name: str, arguments: list[Any], keywords: dict[str, Any], types: tuple[str, ...] = ()
) -> Foreign:
    try:
        chosen = calls.choose(owner, name, arguments, keywords, types)
    except calls.NoOverload as gap:
        if is_interface(owner):
            return call(owner.__implementation__, name, arguments, keywords, types)
        # Signatures change between releases; a test keeps this from hiding a misspelling on the default one.
        raise Unsupported(str(gap)) from None
    return calls.perform(owner, name, chosen)


def new(kind: Foreign, arguments: list[Any], keywords: dict[str, Any]) -> Foreign:
    """Keywords that name properties set them, as in an object initializer."""
    taken = {parameter.name for made in calls.overloads(kind, calls.CONSTRUCTOR) for parameter in made.parameters}
    properties = {
        name: found for name in keywords if name not in taken and (found := reflect(raw(kind)).GetProperty(name))
    }
    made = call(kind, calls.CONSTRUCTOR, arguments, {k: v for k, v in keywords.items() if k not in properties})
    for name, found in properties.items():
        if not (value := conversion(keywords[name], kind_of(found.PropertyType))):
            raise Unsupported(f"{name} is a {found.PropertyType.Name} in this release")
        setattr(made, name, value.make())
    return made


def unwrapped(value: Foreign) -> Foreign:
    """A variable or a node as its class, since their interfaces have no value to read."""
    hidden = is_a(value, "Tensorflow.IVariableV1") or is_a(value, "Tensorflow.ITensorOrOperation")
    return value.__implementation__ if hidden and is_interface(value) else value


def is_interface(value: object) -> bool:
    return hasattr(raw(value), "__implementation__")
