"""Gradients, which the core's C++ registry adds to a graph."""

from collections.abc import Callable
from typing import Any

import jpype

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import inspected, java, list_of
from tfparity.bindings.java.driver.variables import Variable, operand, read
from tfparity.worker.driver import Unsupported
from tfparity.worker.seam import raw


def of(d: Driver, body: Callable[..., Any], inputs: list[Any], upstream: list[Any] | None) -> list[Any]:
    if d.graph is None:
        raise Unsupported("gradients exist only in graphs")
    outputs = body(*inputs)
    options = [] if upstream is None else [java("org.tensorflow.op.core.Gradients").dx(list_of(upstream))]
    try:
        found = d.tf.gradients(
            list_of(outputs if type(outputs) is list else [outputs]), list_of([*map(operand, inputs)]), *options
        )
    except jpype.JException as error:
        message = str(error.getMessage())
        if "No gradient defined" not in message:
            raise
        raise Unsupported(f"no gradient: {message.partition('. ')[0]}", "gradient") from None
    gradients: list[Any] = []
    for index, x in enumerate(inputs):
        gradient = found.dy(index)
        if _is_absent(raw(gradient)):
            gradient = d.tf.zerosLike(read(d, x) if type(x) is Variable else x)
        elif any(raw(gradient).equals(raw(earlier)) for earlier in gradients):
            # Fetching one node twice is a subject of its own.
            gradient = d.tf.identity(gradient)
        gradients.append(gradient)
    return gradients


def _is_absent(gradient: Any) -> bool:
    """Where the core gives no gradient, Java returns an output without an op."""
    try:
        gradient.op().name()
    except inspected("java.lang.IllegalStateException"):
        return True
    return False
