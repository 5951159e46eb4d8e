"""How closely each output must agree, and whether it shows anything. Both are read from the reference's values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.cases import Tolerance
from tfparity.cases.arrays import to_array, to_numpy
from tfparity.judge.compare import TOLERANCES, alike
from tfparity.program import Array, Seen
from tfparity.usermodel.supplied import Inputs

RELATIVE = 1e-4
"""Rounding errors add up from layer to layer, so a model gets more room than one op does."""

_NOISE_ROOM = 30
_MOST_FOR_NOISE = 1e-2
# A kernel may flush what is smaller to zero, or has no digits left for it.
_SMALLEST = {"float16": 6e-8, "float64": 2.3e-308, "complex128": 2.3e-308}
_SMALLEST_OTHERWISE = 1.2e-38


def tolerance(expected: Array, inputs: Inputs, asked: float | None, noise: float = 0.0) -> Tolerance | None:
    """An element near zero is the difference of larger ones, so its error goes by the size of its ordinary fellows."""
    if expected.dtype not in TOLERANCES:
        return None
    sizes = _sizes(expected)
    usual = max(RELATIVE, TOLERANCES[expected.dtype].relative)
    relative = max(usual, min(_NOISE_ROOM * noise, _MOST_FOR_NOISE)) if asked is None else asked
    if not sizes.size:
        return Tolerance(relative, _smallest(expected) * bool(relative))
    fed = [_ordinary(each) for array in inputs.values() if array.dtype in TOLERANCES and (each := _sizes(array)).size]
    absolute = relative / 10 * _size(sizes, max([1.0, *fed]))
    # A small probability is the exponential of a large number, whose absolute error becomes its relative one.
    if asked is None and 1e4 * sizes[0] < sizes[-1] <= 1 and to_numpy(expected).real.min() >= 0:
        relative = max(relative, 10 * usual)
    return Tolerance(relative, max(absolute, _smallest(expected) * bool(relative)))


def nudged(inputs: Inputs) -> Inputs:
    """With each float32 and float64 moved to a neighbouring number, as rounding would move it."""

    def nudge(array: Array) -> Array:
        values = to_numpy(array)
        towards = np.random.default_rng(0).choice(np.array([0, 2], values.dtype), values.shape)
        with np.errstate(all="ignore"):
            return to_array(np.where(np.isfinite(values), np.nextafter(values, values * towards), values), array.dtype)

    return {name: nudge(array) if array.dtype in ("float32", "float64") else array for name, array in inputs.items()}


def noise(expected: Array, moved: Seen) -> float:
    """The usual relative change of an element when the inputs are `nudged`, if that is enough to matter.

    A deep network magnifies rounding errors, each by its own factor. A large change is a step, and not that.
    """
    if expected.dtype not in TOLERANCES or not isinstance(moved, Array) or not alike(moved, expected):
        return 0.0
    with np.errstate(all="ignore"):
        changes = np.abs(to_numpy(moved).astype(np.complex128) / to_numpy(expected).astype(np.complex128) - 1).ravel()
    changes = changes[np.isfinite(changes)]
    change = float(np.median(changes)) if changes.size else 0.0
    return change if RELATIVE / _NOISE_ROOM < change < _MOST_FOR_NOISE / 10 else 0.0


def blank(array: Array) -> str:
    """What the array is, if it would be the same under most faults; else empty."""
    if array.dtype == "string":
        return "" if any(array.strings) else "empty"
    values = to_numpy(array)
    if not values.size:
        return "empty"
    if array.dtype not in TOLERANCES:
        return "" if any(array.data) else "all zeros"
    if _sizes(array).size:
        return ""
    kinds = {"NaN": np.isnan(values), "infinite": np.isinf(values), "zeros": np.isfinite(values)}
    return "all " + " or ".join(kind for kind, where in kinds.items() if where.any())


def _smallest(array: Array) -> float:
    return _SMALLEST.get(array.dtype, _SMALLEST_OTHERWISE)


def _sizes(array: Array) -> NDArray[Any]:
    """The magnitudes that are finite and not zero, in order."""
    values = to_numpy(array).ravel()
    sizes = np.abs(values.astype(np.promote_types(values.dtype, np.float32)))
    return np.sort(sizes[np.isfinite(sizes) & (sizes > _smallest(array))])


def _ordinary(sizes: NDArray[Any]) -> float:
    return min(float(sizes[-1]), 10 * float(sizes[(sizes.size - 1) // 2]))


def _size(sizes: NDArray[Any], unit: float) -> float:
    """Leaves out huge elements even where they are the most, as in masked logits: they lie above a gap that chance
    would hardly leave. What lies below may instead be what is left of numbers that cancel, so `unit` is the least."""
    steps = np.diff(np.log10(sizes))
    gaps = np.flatnonzero((steps >= 1) & (steps * np.arange(1, sizes.size) >= 4) & (sizes[1:] > unit))
    return min(_ordinary(sizes), max(unit, _ordinary(sizes[: gaps[0] + 1]))) if gaps.size else _ordinary(sizes)
