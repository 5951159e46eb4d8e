"""One variant of an op: a call, a typing and a mode."""

import functools
from collections.abc import Callable
from typing import Any

from tfparity.cases import Scenario, Value
from tfparity.program import Array
from tfparity.suites.ops._builder import Builder, Leaf
from tfparity.suites.ops._calls import Use
from tfparity.suites.ops._catalogue import Catalogue
from tfparity.suites.ops._dtypes import Typing
from tfparity.suites.ops._recipe import Recipe

EAGER_MODES = ("eager", "eager-variable")


def leaves(t: Scenario, mode: str, feeds: dict[Value, Array]) -> Leaf:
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


def scenario(catalogue: Catalogue, use: Use, typing: Typing, mode: str) -> Scenario:
    t = Scenario()
    t.tolerance = use.recipe.tolerance
    feeds: dict[Value, Array] = {}
    builder = Builder(t, catalogue, typing, leaves(t, mode, feeds), mode in EAGER_MODES)
    recipe = use.recipe
    has_outputs = bool(catalogue[use.call.op].outputs)

    def result() -> Any:
        outputs = builder.subject(use.call)
        return outputs if recipe.reads is None else [builder.operand(node) for node in recipe.reads]

    def state() -> list[Value]:
        return [*(builder.operand(node) for node in recipe.after), *(read() for read in builder.variables)]

    if mode == "eager-variable":
        t.bindings = ("python", "dotnet")  # Java has no eager variable, only its handle.
    if mode in EAGER_MODES:
        for call in recipe.before:
            builder.outputs(call)
        outputs = result()
        if has_outputs:
            _observe(t, recipe, "output", outputs)
        if later := state():
            t.observe("state", later)
        return t

    with t.graph() as graph:
        preparations = [builder.target(call) for call in recipe.before]
        outputs = result()
        later = state()
    session = graph.session()
    if builder.initializers:
        session.run(targets=builder.initializers)
    for preparation in preparations:
        session.run((), feeds, [preparation])
    for run in range(recipe.runs):
        if has_outputs:
            _observe(t, recipe, f"run{run + 1}" if run else "output", session.run(outputs, feeds))
        else:
            session.run((), feeds, [outputs])
    if later:
        t.observe("state", session.run(later, feeds))
    return t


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
