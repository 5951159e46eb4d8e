"""Settles how one signature is tried: its inputs, and how closely its outputs must agree."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from tfparity.cases import Tolerance, Variant
from tfparity.cases.arrays import to_numpy
from tfparity.cases.models import Signature
from tfparity.errors import UsageError
from tfparity.execution.lane import Lane
from tfparity.judge.compare import TOLERANCES
from tfparity.program import Array, Outcome
from tfparity.usermodel.invented import STYLES, batched, invent
from tfparity.usermodel.programs import Copies, trouble
from tfparity.usermodel.request import Request
from tfparity.usermodel.supplied import Inputs

GIVEN = "inputs"
"""The name of the variant that runs the user's own."""
RELATIVE = 1e-4
"""Rounding errors add up from layer to layer, so a model gets more room than one op does."""
_SMALLEST_SCALE = 1e-30
"""Leaves float32 its full precision for an output that is scaled down to this."""
_LARGEST_UNIT = 1e300


class Sample(Struct, frozen=True):
    """What the reference returns for one set of inputs."""

    dtypes: tuple[str, ...]
    scales: dict[str, float]
    """Of each float output that is not all zeros."""
    all_nan: bool
    refusal: str


class Plan(Struct, frozen=True):
    signature: Signature
    inputs: dict[str, Inputs]
    """By the variant's name, the smallest first."""
    samples: dict[str, Sample]
    """By the same names."""

    @property
    def refused(self) -> bool:
        """Whether the reference fails on the first inputs."""
        return bool(next(iter(self.samples.values())).refusal)


def _choices(signature: Signature, request: Request, words: Sequence[str], style: int) -> dict[str, Inputs]:
    if not batched(signature):
        return {"made-up": invent(signature, 1, STYLES[style], words)}
    return {f"batch-{batch}": invent(signature, batch, STYLES[style], words) for batch in sorted(set(request.batches))}


def plan(
    signature: Signature, request: Request, words: Sequence[str], given: Inputs | None, lanes: Sequence[Lane]
) -> Plan:
    """Tries each style of made-up input until the reference, whose lane is the first, takes one."""
    copies, tried = Copies(request.model, request.against), list[Plan]()
    for style in range(len(STYLES) if given is None else 1):
        try:
            inputs = _choices(signature, request, words, style) if given is None else {GIVEN: given}
        except UsageError:  # This style's are too large; the first style's were checked before the run began.
            continue
        if any(inputs == earlier.inputs for earlier in tried):
            continue
        samples = {name: sample_of(_called(copies, signature, each, lanes)) for name, each in inputs.items()}
        tried.append(Plan(signature, inputs, samples))
        if not tried[-1].refused:
            return tried[-1]
    return tried[0]


def _called(copies: Copies, signature: Signature, inputs: Inputs, lanes: Sequence[Lane]) -> Outcome:
    """The reference's outcome. Every side gets the same calls, or a model with state would drift apart."""
    program = copies.calling(signature, inputs).program()
    reference, *_ = [lane.submit([program]) for lane in lanes]
    return reference.result()[0]


def sample_of(outcome: Outcome) -> Sample:
    arrays = {name: seen for name, seen in outcome.seen.items() if isinstance(seen, Array)}
    scales = {name: max(size, _SMALLEST_SCALE) for name, array in arrays.items() if (size := scale(array))}
    all_nan = all(array.dtype in TOLERANCES and np.isnan(to_numpy(array)).all() for array in arrays.values())
    some_element = any(array.data for array in arrays.values())
    return Sample(tuple(array.dtype for array in arrays.values()), scales, all_nan and some_element, trouble(outcome))


def variants(plan: Plan, request: Request, across_devices: bool) -> Iterator[Variant]:
    for name, inputs in plan.inputs.items():
        sample = plan.samples[name]
        finest = min(sample.scales.values(), default=1.0)
        # A variant has one tolerance, so an output that is larger than another is compared in a larger unit.
        ratios = {output: float(f"{min(size / finest, _LARGEST_UNIT):.1g}") for output, size in sample.scales.items()}
        units = {output: ratio for output, ratio in ratios.items() if ratio > 1}
        t = Copies(request.model, request.against).calling(plan.signature, inputs, uncompared=units)
        t.tolerance = tolerance(sample.dtypes, finest, request.tolerance)
        t.stable = across_devices
        for output, unit in units.items():
            t.derive(f"{output} / {unit:g}", functools.partial(_in_units, unit), output)
        yield t.variant(name)


def _in_units(unit: float, seen: Any) -> Any:
    """Divides in double precision and keeps at least single: in 16 bits, a large unit would turn all into zeros."""
    if not isinstance(seen, np.ndarray) or seen.dtype.name not in TOLERANCES:
        return seen
    return (seen / np.float64(unit)).astype(np.promote_types(seen.dtype, np.float32))


def scale(array: Array) -> float:
    """The largest finite magnitude in an array of floats; 0 for any other."""
    if array.dtype not in TOLERANCES:
        return 0.0
    sizes = np.abs(to_numpy(array))
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def tolerance(dtypes: Sequence[str], size: float, asked: float | None) -> Tolerance:
    """An element near zero is the difference of larger ones, so its error goes by the size of the whole tensor."""
    loosest = max([RELATIVE, *(TOLERANCES[dtype].relative for dtype in dtypes if dtype in TOLERANCES)])
    relative = loosest if asked is None else asked
    return Tolerance(relative, relative / 10 * size)
