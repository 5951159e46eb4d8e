"""Finite differences of an op on the reference, which break the tie between two gradients."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfparity.cases import Context, Scenario, Value
from tfparity.cases.arrays import to_array, to_numpy
from tfparity.program import Array, Seen
from tfparity.suites.gradients._function import Function, pattern

STEP = 1 / 512
_RELATIVE, _ABSOLUTE = 0.02, 0.004


class Slope(Struct, frozen=True):
    """How the weighted sum of the outputs changes along a direction, just below and just above the input."""

    direction: NDArray[np.float64]
    below: float
    above: float
    noise: float

    def admits(self, gradient: Any) -> bool:
        """At a kink the two sides differ, and whatever lies between them is a valid gradient."""
        if getattr(gradient, "shape", None) != self.direction.shape:
            return False
        terms = gradient.astype(np.float64) * self.direction
        slack = _RELATIVE * float(np.abs(terms).sum()) + _ABSOLUTE + self.noise
        return bool(min(self.below, self.above) - slack <= terms.sum() <= max(self.below, self.above) + slack)

    @property
    def kinked(self) -> bool:
        return abs(self.above - self.below) > 5 * (_RELATIVE * max(abs(self.above), abs(self.below)) + _ABSOLUTE)


class Measured(Struct, frozen=True):
    shapes: dict[int, tuple[int, ...]]
    """Of the floating outputs, by position."""
    dtypes: dict[int, str]
    slopes: list[Slope | None]
    """For each input; None where the outputs are not finite."""


def measure(context: Context, functions: Sequence[Function]) -> list[Measured | None]:
    """None for a function that fails or has no floating output. One program serves them all."""
    t = Scenario()
    for number, function in enumerate(functions):
        with t.attempt(f"{number}ran"):
            for name, arrays in _points(function).items():
                t.observe(f"{number}{name}", _evaluated(t, function, arrays))
    seen = context.ask(t.program()).seen
    return [
        _measured(function, str(n), seen) if seen.get(f"{n}ran") == "ok" else None
        for n, function in enumerate(functions)
    ]


def _evaluated(t: Scenario, function: Function, arrays: list[Array]) -> Value:
    return t.compute("eager" if function.eager else "graph", lambda *inputs: function.outputs(t, inputs), *arrays)


def _direction(index: int, array: Array) -> NDArray[np.float64]:
    return pattern(array.shape, 100 + index)


def _points(function: Function) -> dict[str, list[Array]]:
    points = {"": function.inputs}
    for index, array in enumerate(function.inputs):
        for side, sign in (("below", -1), ("above", 1)):
            moved = to_array(to_numpy(array) + sign * STEP * _direction(index, array), array.dtype)
            points[f"{side}{index}"] = [*function.inputs[:index], moved, *function.inputs[index + 1 :]]
    return points


def _measured(function: Function, label: str, seen: dict[str, Seen]) -> Measured | None:
    def floating(point: str) -> dict[int, Array]:
        count = seen[f"{label}{point}.count"]
        outputs = [seen[f"{label}{point}[{index}]"] for index in range(count if isinstance(count, int) else 0)]
        return {i: a for i, a in enumerate(outputs) if isinstance(a, Array) and "float" in a.dtype}

    def terms(outputs: dict[int, Array]) -> NDArray[np.float64]:
        return np.concatenate([np.ravel(to_numpy(a) * pattern(a.shape, index)) for index, a in outputs.items()])

    outputs = floating("")
    if not outputs:
        return None
    middle = terms(outputs)
    # What rounding the outputs to float32 can add to a difference.
    noise = 4 * float(np.finfo(np.float32).eps * np.linalg.norm(middle)) / STEP
    slopes: list[Slope | None] = []
    for index, array in enumerate(function.inputs):
        below, above = (terms(floating(f"{side}{index}")).sum() for side in ("below", "above"))
        sides = float(middle.sum() - below) / STEP, float(above - middle.sum()) / STEP
        slopes.append(Slope(_direction(index, array), *sides, noise) if np.isfinite(sides).all() else None)
    return Measured({i: a.shape for i, a in outputs.items()}, {i: a.dtype for i, a in outputs.items()}, slopes)
