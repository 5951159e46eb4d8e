"""Gradients from the core's C++ registry."""

from tfparity.bindings.capi.driver import ops
from tfparity.bindings.capi.driver.driver import Driver, Operand
from tfparity.bindings.capi.driver.library import Output, StatusError, array_of
from tfparity.verbs import Outputs
from tfparity.worker.driver import Unsupported, listed


def of(d: Driver, body: Outputs[Operand], inputs: list[Operand], upstream: list[Operand] | None) -> list[Operand]:
    if d.graph is None:
        raise Unsupported("no gradient: the C API has no tape", "gradient")
    ys: list[Operand] = listed(body(*inputs))
    found, seeds = (Output * len(inputs))(), upstream and array_of(Output, upstream)
    d.c.TF_AddGradients(
        d.graph.pointer, array_of(Output, ys), len(ys), array_of(Output, inputs), len(inputs), seeds, d.c.status, found
    )
    try:
        d.c.check()
    except StatusError as error:
        if "No gradient defined" not in str(error):
            raise
        raise Unsupported(f"no gradient: {error}", "gradient") from None
    return [g if g.operation else ops.first(d, "ZerosLike", [x], {}) for x, g in zip(inputs, found, strict=True)]
