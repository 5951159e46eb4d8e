"""A `Function` of any number of inputs and outputs."""

from collections.abc import Callable

from tfparity.bindings.dotnet.driver import calls, runtime
from tfparity.bindings.dotnet.driver.conversions import TENSOR
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw


def define(d: Driver, body: Callable[..., list[Foreign]], dtypes: list[str]) -> Foreign:
    def listed(inputs: Foreign) -> Foreign:
        return runtime.array(TENSOR, body(*calls.outputs(inputs)))

    if all(len(made.GetParameters()) < 3 for made in runtime.reflect(bare("Tensorflow.Function")).GetConstructors()):
        raise Unsupported("a Function cannot be made of a delegate in this release")
    tensors = cls("System.Array")[cls(TENSOR)]
    return cls("Tensorflow.Function")(cls("System.Func")[tensors, tensors](listed), "body", auto_graph=False)


def call(d: Driver, function: Foreign, operands: list[Foreign], as_tensors: bool) -> list[Foreign]:
    return calls.outputs(calls.invoke(function, "Apply", [operands]))


def to_graph(d: Driver, function: Callable[..., Foreign], examples: list[Foreign]) -> Foreign:
    if len(examples) > 2:
        raise Unsupported("tf.autograph.to_graph takes functions of one or two tensors")
    if all(len(overload.parameters) == 1 for overload in calls.overloads(raw(d.tf).autograph, "to_graph")):
        raise Unsupported("tf.autograph.to_graph cannot be told the dtypes in this release")
    delegate = cls("System.Func")[(cls(TENSOR),) * (len(examples) + 1)]
    return d.tf.autograph.to_graph(delegate(function), *[tensor.dtype for tensor in examples])
