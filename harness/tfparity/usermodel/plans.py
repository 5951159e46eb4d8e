"""Settles how one signature is tried: its inputs, and how closely its outputs must agree."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tfparity.cases import Tolerance, Variant
from tfparity.cases.arrays import to_numpy
from tfparity.cases.models import Signature
from tfparity.errors import UsageError
from tfparity.execution.lane import Lane
from tfparity.judge.compare import TOLERANCES
from tfparity.program import Array, Seen
from tfparity.usermodel.invented import STYLES, batched, invent
from tfparity.usermodel.programs import Copies, label, trouble
from tfparity.usermodel.request import Request
from tfparity.usermodel.supplied import Inputs

GIVEN = "inputs"
"""The name of the variant that runs the user's own."""
RELATIVE = 1e-4
"""Rounding errors add up from layer to layer, so a model gets more room than one op does."""


class Plan(Struct, frozen=True):
    signature: Signature
    inputs: dict[str, Inputs]
    """By the variant's name, the smallest first."""
    sample: dict[str, Seen]
    """The reference's outputs for the first of them."""
    refusal: str = ""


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
        program = copies.calling(signature, next(iter(inputs.values()))).program()
        # Every side gets the same calls, or a model with state would drift apart.
        outcome = [lane.submit([program]) for lane in lanes][0].result()[0]  # noqa: RUF015
        tried.append(Plan(signature, inputs, outcome.seen, trouble(outcome)))
        if not tried[-1].refusal:
            return tried[-1]
    return tried[0]


def variants(plan: Plan, request: Request, across_devices: bool) -> list[Variant]:
    arrays = {name: seen for name, seen in plan.sample.items() if isinstance(seen, Array)}
    scales = {name: size for name, array in arrays.items() if (size := scale(array))}
    finest = min(scales.values(), default=1.0)
    # A variant has one tolerance, so an output that is far larger than another is compared in a larger unit.
    units = {name: unit for name, size in scales.items() if (unit := 10 ** int(math.log10(size / finest))) > 1}
    made = []
    for name, inputs in plan.inputs.items():
        t = Copies(request.model, request.against).calling(plan.signature, inputs, uncompared=units)
        t.tolerance = tolerance([array.dtype for array in arrays.values()], finest, request.tolerance)
        t.stable = across_devices
        for output in map(label, plan.signature.outputs):
            if unit := units.get(output):
                t.derive(f"{output} / {unit:g}", lambda x, u=float(unit): x / u if hasattr(x, "dtype") else x, output)
        made.append(t.variant(name))
    return made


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
