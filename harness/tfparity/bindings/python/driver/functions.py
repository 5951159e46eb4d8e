"""Calling a body across a function boundary, and the kinds of value that may cross it."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.bindings.python.driver.variables import member
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw


def call(d: Driver, body: Callable[..., Any], arguments: list[Any], container: str, how: str) -> object:
    if how == "explicit":
        raise Unsupported("Python has one way to trace a function")

    def function(*packed: object) -> object:
        return _pack(container, body(*[_unpack(container, argument) for argument in packed]))

    # AutoGraph would rewrite the interpreter, and the bodies have no Python control flow for it to convert.
    called = function if how == "directly" else d.tf.function(function, autograph=False)
    return _unpack(container, called(*[_pack(container, argument) for argument in arguments]))


def kind(d: Driver, value: object) -> str:
    tf, plain = raw(d.tf), raw(value)
    if isinstance(plain, tf.Variable):
        return "variable"
    if isinstance(plain, tf.TensorArray):
        return "tensor array"
    if isinstance(plain, tf.Tensor):
        return "variant tensor" if plain.dtype == tf.variant else "tensor"
    return type(plain).__name__


def array_new(d: Driver, size: int) -> Foreign:
    return d.tf.TensorArray(d.tf.float32, size=size)


def array_write(d: Driver, array: Foreign, index: int, value: Foreign) -> Foreign:
    return member(array, "write")(index, value)


def array_stack(d: Driver, array: Foreign) -> Foreign:
    return member(array, "stack")()


def spec_new(d: Driver, dtype: str, shape: list[int]) -> Foreign:
    return d.tf.TensorSpec(shape, d.dtype(dtype))


def spec_zeros(d: Driver, spec: Foreign) -> Foreign:
    return d.tf.zeros(spec.shape, spec.dtype)


def _pack(container: str, value: object) -> object:
    if container == "extended-list":
        extended: list[object] = []
        extended += [value]
        return extended
    return {"bare": value, "list": [value], "tuple": (value,), "dict": {"value": value}}[container]


def _unpack(container: str, packed: Any) -> Any:
    return packed if container == "bare" else packed["value" if container == "dict" else 0]
