"""Spells out a recipe for one op: its own calls, and those that follow from the op's definition by rule."""

import itertools
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from tfparity.cases.records import Feature
from tfparity.suites.ops._catalogue import Definition
from tfparity.suites.ops._recipe import LEFT_OUT, Call, Change, Data, Output, Recipe, Typed, Variable, x

_NAME_LIMIT = 48
# Options that never change a result.
_HINTS = {"use_locking", "use_cudnn_on_gpu", "grad_a", "grad_b", "grad_x", "grad_y", "a_is_sparse", "b_is_sparse"}


class Use(Struct, frozen=True):
    """One call of an op, under a name that stays the same when other calls are added."""

    name: str
    recipe: Recipe
    call: Call
    role: Literal["first", "other", "crossed"]
    """The first call of a recipe is varied the most, and a call crossed with an option the least."""
    features: frozenset[Feature] = frozenset()
    """Those that the call itself does not show."""

    @property
    def first(self) -> bool:
        return self.role == "first"


def uses(definition: Definition, recipes: Sequence[Recipe]) -> list[Use]:
    found: dict[str, Use] = {}
    for recipe in recipes:
        first = _fitted(definition, recipe.first)
        name = _described(first) if found else "plain"
        for use in _spelled_out(definition, Use(name, recipe, first, "first"), f"{name}," if found else ""):
            found.setdefault(use.name, use)
    return list(found.values())


def _spelled_out(definition: Definition, first: Use, prefix: str) -> Iterator[Use]:
    def use_of(other: Call | Change) -> Use | None:
        call = _fitted(definition, other) if isinstance(other, Call) else _changed(definition, first.call, other)
        if call is None:
            return None
        name = _described(call) if isinstance(other, Call) else prefix + _named(other.values)
        return Use(name if call.valid else f"invalid:{name}", first.recipe, call, "other")

    written = [use for use in map(use_of, first.recipe.others) if use]
    options = list(_options(definition, first.recipe, first.call))
    yield first
    yield from written
    yield from filter(None, map(use_of, options))
    # Faults hide where two departures meet, such as a negative axis and `keep_dims`.
    crossing = [o for o in options if o.valid and len(o.values) == 1 and not o.values.keys() & _HINTS]
    for use, option in itertools.product(written, crossing):
        (name,) = option.values
        if use.call.valid and use.call.attributes.get(name) == first.call.attributes.get(name):
            call = Call(use.call.op, use.call.inputs, use.call.attributes | option.values)
            yield Use(f"{use.name},{_named(option.values)}", first.recipe, call, "crossed")


def _fitted(definition: Definition, call: Call) -> Call:
    """Inputs that the recipe leaves out are generated."""
    missing = [[x(2, 3), x(2, 3)] if argument.listed else x(2, 3) for argument in definition.inputs[len(call.inputs) :]]
    attributes = {name: value for name, value in call.attributes.items() if name in definition.settable}
    return Call(definition.name, (*call.inputs[: len(definition.inputs)], *missing), attributes, call.valid)


def _changed(definition: Definition, first: Call, change: Change) -> Call | None:
    names = [argument.name for argument in definition.inputs]
    if not all(name in names or name in definition.settable for name in change.values):
        return None
    inputs = tuple(change.values.get(name, value) for name, value in zip(names, first.inputs, strict=True))
    attributes = first.attributes | {name: value for name, value in change.values.items() if name not in names}
    return Call(first.op, inputs, {k: v for k, v in attributes.items() if v != LEFT_OUT}, change.valid)


def _options(definition: Definition, recipe: Recipe, first: Call) -> Iterator[Change]:
    """Each flag turned over, alone and all together; each word of an enumeration, and one that is not in it."""
    flags = {}
    for name, attribute in definition.settable.items():
        usual = first.attributes.get(name, attribute.default)
        if name in recipe.keep:
            continue
        if attribute.kind == "bool":
            flags[name] = not usual
            yield Change({name: not usual})
        elif attribute.kind == "string" and attribute.allowed:
            # Another layout needs other inputs, which only the recipe can give.
            if name != "data_format":
                yield from (Change({name: word}) for word in attribute.allowed if word not in (usual, "EXPLICIT"))
            yield Change({name: "nonsense"}, valid=False)
    if len(flags) > 1:
        yield Change(flags)


def _described(call: Call) -> str:
    return _shortened(",".join([*map(_text, call.inputs), *(f"{k}={_text(v)}" for k, v in call.attributes.items())]))


def _named(values: dict[str, Any]) -> str:
    return _shortened(",".join(f"{name}={_text(value)}" for name, value in values.items()))


def _shortened(text: str) -> str:
    safe = re.sub(r"[^\w.,=()+-]", "_", text, flags=re.ASCII)
    return (
        text if safe == text and len(text) <= _NAME_LIMIT else f"{safe[:_NAME_LIMIT]}+{zlib.crc32(text.encode()):08x}"
    )


def _text(value: Any) -> str:
    if isinstance(value, Data):
        shape = "x".join(map(str, value.shape)) or "scalar"
        return shape if value.pattern == "spread" else f"{value.pattern}{shape}"
    if isinstance(value, list | tuple):
        return f"({','.join(map(_text, value))})"
    if isinstance(value, Typed):
        return value.dtype + _text(value.shape or value.content)
    if isinstance(value, Variable):
        return _text(value.initial)
    if isinstance(value, Call):
        return f"{value.op}({_described(value)})"
    return _text(value.call) if isinstance(value, Output) else str(value)
