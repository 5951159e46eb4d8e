"""Variables, eager and in a graph."""

from tfparity.bindings.dotnet.driver import calls, runtime
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a
from tfparity.worker.driver import Foreign, Refusal, Unsupported
from tfparity.worker.seam import raw

REF = "Tensorflow.RefVariable"
_METHODS = {"assign": "assign", "add": "assign_add", "sub": "assign_sub"}


def new(d: Driver, initial: Foreign, kind: str) -> Foreign:
    if kind == "keras":
        raise Unsupported("Keras is not part of the TensorFlow.NET package")
    if kind == "resource":
        return calls.invoke(d.tf, "Variable", [initial])
    if d.eager():
        raise Unsupported("ref variables exist only in graphs")
    return cls(REF)(initial)


def read(d: Driver, variable: Foreign) -> Foreign:
    return variable if is_a(variable, "Tensorflow.Tensor") else variable.AsTensor()


def update(d: Driver, variable: Foreign, how: str, value: Foreign) -> object:
    if not is_variable(variable):
        raise Refusal(f"a {type(raw(variable)).__name__} is not a variable, and has no {_METHODS[how]}")
    if is_ref(variable):
        return calls.invoke(cls("Tensorflow.state_ops"), _METHODS[how], [variable, value])
    return calls.invoke(variable, _METHODS[how], [value])


def same(d: Driver, one: Foreign, other: Foreign) -> bool:
    return bool(bare("System.Object").ReferenceEquals(raw(one), raw(other)))


def apply(d: Driver, op: str, variable: Foreign, operands: list[Foreign]) -> object:
    runtime.load(d.settings["eager_paths"])
    return getattr(cls("TfParity.EagerVariablePaths"), op)(variable, *operands)


def is_ref(value: object) -> bool:
    """In a graph even `tf.Variable`, for all its class name, makes a ref variable."""
    return is_variable(value) and int(raw(value).Handle.dtype) > runtime.REF_OFFSET


def is_variable(value: object) -> bool:
    return is_a(value, "Tensorflow.BaseResourceVariable") or is_a(value, REF)
