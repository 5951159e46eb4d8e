"""Gradients from the core's C++ registry."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.capi.driver import ops
from tfparity.bindings.capi.driver.driver import Driver
from tfparity.bindings.capi.driver.library import Output, StatusError, array_of
from tfparity.worker.driver import Unsupported


def of(d: Driver, body: Callable[..., Any], inputs: list[Any], upstream: list[Any] | None) -> list[Any]:
    if d.graph is None:
        raise Unsupported("no gradient: the C API has no tape", "gradient")
    outputs = body(*inputs)
    ys = outputs if isinstance(outputs, list) else [outputs]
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
    return [g if g.operation else ops.call(d, "ZerosLike", [x], {})[0] for x, g in zip(inputs, found, strict=True)]
