"""A `ConcreteFunction` of any number of inputs and outputs."""

from collections.abc import Callable

from tfparity.bindings.java.driver import graphs
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw

# In neither the order of the alphabet nor that of a hash map, so that only the signature's own order fits.
_NAMES = "mzaqbycxdwev"


def define(d: Driver, body: Callable[..., list[Foreign]], dtypes: list[str]) -> Foreign:
    graph, signature = graphs.new(d), java("org.tensorflow.Signature").builder()
    with d.building(graph):
        inputs = [graphs.placeholder(d, dtype, None, None) for dtype in dtypes]
        outputs = body(*inputs)
    if not d.release.function_ops and any(output is given for output in outputs for given in inputs):
        raise Unsupported("a ConcreteFunction runs a session in this release, and the core fetches nothing that is fed")
    for name, operand in zip(_NAMES, inputs, strict=False):
        signature = signature.input(name, operand)
    for name, operand in zip(_NAMES, outputs, strict=False):
        signature = signature.output(name, operand)
    return d.own(java("org.tensorflow.ConcreteFunction").create(signature.build(), graph))


def call(d: Driver, function: Foreign, operands: list[Foreign], as_tensors: bool) -> list[Foreign]:
    if not as_tensors and not d.release.function_ops:
        raise Unsupported("a ConcreteFunction takes only tensors in this release")
    passed = java("java.util.HashMap")()
    for name, operand in zip(_NAMES, operands, strict=False):
        passed.put(name, operand.asTensor() if as_tensors else operand)
    results = function.call(passed) if as_tensors else d.tf.call(function, passed)
    found = [results.get(name) for name in _NAMES[: raw(function).signature().outputNames().size()]]
    return [result.get() for result in found] if as_tensors and d.release.result_class else found
