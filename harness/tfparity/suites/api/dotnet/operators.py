"""The operators and indexers of tensors and variables."""

from collections.abc import Iterator
from typing import Any

from numpy import s_

from tfparity.cases import Case, Context, Scenario, case
from tfparity.suites.api._calls import Entry, Variable, describe, emit, method, operator
from tfparity.suites.api.dotnet._inputs import (
    COLUMN,
    CUBE,
    DIVISORS,
    DOUBLES,
    INTEGERS,
    LONGS,
    MISFIT,
    OTHER,
    VECTOR,
    constant,
    literal,
    tensor,
)
from tfparity.suites.api.dotnet._mirror import RANKED, STATIC, THIN, mirror, on, refused

ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "modulo"}
ORDER = {"<": "less", ">": "greater", "<=": "less-equal", ">=": "greater-equal"}
SLICES = (
    s_[1:,],
    s_[:1,],
    s_[-1:,],
    s_[:-1,],
    s_[::-1,],
    s_[:, 1],
    s_[:, ::2],
    s_[1, -1, 2],
    s_[:, -2:, 1:-1],
    s_[:, :, 3:0:-2],
    s_[..., 1],
    s_[0, ..., ::-1],
    s_[:, None, 1],
    s_[..., None],
    s_[:, 2:1],
)


def generate(context: Context) -> Iterator[Case]:
    yield from _operators()
    yield from _indexers()


def _operators() -> Iterator[Case]:
    tensors = [on(CUBE, COLUMN), on(INTEGERS, DIVISORS), refused(CUBE, MISFIT)]
    double, long = literal(0.1, "float64"), literal(3, "int64")
    numbers = [on(CUBE, 0.75), on(0.75, CUBE + 3), on(DOUBLES, double), on(double, DOUBLES + 3)]
    other_types = [on(CUBE, 2), on(2, CUBE + 3), on(CUBE, double)]
    whole = [on(INTEGERS, 3), on(-7, DIVISORS), on(LONGS, long)]
    for symbol, name in (ARITHMETIC | ORDER).items():
        uses = [*tensors, *numbers, *([] if symbol == "/" else whole)]
        if symbol in ORDER:
            uses += [use.through("comparison-with-number") for use in (*other_types, on(LONGS, 3))]
        else:
            uses += [*other_types, on(0.5, DOUBLES + 3).through("number-on-the-left")]
        yield mirror(operator(symbol), *uses, name=f"Tensor.{name}", modes=THIN)
    yield mirror(
        operator("/"),
        *whole,
        python=operator("//"),
        differs="between an integer tensor and a number it floors, as `tf.div` does",
        name="Tensor.divide-integers",
        modes=THIN,
    )
    yield mirror(operator("-"), on(CUBE), on(INTEGERS), name="Tensor.negate", modes=THIN)
    held = Variable(CUBE)
    for symbol in "+-*":
        uses = [on(held, CUBE + 3 if symbol == "*" else 0.75), on(held, Variable(COLUMN))]
        yield mirror(operator(symbol), *uses, name=f"ResourceVariable.{ARITHMETIC[symbol]}", modes=STATIC)
    for symbol in "<>":
        yield mirror(operator(symbol), on(held, COLUMN), name=f"ResourceVariable.{ORDER[symbol]}", modes=STATIC)


def _indexers() -> Iterator[Case]:
    by_slices, by_text = Entry("slices", "api.index"), Entry("text", "api.index")
    yield mirror(by_slices, *(on(CUBE, *items) for items in SLICES), refused(CUBE, s_[:], 3), name="Tensor.slices")
    yield mirror(by_text, *(on(CUBE, *items) for items in SLICES), name="Tensor.slice-notation", modes=THIN)
    by_values = Entry("values", "api.index")
    yield mirror(by_values, on(CUBE, 1), on(CUBE, -1), on(CUBE, tensor(1)), refused(CUBE, 2), name="Tensor.index")
    yield mirror(
        Entry("bounds", "api.index"),
        on(VECTOR, tensor(1), tensor(3)),
        python=lambda x, start, stop: by_slices(x, slice(start, stop)),
        name="Tensor.range",
        cause="tensor-range-indexer",
        modes=THIN,
    )
    yield mirror(
        by_slices, *(on(Variable(CUBE), *items) for items in SLICES[4:8]), name="ResourceVariable.slices", modes=RANKED
    )


@case(
    "ResourceVariable.assign-slice",
    vary={"items": {describe(items): items for items in SLICES[:12]}},
    title="An assignment to a slice of a variable lands in the wrong place",
    bindings=("dotnet",),
    handwritten=True,
)
def a_slice_of_a_variable_can_be_assigned_to(t: Scenario, items: tuple[Any, ...]) -> None:
    variable = t.variable(CUBE)
    emit(t, method("assign")(Entry("slices", "api.index")(variable, *items), constant(OTHER[items])))
    t.observe("variable", t.read(variable))
