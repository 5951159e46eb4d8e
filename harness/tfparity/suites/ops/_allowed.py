"""The allow list: which ops are called at all, and with which recipes."""

import functools
import importlib
import pkgutil

from tfparity.suites.ops import _recipes
from tfparity.suites.ops._catalogue import Definition
from tfparity.suites.ops._recipe import Recipe, call, recipe, x


@functools.cache
def written() -> dict[str, list[Recipe]]:
    found: dict[str, list[Recipe]] = {}
    for module in pkgutil.iter_modules(_recipes.__path__):
        for entry in importlib.import_module(f"{_recipes.__name__}.{module.name}").RECIPES:
            for op in entry.ops:
                found.setdefault(op, []).append(entry)
    return found


def recipes(definition: Definition) -> list[Recipe]:
    """None for an op that is not called."""
    if definition.removed or not definition.kernels:
        return []
    if definition.name in written():
        return written()[definition.name]
    return [_from_definition(definition)] if _only_computes(definition) else []


def _only_computes(definition: Definition) -> bool:
    """With no state, no text and only numbers of one dtype to work on, an op cannot name a file or an address."""
    attributes = {argument.type_attribute for argument in definition.inputs}
    if definition.stateful or len(attributes) != 1 or "" in attributes or not definition.outputs:
        return False
    allowed = definition.types[attributes.pop()].allowed
    return (
        bool(allowed)
        and "string" not in allowed
        and not any(
            argument.ref or argument.dtype in ("resource", "variant")
            for argument in definition.inputs + definition.outputs
        )
        and all(a.optional and a.kind in ("bool", "float", "int", "type") for a in definition.settable.values())
    )


def _from_definition(definition: Definition) -> Recipe:
    def alike(*shape: int) -> list[object]:
        return [[x(*shape), x(*shape)] if argument.listed else x(*shape) for argument in definition.inputs]

    return recipe(definition.name, call(), [call(*alike(*shape)) for shape in ((), (17,), (0, 3), (2, 1, 3, 2, 2))])
