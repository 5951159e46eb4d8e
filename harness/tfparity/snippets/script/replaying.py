"""Makes a variant of each recorded call. It gets the inputs that Python had, so an error never spreads to the next."""

import math
import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, structs

from tfparity.bindings.script_calls import Call, Variable
from tfparity.cases import Case, Scenario, Tolerance, Value, Variant
from tfparity.cases.dataflow import DRAWING, largest
from tfparity.cases.records import Feature, Traits
from tfparity.judge.compare import TOLERANCES
from tfparity.program import Array, Outcome, Seen, steps_of
from tfparity.suites.gradients.generated import TOLERANCE as OF_GRADIENTS

_TIMEOUT = 120.0
# The core gives a variable of this name storage of its own.
_ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
_PRODUCTS = re.compile("Conv|MatMul|Einsum")
_SUMS = re.compile("Sum|sum|Mean|AddN|BiasAddGrad|Avg|Norm|FFT|Resize|^Matrix(Solve|Inverse|Tri)|Cholesky|Qr|Svd|Eig")


class Way(Struct, frozen=True):
    call: Call
    eager: bool
    random: bool
    """Whether only dtypes and shapes can be compared."""


class Replay(Struct, frozen=True):
    subject: str
    """In words, by the op that the script called."""
    call: Call
    variant: Variant
    expected: Outcome
    """What the script got."""

    @property
    def case(self) -> Case:
        """Named as the built-in case of the op, so that a fault gets the id that it has there."""
        suite, op = "gradients" if self.call.by else "ops", self.call.op
        return Case(op, lambda _: (), f"{self.subject[0].upper()}{self.subject[1:]} differs from Python's", suite, op)


def has_variables(call: Call) -> bool:
    return any(isinstance(value, Variable) for group in call.inputs for value in group)


def draws_again(call: Call, seeds: set[str]) -> bool:
    """Whether its values are a matter of chance. With a seed they are not, until the same op draws once more."""
    if call.op not in DRAWING and not call.attributes.keys() & {"seed", "seed2"}:
        return False
    stream = repr((call.op, call.attributes.get("seed"), call.attributes.get("seed2")))
    first = stream not in seeds
    seeds.add(stream)
    return not (first and call.attributes.keys() & {"seed", "seed2"})


def replay(number: int, op: str, way: Way) -> Replay:
    t, call = Scenario(), way.call
    t.subject, t.timeout = call.op, _TIMEOUT
    wanted = {f"{'gradient' if call.by else 'output'} {i}": each for i, each in enumerate(_defined(call))}
    if way.eager:
        results, variables = _steps(t, call)
    else:
        with t.graph() as graph:
            results, variables = _steps(t, call)
        results = graph.session().run([results[index] for index in range(len(wanted))] if wanted else results)
    for index, label in enumerate(wanted):
        t.observe(label, results[index])
    for index, (variable, after) in enumerate(variables):
        t.observe(label := f"variable {index}", t.op("ReadVariableOp", variable, dtype=after.dtype))
        wanted[label] = after
    if call.failure and not has_variables(call):
        t.observe("output", results)
    t.tolerances = {label: found for label, each in wanted.items() if (found := _tolerance(call, each))}
    variant = t.variant(f"call-{number}")
    variant = structs.replace(variant, drawn=frozenset(wanted if way.random else ()), traits=_traits(call))
    return Replay("the gradient of " * bool(call.by) + op, call, variant, _outcome(call, variant, {**wanted}))


def _steps(t: Scenario, call: Call) -> tuple[Value, list[tuple[Value, Array]]]:
    """The results, and each variable that the call changes with its value afterwards."""
    changed = []

    def operand(value: Array | Variable) -> Value:
        if isinstance(value, Array):
            return t.constant(value)
        like = value.before or value.after or Array("float32", ())
        variable = t.op("VarHandleOp", dtype=like.dtype, shape=like.shape, shared_name=_ANONYMOUS)
        if value.before:
            t.outputs("AssignVariableOp", variable, value.before)
        if value.after:
            changed.append((variable, value.after))
        return variable

    operands = [operand(value) for group in call.inputs for value in group]

    def made(*sources: Value) -> Value:
        rest = iter((dict(enumerate(operands)) | dict(zip(call.by, sources, strict=True))).values())
        groups = [[next(rest) for _ in group] for group in call.inputs]
        inputs = [group if index in call.lists else group[0] for index, group in enumerate(groups)]
        return t.step("ops.call", call.op, inputs, call.attributes, None)

    def differentiated(*sources: Value) -> list[Value]:
        outputs = made(*sources)
        return [outputs[index] for index in range(len(call.upstream))]

    if call.by:
        return t.gradients(differentiated, [operands[i] for i in call.by], [*map(t.constant, call.upstream)]), []
    return made(), changed


def _defined(call: Call) -> Sequence[Array]:
    """Without the outputs that the core leaves unwritten."""
    if call.by:
        return call.outputs
    if call.op.startswith("FusedBatchNorm"):
        return call.outputs[:3]
    return call.outputs[:1] if False in map(call.attributes.get, ("compute_uv", "compute_v")) else call.outputs


def _outcome(call: Call, variant: Variant, seen: dict[str, Seen]) -> Outcome:
    if not call.failure:
        return Outcome("ran", seen)
    step = [step for step in steps_of(variant.program.steps) if step.arguments[:1] == (call.op,)][-1]
    return Outcome("ran", {}, structs.replace(call.failure, verb=step.verb, step=step.register))


def _tolerance(call: Call, expected: Array) -> Tolerance | None:
    """A script's tensors are larger than a case's, and the error of a long sum follows the size of its terms."""
    if not (usual := TOLERANCES.get(expected.dtype)):
        return None
    if call.by:
        relative = max(usual.relative * 4, OF_GRADIENTS.relative)
        return Tolerance(relative, relative / 10 * max(1.0, largest(expected)))
    if not (_PRODUCTS.search(call.op) or _SUMS.search(call.op) or has_variables(call)):
        return None
    terms = [largest(each) for each in arrays(call) if each.dtype in TOLERANCES]
    size = math.prod(terms) if _PRODUCTS.search(call.op) else max(terms, default=0.0) * (not has_variables(call))
    return Tolerance(usual.relative, usual.relative * max(size, largest(expected)))


def arrays(call: Call) -> list[Array]:
    """The inputs, with a variable as its value before the call."""
    values = (value.before if isinstance(value, Variable) else value for group in call.inputs for value in group)
    return [value for value in values if value]


def _traits(call: Call) -> Traits:
    def lists_strings(value: Any) -> bool:
        return isinstance(value, list) and len(value) > 1 and isinstance(value[0], str | bytes)

    dtypes = [each.dtype for each in arrays(call)]
    found: dict[Feature, bool] = {
        "empty-list": not all(call.inputs),
        "string-list": any(map(lists_strings, call.attributes.values())),
        "complex": any(dtype.startswith("complex") for dtype in dtypes),
        "int64-axis": bool(call.by) and call.op in ("Sum", "Mean", "Prod", "Max", "Min") and dtypes[1] == "int64",
    }
    features = frozenset(feature for feature, present in found.items() if present)
    return Traits("".join(dtypes[:1]), (call.op,), features, invalid=bool(call.failure))
