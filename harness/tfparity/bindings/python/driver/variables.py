"""Variables, eager and in a graph."""

import importlib
from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Refusal, Unsupported
from tfparity.worker.seam import expose, raw

_METHODS = {"assign": "assign", "add": "assign_add", "sub": "assign_sub"}


def new(d: Driver, initial: Any, kind: str) -> Any:
    if kind == "ref":
        if raw(d.tf).executing_eagerly():
            raise Unsupported("ref variables exist only in graphs")
        return d.tf.compat.v1.Variable(initial, use_resource=False)
    if kind == "keras":
        keras = expose(importlib.import_module("tf_keras"), "tf_keras") if _has_keras_3(d) else d.tf.keras
        weight = keras.layers.Layer().add_weight(name="weight", shape=initial.shape)
        weight.assign(initial)
        return weight
    return d.tf.Variable(initial)


def read(d: Driver, variable: Any) -> Any:
    return d.tf.convert_to_tensor(variable)


def update(d: Driver, variable: Any, how: str, operand: Any) -> Any:
    return member(variable, _METHODS[how])(operand)


def same(d: Driver, one: Any, other: Any) -> bool:
    return bool(raw(one.ref()) == raw(other.ref()))


def apply(d: Driver, op: str, variable: Any, operands: list[Any]) -> Any:
    names = ("var", "alpha", "delta") if op == "ResourceApplyGradientDescent" else ("resource", "value")
    return getattr(d.tf.raw_ops, op)(**dict(zip(names, [variable.handle, *operands], strict=True)))


def member(value: Any, name: str) -> Any:
    """A method that the value should have. Its absence is the binding's answer, not a slip of this driver."""
    if not hasattr(raw(value), name):
        raise Refusal(f"{type(raw(value)).__name__} has no attribute {name!r}")
    return getattr(value, name)


def _has_keras_3(d: Driver) -> bool:
    return tuple(int(part) for part in raw(d.tf).__version__.split(".")[:2]) >= (2, 16)
