"""A case for each op that Python differentiates, made from the op's recipes."""

import functools
from collections.abc import Iterator, Sequence

from tfparity.cases import Case, Context, Scenario, Tolerance, Value, Variant
from tfparity.cases.arrays import to_array
from tfparity.suites.gradients._differences import Measured, measure
from tfparity.suites.gradients._function import Function, pattern
from tfparity.suites.gradients._selection import SURROGATES, differentiated, selected
from tfparity.suites.ops._catalogue import catalogue
from tfparity.suites.ops._dtypes import Typing, typings

# Two bindings may reach one gradient by different formulas, so rounding differs more than for one kernel.
_TOLERANCE = Tolerance(1e-3, 1e-4)


def generate(context: Context) -> Iterator[Case]:
    for name, definition in catalogue(context).items():
        if differentiated(definition):
            yield Case(name, functools.partial(_variants, name), f"The gradient of {name} is wrong", op=name)


def _variants(op: str, context: Context) -> Iterator[Variant]:
    known = catalogue(context)
    typed = [(use, typings(known[op], use.recipe, use.call)) for use in selected(known[op])]
    candidates = [(Function(known, use, found[0]), found[1:]) for use, found in typed if found]
    functions = [(function, others) for function, others in candidates if function.inputs]
    measurements = measure(context, [function for function, _ in functions]) if functions else []
    for (function, others), measured in zip(functions, measurements, strict=True):
        if measured is None:
            continue
        first = function.use.first
        for mode in ["graph", *["eager"] * function.eager, *["fed", "unranked"] * first]:
            yield _variant(function, measured, mode)
        for typing in _wider(function.typing, others) if first else ():
            for mode in ["graph", *["eager"] * function.eager]:
                yield _variant(Function(known, function.use, typing), measured, mode)


def _wider(usual: Typing, others: Sequence[Typing]) -> list[Typing]:
    """Float64 data, and int64 axes and indices."""
    changes = {(usual.main, "float64"), ("int32", "int64"), ("int64", "int32")}
    return [
        t
        for t in others
        if (usual.dtypes[t.changed], t.dtypes[t.changed]) in changes
        and (t.main == "float64") == (t.dtypes[t.changed] == "float64")
    ]


def _variant(function: Function, measured: Measured, mode: str) -> Variant:
    t = Scenario()
    t.tolerance = _TOLERANCE

    def body(*inputs: Value) -> list[Value]:
        outputs = function.outputs(t, inputs)
        return [outputs[index] for index in measured.shapes]

    def gradients(*inputs: Value) -> Value:
        upstream = [
            t.constant(to_array(pattern(shape, index), measured.dtypes[index]))
            for index, shape in measured.shapes.items()
        ]
        return t.gradients(body, inputs, upstream)

    found = t.compute(mode, gradients, *function.inputs)
    for index, slope in enumerate(measured.slopes):
        checked = slope is not None and not function.use.call.op.startswith(SURROGATES)
        seen = t.observe(f"gradient{index}", found[index], compare=not (slope and checked and slope.kinked))
        if slope and checked:
            t.expect(seen, slope.admits, "the slope that finite differences give")
    return t.variant(f"{function.use.name}/{function.typing.name}/{mode}")
