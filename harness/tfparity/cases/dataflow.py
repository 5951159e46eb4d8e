"""Follows a program's data from its inputs to what it observes: how large it was, and whether it was drawn."""

import math
from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from tfparity.bindings import REFERENCE
from tfparity.cases.arrays import to_numpy
from tfparity.program import Argument, Array, Block, Fields, Items, Program, Ref, Step, parts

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
_PRODUCTS = {"Mul", "MatMul", "BatchMatMulV2", "Conv2D"}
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
    return _Flow(program).observed


def draws(program: Program) -> bool:
    """Whether the reference runs a random op with no seed."""
    return any(origin.drawn for origin in _Flow(program).registers.values())


def declared(label: str, labels: Iterable[str]) -> str | None:
    """The one of `labels` under which `label`, such as `sums[0]` or `sums.count`, was observed."""
    return max((one for one in labels if label == one or label.startswith((f"{one}[", f"{one}."))), default=None)


def branch(step: Step, *names: str) -> Block | None:
    """The body of a `flow.by_binding` step that is the first of these names to have one."""
    bodies = step.arguments[0]
    assert isinstance(bodies, Fields)
    return next((body for name in (*names, "others") if isinstance(body := bodies.fields.get(name), Block)), None)


class _Flow:
    def __init__(self, program: Program) -> None:
        self.observed: dict[str, Origin] = {}
        self.registers: dict[int, Origin] = {}
        self._fetched: dict[int, list[Origin]] = {}
        self._run(program.steps)

    def _run(self, steps: Iterable[Step]) -> None:
        for step in steps:
            by_binding = step.verb == "flow.by_binding"
            arguments = list(parts((branch(step, REFERENCE.name),) if by_binding else step.arguments))
            for block in (argument for argument in arguments if isinstance(argument, Block)):
                self.registers |= dict.fromkeys(block.parameters, self._joined(arguments))
                self._run(block.steps)
            given = self._joined(arguments)
            self.registers[step.register] = _result(step, given, [self._of(one).size for one in arguments])
            match step.verb, step.arguments:
                case "sessions.run", (_, Items(fetches), feeds, *_):
                    self._fetched[step.register] = [self._joined([one, *parts((feeds,))]) for one in fetches]
                case "flow.observe", (str(label), Ref(register, None)) if register in self._fetched:
                    self.observed |= {f"{label}[{i}]": one for i, one in enumerate(self._fetched[register])}
                case "flow.observe", (str(label), Items(items)):
                    self.observed |= {f"{label}[{i}]": self._joined([*parts((one,))]) for i, one in enumerate(items)}
                case "flow.observe", (str(label), _):
                    self.observed[label] = given
                case "variables.update", (Ref(variable), *_):
                    self.registers[variable] = self.registers[step.register]

    def _joined(self, arguments: list[Argument]) -> Origin:
        given = [Origin(), *map(self._of, arguments)]
        return Origin(max(o.size for o in given), max(o.terms for o in given), any(o.drawn for o in given))

    def _of(self, argument: Argument) -> Origin:
        if isinstance(argument, Ref):
            fetched = dict[object, Origin](enumerate(self._fetched.get(argument.register, ())))
            return fetched.get(argument.item) or self.registers.get(argument.register, Origin())
        if isinstance(argument, Array) and ("float" in argument.dtype or "complex" in argument.dtype):
            return Origin(largest(argument))
        return Origin()


def largest(array: Array) -> float:
    """The largest finite magnitude."""
    with np.errstate(all="ignore"):
        sizes = abs(to_numpy(array))
        return float(np.max(sizes, where=np.isfinite(sizes), initial=0))


def _result(step: Step, given: Origin, sizes: list[float]) -> Origin:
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
    if op in _RELATIVE | _PRODUCTS:
        product = math.prod(filter(None, sizes))
        size = product if op in _PRODUCTS else {"Square": size * size, "Sqrt": math.sqrt(size)}.get(str(op), 1.0)
        return Origin(size, size if given.terms or op in _PRODUCTS - _RELATIVE else 0.0, drawn)
    return Origin(size if op in _ADDING else 1.0, max(size, given.terms), drawn)
