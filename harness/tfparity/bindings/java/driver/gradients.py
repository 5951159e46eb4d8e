"""Gradients, which the core's C++ registry adds to a graph."""

import jpype

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import inspected, java, list_of
from tfparity.bindings.java.driver.variables import Variable, operand, read
from tfparity.verbs import Outputs
from tfparity.worker.driver import Foreign, Unsupported, listed
from tfparity.worker.seam import raw


def of(d: Driver, body: Outputs[Foreign], inputs: list[Foreign], upstream: list[Foreign] | None) -> list[Foreign]:
    if d.graph is None:
        raise Unsupported("gradients exist only in graphs")
    outputs = listed(body(*inputs))
    options = [] if upstream is None else [java("org.tensorflow.op.core.Gradients").dx(list_of(upstream))]
    try:
        found = d.tf.gradients(list_of(outputs), list_of([*map(operand, inputs)]), *options)
    except jpype.JException as error:
        message = str(error.getMessage())
        if "No gradient defined" not in message:
            raise
        raise Unsupported(f"no gradient: {message.partition('. ')[0]}", "gradient") from None
    gradients: list[Foreign] = []
    for index, x in enumerate(inputs):
        gradient = found.dy(index)
        if _is_absent(raw(gradient)):
            gradient = d.tf.zerosLike(read(d, x) if isinstance(x, Variable) else x)
        elif any(raw(gradient).equals(raw(earlier)) for earlier in gradients):
            # Fetching one node twice is a subject of its own.
            gradient = d.tf.identity(gradient)
        gradients.append(gradient)
    return gradients


def _is_absent(gradient: Foreign) -> bool:
    """Where the core gives no gradient, Java returns an output without an op."""
    try:
        gradient.op().name()
    except inspected("java.lang.IllegalStateException"):
        return True
    return False
