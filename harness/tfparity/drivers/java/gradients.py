"""Gradients, which the core's C++ registry adds to a graph."""

from collections.abc import Callable
from typing import Any

import jpype

from tfparity.drivers.java.driver import Driver
from tfparity.drivers.java.jvm import java, list_of
from tfparity.worker.driver import Unsupported


def of(d: Driver, body: Callable[..., Any], inputs: list[Any], upstream: list[Any] | None) -> list[Any]:
    if d.graph is None:
        raise Unsupported("gradients exist only in graphs")
    outputs = body(*inputs)
    options = [] if upstream is None else [java("org.tensorflow.op.core.Gradients").dx(list_of(upstream))]
    try:
        found = d.tf.gradients(list_of(outputs if type(outputs) is list else [outputs]), list_of(inputs), *options)
    except jpype.JException as error:
        message = str(error.getMessage())
        if "No gradient defined" not in message:
            raise
        raise Unsupported(f"no gradient: {message.partition('. ')[0]}") from None
    return [found.dy(index) for index in range(len(inputs))]
