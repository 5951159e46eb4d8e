"""Gradients of decompositions, through a function that does not depend on the signs of their vectors."""

from collections.abc import Iterator

from tfparity.cases import Case, Context, Scenario, Value, case
from tfparity.suites.gradients._function import pattern
from tfparity.suites.gradients.generated import TOLERANCE

MATRIX = [[4.0, 1.0, -0.5], [1.0, 2.5, 0.25], [-0.5, 0.25, 1.0]]
# The position of each op's matrices among its outputs.
_FACTORS = {"Qr": (0, 1), "Svd": (1, 2), "SelfAdjointEigV2": (1,)}


def generate(context: Context) -> Iterator[Case]:
    yield from map(_squared, _FACTORS)


def _squared(op: str) -> Case:
    @case(f"factors-{op}", op=op, vary={"mode": ("graph", "eager")}, title=f"The gradient of {op} is wrong")
    def differentiated(t: Scenario, mode: str) -> None:
        def squares(x: Value) -> list[Value]:
            outputs = t.outputs(op, x)
            return [t.op("Square", outputs[index]) for index in _FACTORS[op]]

        def gradient(x: Value) -> Value:
            return t.gradients(squares, [x], [t.constant(pattern((3, 3), n), "float32") for n in _FACTORS[op]])

        t.tolerance = TOLERANCE
        t.observe("gradient", t.compute(mode, gradient, MATRIX))

    return differentiated
