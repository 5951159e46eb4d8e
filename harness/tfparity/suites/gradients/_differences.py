"""Finite differences, which break the tie between two gradients."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfparity.cases.arrays import to_array, to_numpy
from tfparity.program import Array
from tfparity.suites.gradients._function import pattern

STEP = 1 / 512
_RELATIVE, _ABSOLUTE = 0.02, 0.002
_DIRECTION_SEED = 100


class Slope(Struct, frozen=True):
    """How fast the weighted outputs change as one input moves along one direction. Each output may be taken from
    either side of the input, so at a kink every valid gradient falls between `least` and `most`."""

    direction: NDArray[np.float64]
    least: float
    most: float
    slack: float

    @property
    def kinked(self) -> bool:
        return self.most - self.least > 2 * self.slack

    def admits(self, gradient: NDArray[Any]) -> bool:
        along = float((gradient.astype(np.float64) * self.direction).sum())
        return self.least - self.slack <= along <= self.most + self.slack


def moved(array: Array, sign: int) -> Array:
    return to_array(to_numpy(array) + sign * STEP * pattern(array.shape, _DIRECTION_SEED), array.dtype)


def slope(array: Array, outputs: Sequence[dict[int, Array]]) -> Slope | None:
    """From the outputs below, at and above the input. None where they are not finite or change their shape."""
    if len({tuple(a.shape for a in side.values()) for side in outputs}) > 1:
        return None
    below, middle, above = (
        np.concatenate([np.ravel(to_numpy(a) * pattern(a.shape, index)) for index, a in side.items()])
        for side in outputs
    )
    if not np.isfinite([below, middle, above]).all():
        return None
    sides = np.array([middle - below, above - middle]) / STEP
    rounding = 4 * np.finfo(np.float32).eps * np.linalg.norm(middle) / STEP
    slack = float(_RELATIVE * np.linalg.norm(np.abs(sides).min(0)) + _ABSOLUTE + rounding)
    return Slope(pattern(array.shape, _DIRECTION_SEED), float(sides.min(0).sum()), float(sides.max(0).sum()), slack)
