"""Calling a body across a function boundary, which in C# only tensors can cross."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.dotnet.driver import calls, runtime, traced, variables
from tfparity.bindings.dotnet.driver.conversions import TENSOR
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw

ARRAY = "Tensorflow.TensorArray"


def call(d: Driver, body: Callable[..., Any], arguments: list[Any], container: str, how: str) -> object:
    if container != "bare":
        raise Unsupported(f"a traced function takes and returns tensors, not a {container}")
    if how == "directly":
        return body(*arguments)
    if any(not is_a(argument, TENSOR) and not variables.is_variable(argument) for argument in arguments):
        raise Unsupported("a traced function takes only tensors")
    # Variables are captured by the closure; a function must still take one tensor.
    passed = [argument for argument in arguments if is_a(argument, TENSOR)]
    passed = passed or [d.tf.constant(bare("System.Single")(0.0))]

    def function(*inner: Foreign) -> Foreign:
        remaining = iter(inner)
        result = body(*[next(remaining) if is_a(argument, TENSOR) else argument for argument in arguments])
        if is_a(result, ARRAY):
            raise Unsupported("a traced function returns only tensors")
        # C# converts a returned variable in just this way.
        return variables.read(d, result)

    if how == "traced":
        return traced.to_graph(d, function, passed)(*passed)
    return calls.invoke(traced.define(d, lambda *inner: [function(*inner)], []), "Apply", [passed])[0]


def kind(d: Driver, value: object) -> str:
    if variables.is_variable(value):
        return "variable"
    if is_a(value, ARRAY):
        return "tensor array"
    if is_a(value, TENSOR):
        return "variant tensor" if runtime.dtype_name(raw(value).dtype) == "variant" else "tensor"
    return type(raw(value)).__name__


def array_new(d: Driver, size: int) -> Foreign:
    return calls.invoke(d.tf, "TensorArray", ["float32", size])


def array_write(d: Driver, array: Foreign, index: int, value: Foreign) -> Foreign:
    return calls.invoke(array, "write", [index, value])


def array_stack(d: Driver, array: Foreign) -> Foreign:
    return array.stack()


def spec_new(d: Driver, dtype: str, shape: list[int]) -> Foreign:
    return cls("Tensorflow.Framework.Models.TensorSpec")(runtime.shape(shape), runtime.dtype(dtype))


def spec_zeros(d: Driver, spec: Foreign) -> Foreign:
    return calls.invoke(d.tf, "zeros", [spec.shape, spec.dtype])
