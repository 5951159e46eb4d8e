"""Follows a program's data from its inputs to what it observes: how large it was, and whether it was drawn."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from tfparity.bindings import REFERENCE
from tfparity.cases.arrays import to_numpy
from tfparity.program import Argument, Array, Block, Fields, Program, Ref, Step, parts

DRAWING = frozenset(
    """FixedUnigramCandidateSampler LearnedUnigramCandidateSampler LogUniformCandidateSampler Multinomial
    ParameterizedTruncatedNormal RandomCrop RandomGamma RandomPoisson RandomPoissonV2 RandomShuffle RandomStandardNormal
    RandomUniform RandomUniformInt SampleDistortedBoundingBox SampleDistortedBoundingBoxV2 FractionalAvgPool
    FractionalMaxPool ThreadUnsafeUnigramCandidateSampler Timestamp TruncatedNormal UniformCandidateSampler""".split()  # noqa: SIM905
)
"""Ops that give other values in each run, unless they have a seed."""

_FORM = {"Shape", "ShapeN", "Size", "Rank", "ZerosLike", "OnesLike"}
_MOVING_VERBS = ("tensors.", "sessions.", "graphs.", "flow.", "variables.new", "variables.read")
_MOVING = {"Identity", "Reshape", "Squeeze", "ExpandDims", "Transpose", "Pack", "Unpack", "ConcatV2", "Slice", "Tile"}
_MOVING |= {"StridedSlice", "GatherV2", "SelectV2", "Fill", "Cast", "Neg", "Abs", "Relu", "Maximum", "Minimum"}
_ADDING = {"Add", "AddV2", "AddN", "Sub", "Sum", "Mean", "Cumsum", "BiasAdd"}
# Of exact inputs, these give results that are right to their last digits, however small.
_RELATIVE = {"Mul", "Div", "RealDiv", "Reciprocal", "Square", "Sqrt", "Rsqrt", "Pow", "Exp", "Prod", "Softmax"}


class Origin(Struct, frozen=True):
    size: float = 0.0
    """The largest magnitude of the floats; 1 where an op leaves it unknown."""
    terms: float = 0.0
    """The size of what may have cancelled on the way, which the rounding error follows."""
    drawn: bool = False


def origins(program: Program) -> dict[str, Origin]:
    """For each label that is observed, on the reference's way through the program."""
    flow = _Flow()
    flow.run(program.steps)
    return flow.observed


def declared(label: str, labels: Iterable[str]) -> str | None:
    """The one of `labels` under which `label`, such as `sums[0]` or `sums.count`, was observed."""
    return max((one for one in labels if label == one or label.startswith((f"{one}[", f"{one}."))), default=None)


def branch(step: Step, *names: str) -> Block | None:
    """The body of a `flow.by_binding` step that is the first of these names to have one."""
    bodies = step.arguments[0]
    assert isinstance(bodies, Fields)
    return next((body for name in (*names, "others") if isinstance(body := bodies.fields.get(name), Block)), None)


class _Flow:
    def __init__(self) -> None:
        self.observed: dict[str, Origin] = {}
        self._registers: dict[int, Origin] = {}

    def run(self, steps: Iterable[Step]) -> None:
        for step in steps:
            by_binding = step.verb == "flow.by_binding"
            arguments = list(parts((branch(step, REFERENCE.name),) if by_binding else step.arguments))
            for block in (argument for argument in arguments if isinstance(argument, Block)):
                self._registers |= dict.fromkeys(block.parameters, self._joined(arguments))
                self.run(block.steps)
            given = self._joined(arguments)
            self._registers[step.register] = _result(step, given)
            if step.verb == "flow.observe":
                self.observed[str(step.arguments[0])] = given
            elif step.verb == "variables.update" and isinstance(variable := step.arguments[0], Ref):
                self._registers[variable.register] = self._registers[step.register]

    def _joined(self, arguments: list[Argument]) -> Origin:
        given = [Origin(), *map(self._of, arguments)]
        return Origin(max(o.size for o in given), max(o.terms for o in given), any(o.drawn for o in given))

    def _of(self, argument: Argument) -> Origin:
        if isinstance(argument, Ref):
            return self._registers.get(argument.register, Origin())
        if isinstance(argument, Array) and ("float" in argument.dtype or "complex" in argument.dtype):
            return Origin(largest(argument))
        return Origin()


def largest(array: Array) -> float:
    """The largest finite magnitude."""
    with np.errstate(all="ignore"):
        sizes = abs(to_numpy(array))
        return float(np.max(sizes, where=np.isfinite(sizes), initial=0))


def _result(step: Step, given: Origin) -> Origin:
    op, attributes = (step.arguments[0], step.arguments[2]) if step.verb == "ops.call" else (None, None)
    if op in _FORM:
        return Origin()
    seeded = isinstance(attributes, Fields) and any(attributes.fields.get(name) for name in ("seed", "seed2"))
    drawn = given.drawn or (op in DRAWING and not seeded)
    if step.verb.startswith(_MOVING_VERBS):
        return given
    size = given.size or 1.0
    if op in _MOVING:
        return Origin(size, given.terms, drawn)
    if op in _RELATIVE:
        return Origin(1.0, 1.0 if given.terms else 0.0, drawn)
    return Origin(size if op in _ADDING else 1.0, max(size, given.terms), drawn)
