"""A `tf.function` of any number of inputs and outputs."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.seam import raw


def define(d: Driver, body: Callable[..., Any], dtypes: list[str]) -> Any:
    specs = [d.tf.TensorSpec(None, d.dtype(dtype)) for dtype in dtypes]
    return d.tf.function(lambda *inputs: body(*inputs), specs, autograph=False)


def call(d: Driver, function: Any, operands: list[Any], as_tensors: bool) -> list[Any]:
    results = function(*operands)
    return [results[index] for index in range(len(raw(results)))]
