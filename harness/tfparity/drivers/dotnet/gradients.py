"""Gradients: by tape when eager, and by `tf.gradients` in a graph."""

import re
from collections.abc import Callable
from typing import Any

from tfparity.drivers.dotnet import calls
from tfparity.drivers.dotnet.driver import Driver
from tfparity.drivers.dotnet.runtime import bare, cls, is_a
from tfparity.worker.driver import Unsupported
from tfparity.worker.seam import raw

SLICES = "Tensorflow.Framework.IndexedSlices"
# The tape's way of saying that it has no gradient for an op, and the graph's two.
_MISSING = re.compile(r"(?:not find op_name: |through get_gradient_function |No gradient defined .*op type: )(\w+)")


def of(d: Driver, body: Callable[..., Any], inputs: list[Any], upstream: list[Any] | None) -> list[Any]:
    try:
        found = _by_tape(d, body, inputs, upstream) if d.eager() else _in_graph(d, body, inputs, upstream)
    except bare("System.Exception") as error:
        if missing := _MISSING.search(str(error.Message)):
            raise Unsupported(f"no gradient is registered for {missing[1]}") from None
        raise
    zeros_like = cls("Tensorflow.gen_array_ops").zeros_like
    return [zeros_like(x) if gradient is None else gradient for x, gradient in zip(inputs, found, strict=True)]


def registered(d: Driver) -> str:
    functions = bare("Tensorflow.ops").gradientFunctions
    return " ".join(sorted(str(entry.Key) for entry in functions if entry.Value is not None))


def _in_graph(d: Driver, body: Callable[..., Any], inputs: list[Any], upstream: list[Any] | None) -> list[Any]:
    named = {} if upstream is None else {"grad_ys": upstream}
    found = calls.invoke(d.tf, "gradients", [_listed(body(*inputs)), inputs], named)
    return [_dense(found[index]) for index in range(len(inputs))]


def _by_tape(d: Driver, body: Callable[..., Any], inputs: list[Any], upstream: list[Any] | None) -> list[Any]:
    # A tape differentiates one tensor with respect to one other, so it has to be asked repeatedly.
    tape = d.tf.GradientTape(persistent=True)
    try:
        for x in inputs:
            tape.watch(x)
        outputs = _listed(body(*inputs))
        found = []
        for x in inputs:
            total = None
            for index, output in enumerate(outputs):
                named = {} if upstream is None else {"output_gradients": [upstream[index]]}
                part = _dense(calls.invoke(tape, "gradient", [output, x], named))
                if part is not None:
                    total = part if total is None else cls("Tensorflow.gen_math_ops").add_v2(total, part)
            found.append(total)
        return found
    finally:
        tape.Dispose()


def _dense(gradient: Any) -> Any:
    if gradient is not None and is_a(raw(gradient).Tag, SLICES):
        return cls(SLICES)._indexed_slices_to_tensor(gradient.Tag)
    return gradient


def _listed(outputs: Any) -> list[Any]:
    return outputs if type(outputs) is list else [outputs]
