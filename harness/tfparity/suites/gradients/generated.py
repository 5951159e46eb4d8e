"""A case for each op that Python differentiates, made from the op's recipes."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import structs

from tfparity.bindings import BINDINGS, WITNESS
from tfparity.cases import Case, Context, Scenario, Tolerance, Variant
from tfparity.cases.arrays import to_numpy
from tfparity.cases.records import Feature, Traits
from tfparity.program import Array
from tfparity.suites.gradients._differences import Slope
from tfparity.suites.gradients._function import Function
from tfparity.suites.gradients._selection import FIRST_OUTPUT_ONLY, selected, usable
from tfparity.suites.gradients._survey import Survey, survey
from tfparity.suites.ops._catalogue import Catalogue, catalogue
from tfparity.suites.ops._dtypes import Typing, typings

# Two bindings may reach one gradient by different formulas, so rounding differs more than for one kernel.
TOLERANCE = Tolerance(1e-3, 1e-4)
_COARSE = Tolerance(2e-2, 1e-2)
_REDUCTIONS = ("Sum", "Mean", "Prod", "Max", "Min")
_OTHER_WIDTHS = {("float32", "float64"), ("int32", "int64"), ("int64", "int32")}


def generate(context: Context) -> Iterator[Case]:
    for name, definition in catalogue(context).items():
        if usable(definition):
            yield Case(name, functools.partial(_variants, name), f"The gradient of {name} is wrong", op=name)


def _variants(op: str, context: Context) -> Iterator[Variant]:
    for entry in survey(context, list(_functions(catalogue(context), op))):
        function = entry.function
        if not entry.gradients:
            yield _by_slope_alone(entry, "graph")
            continue
        modes = ["graph", "eager"] if function.use.recipe.eager else ["graph"]
        # Where the slope is the judge, a failure that Python shares would be held against the target.
        if function.use.first and not function.typing.changed and all(entry.settled):
            modes += ["fed", "unranked"]
        for mode in modes:
            yield _variant(entry, mode)


def _functions(known: Catalogue, op: str) -> Iterator[tuple[Function, bool]]:
    definition = known[op]
    first_only = op.startswith(FIRST_OUTPUT_ONLY)
    for use in selected(definition):
        found = typings(definition, use.recipe, use.call)
        if not found or not Function(known, use, found[0]).inputs():
            continue
        for typing in [t for t in found if t is found[0] or (use.first and _only_wider(found[0], t))]:
            yield Function(known, use, typing), first_only
        if use.first and definition.outputs[0].listed:
            # The outputs that nothing depends on reach the gradient function as missing.
            yield Function(known, structs.replace(use, name=f"{use.name},first-output", role="other"), found[0]), True


def _only_wider(usual: Typing, typing: Typing) -> bool:
    change = usual.dtypes[typing.changed], typing.dtypes[typing.changed]
    return change in _OTHER_WIDTHS and typing.main in (usual.main, "float64")


def _variant(entry: Survey, mode: str) -> Variant:
    t = Scenario()
    t.subject = entry.function.use.call.op
    t.tolerance = _COARSE if any(array.dtype.endswith("16") for array in entry.outputs.values()) else TOLERANCE
    with t.within("flow.if_able", "python"):
        found = entry.function.gradients(t, mode, entry.outputs)
        for index, (pythons, slope, settled) in enumerate(
            zip(entry.gradients, entry.slopes, entry.settled, strict=True)
        ):
            seen = t.observe(f"gradient{index}", found[index], compare=settled)
            if not settled:
                either = functools.partial(_either, pythons, slope, t.tolerance)
                t.expect(seen, either, "Python's gradient, or one that finite differences allow")
    return _named(t, entry, mode)


def _by_slope_alone(entry: Survey, mode: str) -> Variant:
    """Python has no gradient for this call, so a binding need have none. One that it gives must be right."""
    t = Scenario()
    t.subject = entry.function.use.call.op
    with contextlib.ExitStack() as stack:
        for binding in (*BINDINGS, WITNESS):
            stack.enter_context(t.within("flow.if_able", binding))
        found = entry.function.gradients(t, mode, entry.outputs)
        for index, slope in enumerate(entry.slopes):
            seen = t.observe(f"gradient{index}", found[index], compare=False)
            t.expect(seen, functools.partial(_none_or_right, slope), "a gradient that finite differences allow")
    return _named(t, entry, mode)


def _none_or_right(slope: Slope, gradient: Any) -> bool:
    return getattr(gradient, "shape", None) == slope.direction.shape and (not gradient.any() or slope.admits(gradient))


def _named(t: Scenario, entry: Survey, mode: str) -> Variant:
    use, typing = entry.function.use, entry.function.typing
    wide_axis = use.call.op in _REDUCTIONS and typing.dtypes["Tidx"] == "int64"
    traits = Traits(typing.asked, features=frozenset[Feature](["int64-axis"] if wide_axis else []))
    return structs.replace(t.variant(f"{use.name}/{typing.name}/{mode}"), traits=traits)


def _either(pythons: Array, slope: Slope, tolerance: Tolerance, gradient: Any) -> bool:
    expected = to_numpy(pythons)
    if (getattr(gradient, "dtype", None), getattr(gradient, "shape", None)) != (expected.dtype, expected.shape):
        return False
    return slope.admits(gradient) or bool(np.allclose(gradient, expected, tolerance.relative, tolerance.absolute, True))
