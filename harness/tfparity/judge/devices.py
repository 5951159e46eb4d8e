"""What can be compared on a device other than the CPU, and how closely."""

import math
import re

import numpy as np
from msgspec import structs

from tfparity.cases.arrays import to_numpy
from tfparity.cases.dataflow import DRAWING
from tfparity.cases.records import BIT_FOR_BIT, Tolerance, Variant
from tfparity.judge.compare import TOLERANCES
from tfparity.judge.tolerances import tolerance_of
from tfparity.program import Array, Fields, Outcome, Program, parts, steps_of

# Each device has its own random streams and its own idea of "approximate".
_OF_THE_DEVICE = re.compile(
    r"Random|Multinomial|Normal(V2)?$|^Stateful(Uniform|Standard)|Sample|^Fractional|^(ApproxTopK|DeviceIndex|Fact)$"
)
_SUMMING = re.compile(
    r"Sum|sum|Mean|AddN|Accumulate|Norm|Softmax|Avg|BiasAddGrad|MatMul|Einsum|LRN|Scatter(Nd)?(Add|Sub)"
)
# These may go through a transform or a factorisation, such as Winograd's, which magnifies the error of each term.
_TRANSFORMING = re.compile(
    r"Conv(2D|3D|$)|FFT|LSTM|GRU|^Matrix(Solve|Inverse|Tri|Square|Log|Det)|Cholesky|^(Lu|Qr|Svd)$|Eig"
)
_ROUNDING_DOWN = {"FloorDiv", "TruncateDiv"}
_MAGNIFICATION = 16
_EPSILON = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-23, "complex64": 2**-23}
"""The usual tolerance of the 64-bit floats already allows for any sum that a case has."""


def on_device(variant: Variant, expected: Outcome, device: str) -> tuple[Variant, Outcome]:
    """The variant and the reference's outcome, as a target on that device is held to them."""
    if device == "cpu" or expected.status != "ran" or expected.failure:
        return variant, expected
    if variant.traits.invalid:
        # GPU kernels skip some checks on purpose, and then give whatever they find.
        return variant, Outcome("unsupported", detail=f"on {device} the core does not check this input", lacks="device")
    if device == "xla" and not DRAWING.isdisjoint(_ops(variant.program)):
        unseeded = Outcome("unsupported", detail="on xla a random op ignores its seed", lacks="determinism")
        return structs.replace(variant, invariants=()), unseeded
    return structs.replace(variant, tolerances=variant.tolerances | _of_sums(variant, expected)), expected


def same_on_every_device(program: Program) -> bool:
    if any(map(_OF_THE_DEVICE.search, _ops(program))) or _casts_out_of_range(program):
        return False
    # A quotient that one device rounds to 16 bits first may fall on the other side of a whole number.
    if _ops(program) & _ROUNDING_DOWN and any(array.dtype.endswith("float16") for array in _floats(program)):
        return False
    # What an output holds that was not asked for is left open.
    given = (part for step in steps_of(program.steps) for part in step.arguments if isinstance(part, Fields))
    return not any(one.fields.get(name) is False for one in given for name in ("compute_v", "compute_uv"))


def _casts_out_of_range(program: Program) -> bool:
    """What a float gives in an integer dtype that cannot hold it is undefined."""
    calls = (step.arguments for step in steps_of(program.steps) if step.verb == "ops.call")
    attributes = (call[2] for call in calls if call[0] == "Cast")
    dtypes = {str(given.fields.get("DstT")) for given in attributes if isinstance(given, Fields)}
    limits = [np.iinfo(dtype) for dtype in dtypes if dtype.startswith(("int", "uint"))]
    floats = (to_numpy(array).real.astype(float) for array in _floats(program))
    return bool(limits) and not all(np.all((x > one.min - 1) & (x < one.max + 1)) for x in floats for one in limits)


def _floats(program: Program) -> list[Array]:
    given = (part for step in steps_of(program.steps) for part in parts(step.arguments))
    return [part for part in given if isinstance(part, Array) and part.dtype in TOLERANCES]


def _ops(program: Program) -> set[str]:
    return {str(step.arguments[0]) for step in steps_of(program.steps) if step.verb == "ops.call"}


def _of_sums(variant: Variant, expected: Outcome) -> dict[str, Tolerance]:
    """Adding n terms in another order moves a sum by about sqrt(n) roundings of a typical term."""
    op = variant.program.subject
    if variant.tolerance == BIT_FOR_BIT or not (_SUMMING.search(op) or _TRANSFORMING.search(op)):
        return {}
    inputs = _floats(variant.program)
    terms = sum(math.prod(array.shape) for array in inputs)
    widened = {}
    for label, seen in expected.seen.items():
        if isinstance(seen, Array) and seen.dtype in _EPSILON and (usual := tolerance_of(variant, label, seen)):
            # The 16-bit floats are transformed as 32-bit ones.
            factor = _MAGNIFICATION if _TRANSFORMING.search(op) and not seen.dtype.endswith("16") else 1
            error = factor * _EPSILON[seen.dtype] * math.sqrt(terms) * max(_typical(inputs), _typical([seen]))
            widened[label] = Tolerance(usual.relative, max(usual.absolute, error))
    return widened


def _typical(arrays: list[Array]) -> float:
    """The median finite magnitude, so that one huge element widens nothing."""
    sizes = np.concatenate([[], *(abs(to_numpy(array)).astype(float).ravel() for array in arrays)])
    finite = sizes[np.isfinite(sizes)]
    return float(np.median(finite)) if finite.size else 0.0
