"""One variant of an op: a call, a typing and a mode."""

import functools
from collections.abc import Callable
from typing import Any

from msgspec import structs

from tfparity.bindings.record import Ability
from tfparity.cases import Scenario, Value, Variant
from tfparity.cases.records import Traits
from tfparity.program import Array
from tfparity.suites.needs import having
from tfparity.suites.ops._builder import Builder, Leaf
from tfparity.suites.ops._calls import Use
from tfparity.suites.ops._catalogue import Catalogue
from tfparity.suites.ops._dtypes import Typing
from tfparity.suites.ops._features import features, lists_several_strings
from tfparity.suites.ops._recipe import OUT, Recipe
from tfparity.suites.ops._tolerances import tolerance

EAGER_MODES = ("eager", "eager-variable")


def _leaves(t: Scenario, mode: str, feeds: dict[Value, Array]) -> Leaf:
    """Constants; or placeholders of unknown dimensions (`fed`) or rank (`unranked`), whose values go into `feeds`; or
    constants, but with a variable in place of the first generated input."""
    variables: list[Value] = []

    def leaf(array: Array, generated: bool) -> Value:
        if mode in ("fed", "unranked"):
            placeholder = t.placeholder(array.dtype, [-1] * len(array.shape) if mode == "fed" else None)
            feeds[placeholder] = array
            return placeholder
        if mode.endswith("variable") and generated and not variables:
            variables.append(t.variable(array, "resource" if mode in EAGER_MODES else "ref"))
            return variables[0]
        return t.step("tensors.constant", array)

    return leaf


def variant(catalogue: Catalogue, use: Use, typing: Typing, mode: str) -> Variant:
    t = Scenario()
    t.subject = op = use.call.op
    t.tolerance = use.recipe.tolerance or tolerance(op, typing.main)
    feeds: dict[Value, Array] = {}
    eager = mode in EAGER_MODES
    builder = Builder(t, catalogue, typing, _leaves(t, mode, feeds), eager)
    if eager:
        _eagerly(t, builder, use, bool(catalogue[op].outputs))
    else:
        _in_a_graph(t, builder, use, bool(catalogue[op].outputs), feeds)
    made = [(catalogue[call.op], call) for call in builder.calls]
    found = use.features.union(*(features(*entry) for entry in made))
    if eager and "empty-list" in found:
        t.undefined, t.fresh = ("java",), True  # The core reads the first element of the list all the same.
    elif eager and not use.call.valid and use.recipe.undefined_if_invalid:
        t.undefined, t.fresh = use.recipe.undefined_if_invalid, True
    elif eager:
        t.undefined = use.recipe.undefined
    needs: list[Ability] = ["eager-variables"] if mode == "eager-variable" else []
    if eager and any(lists_several_strings(*entry) for entry in made):
        needs.append("eager-string-lists")
    if any("func" in attribute.kind for attribute in catalogue[op].attributes):
        needs.append("function-attributes")
    if needs:
        t.bindings = having(*needs)
    traits = Traits(typing.asked, tuple(call.op for call in builder.calls), found, invalid=not use.call.valid)
    return structs.replace(t.variant(f"{use.name}/{typing.name}/{mode}"), traits=traits)


def _eagerly(t: Scenario, builder: Builder, use: Use, has_outputs: bool) -> None:
    for call in use.recipe.before:
        builder.outputs(call)
    outputs = builder.result(use)
    if has_outputs:
        _observe(t, use.recipe, "output", outputs)
    if state := _state(builder, use.recipe):
        t.observe("state", state)


def _in_a_graph(t: Scenario, builder: Builder, use: Use, has_outputs: bool, feeds: dict[Value, Array]) -> None:
    with t.graph() as graph:
        outputs = builder.result(use)
        preparations = [builder.target(call) for call in use.recipe.before]
        state = _state(builder, use.recipe)
    if use.recipe.fed:
        feeds[builder.operand(OUT)] = builder.array(use.recipe.fed, None)
    session = graph.session()
    if builder.initializers:
        session.run(targets=builder.initializers)
    for preparation in preparations:
        session.run((), feeds, [preparation])
    for run in range(use.recipe.runs):
        if has_outputs:
            _observe(t, use.recipe, f"run{run + 1}" if run else "output", session.run(outputs, feeds))
        else:
            session.run((), feeds, [outputs])
    if state:
        t.observe("state", session.run(state, feeds))


def _state(builder: Builder, recipe: Recipe) -> list[Value]:
    return [*(builder.operand(node) for node in recipe.after), *(read() for read in builder.variables)]


def _observe(t: Scenario, recipe: Recipe, label: str, outputs: Any) -> None:
    if recipe.defining is None:
        t.observe(label, outputs)
        return
    parts = [t.observe(f"{label}{i}", outputs[i], compare=False) for i in range(len(recipe.reads or ()))]
    t.derive("property", functools.partial(_unless_missing, recipe.defining), *parts)
    t.derive("forms", functools.partial(_unless_missing, _forms), *parts)


def _unless_missing(compute: Callable[..., Any], *parts: Any) -> Any:
    return compute(*parts) if all(hasattr(part, "dtype") for part in parts) else None


def _forms(*parts: Any) -> str:
    return ", ".join(f"{part.dtype}{list(part.shape)}" for part in parts)
