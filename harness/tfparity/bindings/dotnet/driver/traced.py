"""A `Function` of any number of inputs and outputs."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.dotnet.driver import calls, runtime
from tfparity.bindings.dotnet.driver.conversions import TENSOR
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls


def define(d: Driver, body: Callable[..., Any], dtypes: list[str]) -> Any:
    def listed(inputs: Any) -> Any:
        return runtime.array(TENSOR, body(*calls.outputs(inputs)))

    tensors = cls("System.Array")[cls(TENSOR)]
    return cls("Tensorflow.Function")(cls("System.Func")[tensors, tensors](listed), "body", auto_graph=False)


def call(d: Driver, function: Any, operands: list[Any], as_tensors: bool) -> list[Any]:
    return calls.outputs(calls.invoke(function, "Apply", [operands]))
