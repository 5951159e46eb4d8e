"""Whether two observations agree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.cases.arrays import numpy_dtype, to_numpy
from tfparity.cases.records import BIT_FOR_BIT, Tolerance
from tfparity.program import Array, Failure, Seen

# A few units in the last place, as between two correct kernels that sum in another order.
TOLERANCES = {
    "float16": Tolerance(4e-3, 1e-3),
    "bfloat16": Tolerance(3.2e-2, 8e-3),
    "float32": Tolerance(2e-5, 2e-6),
    "complex64": Tolerance(2e-5, 2e-6),
    "float64": Tolerance(1e-10, 1e-12),
    "complex128": Tolerance(1e-10, 1e-12),
}
_CHUNK = 1 << 20


def agree(actual: Seen, expected: Seen, tolerance: Tolerance | None) -> bool:
    if isinstance(actual, Array) and isinstance(expected, Array):
        if actual == expected:
            return True
        return alike(actual, expected) and not differing(actual, expected, tolerance).any()
    if isinstance(actual, Failure) and isinstance(expected, Failure):
        # Which deliberate error a binding raises is its own affair; failing by accident is not.
        return actual.kind != "broke" or expected.kind == "broke"
    if isinstance(actual, float) and isinstance(expected, float):
        return bool(close(np.array(actual), np.array(expected), tolerance or TOLERANCES["float32"]))
    return type(actual) is type(expected) and actual == expected


def alike(one: Array, other: Array) -> bool:
    return (one.dtype, one.shape, len(one.data)) == (other.dtype, other.shape, len(other.data))


def differing(actual: Array, expected: Array, tolerance: Tolerance | None) -> NDArray[np.bool_]:
    """A flat mask of the elements that disagree, for two arrays that are `alike`."""
    if actual.dtype == "string":
        return np.array([a != b for a, b in zip(actual.strings, expected.strings, strict=True)], bool)
    if tolerance == BIT_FOR_BIT or actual.dtype not in TOLERANCES:
        bits = f"V{numpy_dtype(actual.dtype).itemsize}"
        return np.asarray(np.frombuffer(actual.data, bits) != np.frombuffer(expected.data, bits))
    ours, theirs = to_numpy(actual).ravel(), to_numpy(expected).ravel()
    mask = np.empty(ours.size, bool)
    for start in range(0, ours.size, _CHUNK):
        part = slice(start, start + _CHUNK)
        mask[part] = ~close(ours[part], theirs[part], tolerance or TOLERANCES[actual.dtype])
    return mask


def close(actual: NDArray[Any], expected: NDArray[Any], tolerance: Tolerance) -> NDArray[np.bool_]:
    """In arithmetic every NaN equals every NaN, an infinity only itself, and the two zeros each other."""
    wide = np.complex128 if actual.dtype.kind == "c" else np.float64
    with np.errstate(all="ignore"):
        actual, expected = actual.astype(wide), expected.astype(wide)
        near = np.isfinite(expected) & (
            abs(actual - expected) <= tolerance.absolute + tolerance.relative * abs(expected)
        )
    return np.asarray(near | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))
