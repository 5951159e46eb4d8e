"""Gradients: by tape when eager, and by `tf.gradients` in a graph."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Unsupported
from tfparity.worker.seam import raw


def of(d: Driver, body: Callable[..., Any], inputs: list[Any], upstream: list[Any] | None) -> list[Any]:
    try:
        if raw(d.tf).executing_eagerly():
            with d.tf.GradientTape() as tape:
                tape.watch(inputs)
                outputs = _listed(body(*inputs))
            found = tape.gradient(outputs, inputs, output_gradients=upstream)
        else:
            found = d.tf.gradients(_listed(body(*inputs)), inputs, grad_ys=upstream)
    except LookupError as error:
        if "gradient" not in str(error).lower():
            raise
        raise Unsupported(f"no gradient: {str(error).splitlines()[0]}", "gradient") from None
    gradients = [found[index] for index in range(len(inputs))]
    return [
        d.tf.zeros_like(x) if gradient is None else d.tf.convert_to_tensor(gradient)
        for x, gradient in zip(inputs, gradients, strict=True)
    ]


def _listed(outputs: Any) -> list[Any]:
    return outputs if type(outputs) is list else [outputs]
