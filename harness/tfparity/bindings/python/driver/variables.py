"""Variables, eager and in a graph."""

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Foreign, Refusal, Unsupported, named
from tfparity.worker.seam import raw

_METHODS = {"assign": "assign", "add": "assign_add", "sub": "assign_sub"}


def new(d: Driver, initial: Foreign, kind: str) -> Foreign:
    if kind == "ref":
        if raw(d.tf).executing_eagerly():
            raise Unsupported("ref variables exist only in graphs")
        return d.tf.compat.v1.Variable(initial, use_resource=False)
    if kind == "keras":
        weight = d.keras.layers.Layer().add_weight(name="weight", shape=initial.shape)
        weight.assign(initial)
        return weight
    return d.tf.Variable(initial)


def read(d: Driver, variable: Foreign) -> Foreign:
    return d.tf.convert_to_tensor(variable)


def update(d: Driver, variable: Foreign, how: str, value: Foreign) -> object:
    return member(variable, _METHODS[how])(value)


def same(d: Driver, one: Foreign, other: Foreign) -> bool:
    return bool(raw(one.ref()) == raw(other.ref()))


def apply(d: Driver, op: str, variable: Foreign, operands: list[Foreign]) -> object:
    names = ("var", "alpha", "delta") if op == "ResourceApplyGradientDescent" else ("resource", "value")
    return getattr(d.tf.raw_ops, op)(**dict(zip(names, [variable.handle, *operands], strict=True)))


def member(value: Foreign, name: str) -> Foreign:
    """A method that the value should have. Its absence is the binding's answer, not a slip of this driver."""
    if not hasattr(raw(value), name):
        raise Refusal(f"{type(raw(value)).__name__} has no attribute {name!r}")
    return named(value, name)
