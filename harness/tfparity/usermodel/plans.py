"""Settles how one signature is tried: its inputs, and how closely its outputs must agree."""

import functools
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct, structs

from tfparity.cases import Tolerance, Variant
from tfparity.cases.models import Signature
from tfparity.errors import UsageError
from tfparity.execution.lane import Lane
from tfparity.program import Array, Outcome
from tfparity.usermodel.closeness import blank, noise, nudged, tolerance
from tfparity.usermodel.invented import STYLES, batched, invent
from tfparity.usermodel.programs import calling, label, trouble
from tfparity.usermodel.request import Request
from tfparity.usermodel.supplied import Inputs, without_rows

GIVEN = "inputs"
"""The name of the variant that runs the user's own."""


class Sample(Struct, frozen=True):
    """What the reference returns for one set of inputs."""

    tolerances: dict[str, Tolerance]
    """By label, as is `blank`."""
    blank: dict[str, str]
    """The outputs that show nothing, each with what it is instead."""
    refusal: str
    noise: float = 0.0
    """The largest `closeness.noise` of its outputs."""
    outputs: dict[str, Array] = {}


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
    tried = list[Plan]()
    called = functools.partial(_called, request, signature, lanes)
    for style in range(len(STYLES) if given is None else 1):
        try:
            inputs = _choices(signature, request, words, style) if given is None else {GIVEN: given}
        except UsageError:  # This style's are too large; the first style's were checked before the run began.
            continue
        if any(inputs == earlier.inputs for earlier in tried):
            continue
        samples = {name: sample_of(each, request, called) for name, each in inputs.items()}
        tried.append(Plan(signature, inputs, samples))
        if not tried[-1].refused:
            return tried[-1]
    return tried[0]


def _called(request: Request, signature: Signature, lanes: Sequence[Lane], inputs: Inputs) -> Outcome:
    """The reference's outcome. Every side gets the same calls, or a model with state would drift apart."""
    program = calling(request, signature, inputs).program()
    reference, *_ = [lane.submit([program]) for lane in lanes]
    return reference.result()[0]


def sample_of(inputs: Inputs, request: Request, called: Callable[[Inputs], Outcome]) -> Sample:
    outcome = called(inputs)
    arrays = {name: seen for name, seen in outcome.seen.items() if isinstance(seen, Array)}
    noises: dict[str, float] = {}
    if arrays and request.tolerance is None and (moved := nudged(inputs)) != inputs:
        after = called(moved).seen
        noises = {name: noise(array, after.get(name)) for name, array in arrays.items()}
        # A model with state changes by itself.
        if any(noises.values()) and called(inputs).seen != outcome.seen:
            noises = {}
    rooms = {name: tolerance(array, inputs, request.tolerance, noises.get(name, 0)) for name, array in arrays.items()}
    blanks = {name: what for name, array in arrays.items() if (what := blank(array))}
    tolerances = {name: room for name, room in rooms.items() if room}
    return Sample(tolerances, blanks, trouble(outcome), max(noises.values(), default=0), arrays)


def variants(plan: Plan, request: Request, across_devices: bool) -> Iterator[Variant]:
    for name, inputs in plan.inputs.items():
        t = calling(request, plan.signature, inputs)
        t.stable = across_devices
        yield structs.replace(t.variant(name), tolerances=plan.samples[name].tolerances)


def why_no_pass(plan: Plan, variant: str) -> str:
    """Why it proves too little that both sides agree on this variant; empty if that is a pass."""
    signature, sample = plan.signature, plan.samples[variant]
    cure = "; give other inputs" if variant == GIVEN else "; give real inputs with --inputs"
    if variant == GIVEN and (empty := without_rows(plan.inputs[variant], signature)):
        return f"nothing was compared: {empty!r} has no rows{cure}"
    random = [f"{label(name)} is random (it comes from {op})" for name, op in signature.random.items()]
    blanks = sample.blank
    if len(random) + len(blanks) == len(signature.outputs):
        return "nothing was compared: " + _listed(random, blanks, cure)
    # One batch in which an output shows is enough. Zeros beside a float that shows are an answer, such as a class.
    others = [other for other in plan.samples.values() if not other.refusal]
    floats = sample.tolerances.keys()
    blanks = {
        name: what
        for name, what in blanks.items()
        if all(name in other.blank for other in others)
        and (name in floats or what == "empty" or floats <= blanks.keys())
    }
    return f"only some outputs were compared, and agree: {_listed(random, blanks, cure)}" if random or blanks else ""


def _listed(random: list[str], blanks: dict[str, str], cure: str) -> str:
    return ", ".join([*random, *(f"{name} is {what}" for name, what in blanks.items())]) + cure * bool(blanks)
