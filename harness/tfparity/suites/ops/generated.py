"""A case for each op on the allow list, varied by rule."""

import functools
from collections.abc import Iterator

from msgspec import structs

from tfparity.cases import Case, Context, Variant
from tfparity.suites.ops._allowed import recipes
from tfparity.suites.ops._calls import Use, uses
from tfparity.suites.ops._catalogue import Definition, catalogue
from tfparity.suites.ops._dtypes import COMMON, Typing, typings
from tfparity.suites.ops._recipe import Data, Typed
from tfparity.suites.ops._scenario import variant


def generate(context: Context) -> Iterator[Case]:
    for name, definition in catalogue(context).items():
        if recipes(definition):
            yield Case(name, functools.partial(_variants, name), f"{name} differs from Python's", op=name)


def _variants(op: str, context: Context) -> Iterator[Variant]:
    known = catalogue(context)
    for use, typing, mode in plan(known[op]):
        yield variant(known, use, typing, mode)


def plan(definition: Definition) -> Iterator[tuple[Use, Typing, str]]:
    """Eager calls are cheap, so they carry the dtypes; graphs take each call once, and the first in every way."""
    for use in uses(definition, recipes(definition)):
        found = typings(definition, use.recipe, use.call)
        if not found:
            continue
        usual, *others = found
        eager = use.recipe.eager and not any(argument.ref for argument in definition.inputs)
        modes = ["eager", "graph"] if eager else ["graph"]
        if use.first and definition.inputs:
            modes += ["fed", "unranked"]
            if eager and not definition.stateful and isinstance(use.call.inputs[0], Data):
                modes += ["variable", "eager-variable"]
        for mode in modes[:1] if use.role == "crossed" else modes:
            yield use, usual, mode
        for typing in others:
            common = typing.dtypes[typing.changed] in COMMON
            if use.first or (eager and common and use.call.valid):
                yield use, typing, modes[0]
            if use.first and eager and common and typing.changed in definition.settable:
                yield use, typing, "graph"
        # A binding that casts the mistyped index would wait for an element that never comes.
        if use.first and definition.name not in ("StagePeek", "Unbatch", "UnbatchGrad"):
            yield from ((mistyped, usual, modes[0]) for mistyped in _mistyped(definition, use, usual))


def _mistyped(definition: Definition, use: Use, typing: Typing) -> Iterator[Use]:
    """The last input that must have a certain dtype, given in another."""
    attributes = [argument.type_attribute for argument in definition.inputs]
    for index, argument in reversed(list(enumerate(definition.inputs))):
        attribute = definition.types.get(argument.type_attribute)
        bound = attribute is None or attributes.count(attribute.name) > 1
        if argument.listed or argument.ref or argument.dtype in ("resource", "variant"):
            continue
        if bound or (attribute and attribute.allowed and "string" not in attribute.allowed):
            right = argument.dtype or typing.dtypes[argument.type_attribute]
            wrong = "string" if not bound else "float64" if right == "float32" else "float32"
            inputs = (*use.call.inputs[:index], Typed(1, wrong), *use.call.inputs[index + 1 :])
            call = structs.replace(use.call, inputs=inputs, valid=False)
            yield Use(
                f"invalid:{use.name},{argument.name}-as-{wrong}", use.recipe, call, "other", frozenset({"mistyped"})
            )
            return
