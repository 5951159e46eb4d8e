"""A `tf.function` of any number of inputs and outputs."""

from collections.abc import Callable

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw


def define(d: Driver, body: Callable[..., list[Foreign]], dtypes: list[str]) -> Foreign:
    specs = [d.tf.TensorSpec(None, d.dtype(dtype)) for dtype in dtypes]
    return d.tf.function(lambda *inputs: body(*inputs), specs, autograph=False)


def call(d: Driver, function: Foreign, operands: list[Foreign], as_tensors: bool) -> list[Foreign]:
    results = function(*operands)
    return [results[index] for index in range(len(raw(results)))]
