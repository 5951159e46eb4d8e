"""A `Function` of any number of inputs and outputs."""

from collections.abc import Callable

from tfparity.bindings.dotnet.driver import calls, runtime
from tfparity.bindings.dotnet.driver.conversions import TENSOR
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls
from tfparity.worker.driver import Foreign


def define(d: Driver, body: Callable[..., list[Foreign]], dtypes: list[str]) -> Foreign:
    def listed(inputs: Foreign) -> Foreign:
        return runtime.array(TENSOR, body(*calls.outputs(inputs)))

    tensors = cls("System.Array")[cls(TENSOR)]
    return cls("Tensorflow.Function")(cls("System.Func")[tensors, tensors](listed), "body", auto_graph=False)


def call(d: Driver, function: Foreign, operands: list[Foreign], as_tensors: bool) -> list[Foreign]:
    return calls.outputs(calls.invoke(function, "Apply", [operands]))
