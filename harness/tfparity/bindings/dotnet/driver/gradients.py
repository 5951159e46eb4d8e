"""Gradients: by tape when eager, and by `tf.gradients` in a graph."""

import contextlib
import re
from collections.abc import Iterator

from tfparity.bindings.dotnet.driver import calls, variables
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a
from tfparity.program import SYMBOLIC
from tfparity.verbs import Outputs
from tfparity.worker.driver import Foreign, Unsupported, listed
from tfparity.worker.seam import raw

SLICES = "Tensorflow.Framework.IndexedSlices"
# The tape's way of saying that it has no gradient for an op, and the graph's two.
_MISSING = re.compile(r"(?:not find op_name: |through get_gradient_function |No gradient defined .*op type: )(\w+)")


def of(d: Driver, body: Outputs[Foreign], inputs: list[Foreign], upstream: list[Foreign] | None) -> list[Foreign]:
    outer, d.differentiating = d.differentiating, True
    try:
        found = _by_tape(d, body, inputs, upstream) if d.eager() else _in_graph(d, body, inputs, upstream)
    except bare("System.Exception") as error:
        if missing := _MISSING.search(str(error.Message)):
            raise _gap(missing[1]) from None
        raise
    finally:
        d.differentiating = outer
    zeros_like = cls("Tensorflow.gen_array_ops").zeros_like
    return [zeros_like(x) if gradient is None else gradient for x, gradient in zip(inputs, found, strict=True)]


@contextlib.contextmanager
def forward(d: Driver, op: str) -> Iterator[None]:
    """An op that fails before it is differentiated must not be taken for a fault of a gradient that it lacks."""
    try:
        yield
    except bare("System.Exception"):
        if d.differentiating and not bare("Tensorflow.ops").gradientFunctions.ContainsKey(op):
            raise _gap(op) from None
        raise


def _gap(op: str) -> Unsupported:
    return Unsupported(f"no gradient is registered for {op}", "gradient")


def _in_graph(
    d: Driver, body: Outputs[Foreign], inputs: list[Foreign], upstream: list[Foreign] | None
) -> list[Foreign | None]:
    named = {} if upstream is None else {"grad_ys": upstream}
    found = calls.invoke(d.tf, "gradients", [listed(body(*inputs)), inputs], named)
    gradients: list[Foreign | None] = []
    for index in range(len(inputs)):
        gradient = dense(found[index])
        # A session returns one result for a tensor that is fetched twice, which is no fault of the gradient.
        repeated = gradient is not None and any(variables.same(d, gradient, g) for g in gradients if g is not None)
        gradients.append(d.tf.identity(gradient) if repeated else gradient)
    return gradients


def _by_tape(
    d: Driver, body: Outputs[Foreign], inputs: list[Foreign], upstream: list[Foreign] | None
) -> list[Foreign | None]:
    # A tape differentiates one tensor with respect to one other, so it has to be asked repeatedly.
    tape = d.tf.GradientTape(persistent=True)
    for x in inputs:
        tape.watch(x)
    outputs = listed(body(*inputs))
    if any(d.read(output) == SYMBOLIC for output in map(raw, outputs)):
        raise Unsupported("called eagerly, the op gives no value to differentiate")
    found = []
    for x in inputs:
        total = None
        for index, output in enumerate(outputs):
            named = {} if upstream is None else {"output_gradients": [upstream[index]]}
            part = dense(calls.invoke(tape, "gradient", [output, x], named))
            if part is not None:
                total = part if total is None else cls("Tensorflow.gen_math_ops").add_v2(total, part)
        found.append(total)
    # Disposing of a tape would also end those around it.
    tape.GetTapeSet().Pop()
    return found


def dense(gradient: Foreign | None) -> Foreign | None:
    if gradient is not None and is_a(raw(gradient).Tag, SLICES):
        return cls(SLICES)._indexed_slices_to_tensor(gradient.Tag)
    return gradient
