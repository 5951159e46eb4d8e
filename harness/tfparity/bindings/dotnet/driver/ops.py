"""Any op by its registered name, through the `gen_*` wrapper that is named for it."""

from typing import Any

import numpy

from tfparity.bindings.dotnet.driver import calls, gradients, runtime, tensors, variables
from tfparity.bindings.dotnet.driver.conversions import TENSOR
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a
from tfparity.bindings.dotnet.driver.wrappers import Definition, Wrapper, definition, wrapped_ops, wrappers
from tfparity.program import Array
from tfparity.verbs import Inputs
from tfparity.worker.driver import Foreign, Placed, Refusal, Unsupported
from tfparity.worker.seam import raw


def call(d: Driver, op: str, inputs: Inputs[Foreign, Foreign], attributes: dict[str, Any], name: str | None) -> object:
    known = definition(op)
    if known is None or not wrappers(op):
        raise Unsupported(f"no gen_* class wraps {op}")
    given = {**dict(zip(known.inputs, inputs, strict=True)), **attributes}
    if name is not None:
        given["name"] = name
    gaps = []
    for wrapper in wrappers(op):
        try:
            chosen = _choose(d, wrapper, known, given)
        except Unsupported as gap:
            gaps.append(gap)
            continue
        with gradients.forward(d, op):
            result = calls.perform(cls(wrapper.owner), wrapper.method, chosen)
        if result is None and not d.eager():
            raise Refusal(f"{wrapper} returns null in a graph, so there is nothing to run")
        if d.placed is not None and d.eager():
            _note_device(d, d.placed, op, calls.outputs(result) if known.has_outputs else [])
        return _result(result, known)
    raise gaps[0]


def _note_device(d: Driver, placed: list[Placed], op: str, outputs: list[Foreign]) -> None:
    # A wrapper may answer an error of the core, such as a missing kernel, with a graph node or with null.
    if not outputs or is_a(outputs[0], "Tensorflow.Eager.EagerTensor"):
        placed.append(Placed(op, str(outputs[0].Device) if outputs else d.device))


def exposed(d: Driver) -> str:
    return " ".join(wrapped_ops())


def _choose(d: Driver, wrapper: Wrapper, known: Definition, given: dict[str, Any]) -> calls.Call:
    if not wrapper.eager and d.eager():
        raise Unsupported(f"{wrapper} has no eager path")
    if lacking := [key for key in given if key not in wrapper.parameters]:
        raise Unsupported(f"{wrapper} has no parameter for {', '.join(lacking)}")
    owner = cls(wrapper.owner)
    kinds = {each.name: each.kind.name for one in calls.overloads(owner, wrapper.method) for each in one.parameters}
    named = {}
    for key, value in given.items():
        parameter = wrapper.parameters[key]
        if key in known.refs and kinds[parameter] == TENSOR and variables.is_variable(value):
            value = value.Handle
        named[parameter] = value if key in known.inputs else _attribute(value)
    try:
        return calls.choose(owner, wrapper.method, (), named)
    except calls.NoOverload:
        pass
    # Some wrappers take as a number what the op takes as a tensor.
    for key in known.inputs:
        parameter = wrapper.parameters[key]
        if kinds[parameter].startswith(("System.Int", "System.Single")):
            named[parameter] = _numbers(d, wrapper, key, given[key])
    try:
        return calls.choose(owner, wrapper.method, (), named)
    except calls.NoOverload as misfit:
        raise Unsupported(f"{wrapper.owner.rpartition('.')[2]}.{misfit}") from None


def _attribute(value: object) -> object:
    if type(value) is list:
        return [_attribute(item) for item in value]
    if type(value) is Array:
        return tensors.proto(value)
    if value is None:
        return runtime.shape(None)
    return value.decode() if type(value) is bytes else value


def _numbers(d: Driver, wrapper: Wrapper, key: str, operand: Foreign) -> object:
    constant = bare("Tensorflow.tensor_util").constant_value(raw(operand))
    value = None if constant is None else d.read(constant)
    if type(value) is not Array or value.dtype == "string":
        raise Unsupported(f"{wrapper} takes {key} as a number, not as a tensor")
    return numpy.frombuffer(value.data, value.dtype).reshape(value.shape).tolist()


def _result(result: Foreign, known: Definition) -> object:
    if known.has_outputs:
        return calls.outputs(result)
    return None if result is None or (is_a(result, "System.Array") and not raw(result).Length) else result
