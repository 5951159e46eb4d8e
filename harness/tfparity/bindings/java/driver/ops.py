"""Any op by its registered name, through its generated wrapper."""

import functools
from typing import Any

import jpype

from tfparity.bindings.java.driver import tensors, wrappers
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import array_of, inspected, java, list_of, shape_of, tensor_type
from tfparity.bindings.java.driver.reflection import IMPLIED_INPUTS, Parameter, Wrapper
from tfparity.bindings.java.driver.variables import Variable, operand
from tfparity.target import DEVICES
from tfparity.verbs import Inputs
from tfparity.worker.driver import Foreign, Placed, Unsupported
from tfparity.worker.seam import raw


def exposed(d: Driver) -> str:
    return " ".join(sorted([*wrappers.table(d), "Const"]))


def call(d: Driver, op: str, inputs: Inputs[Foreign, Variable], attributes: dict[str, Any], name: str | None) -> object:
    tf = d.tf if name is None else d.tf.withName(name)
    if op == "Const":
        return [tf.constantOf(tensors.host(d, attributes["value"]))]
    wrapper = wrappers.find(d, op)
    if wrapper is None:
        raise Unsupported(f"no wrapper builds {op}")
    if wrapper.gap:
        raise LookupError(f"{wrapper.java_class}: {wrapper.gap}")
    if wrapper.builds != op and wrapper.inputs[len(inputs) :] == IMPLIED_INPUTS:
        inputs = [*inputs, _segment_count(d, inputs[wrapper.inputs.index("segment_ids")])]
    if len(inputs) != len(wrapper.inputs):
        raise Unsupported(f"{op} has {len(wrapper.inputs)} inputs in this core")
    arguments: list[object] = [
        list_of([*map(operand, item)]) if type(item) is list else operand(item) for item in inputs
    ]
    arguments += _attributes(d, wrapper, attributes)
    if wrapper.path:
        made = functools.reduce(getattr, wrapper.path, tf)(*arguments)
    else:
        made = java(wrapper.java_class).create(tf.scope(), *arguments)
    outputs = []
    for accessor, is_list in wrapper.outputs:
        output = getattr(made, accessor)()
        outputs += [output.get(index) for index in range(raw(output).size())] if is_list else [output]
    d.notes.get("outputs", []).extend(outputs)
    if d.placed is not None and d.graph is None:
        d.placed.append(Placed(op, device_of(outputs[0]) if outputs else DEVICES[d.device]))
    return outputs if wrapper.outputs else None if d.graph is None else made


def device_of(output: Foreign) -> str:
    """Where the op of an eager output ran. No public method tells."""
    handle = inspected("org.tensorflow.Output").class_.getDeclaredMethod("getUnsafeNativeHandle")
    handle.setAccessible(True)
    ask = inspected("org.tensorflow.internal.c_api.global.tensorflow").TFE_TensorHandleDeviceName
    with inspected("org.tensorflow.internal.c_api.TF_Status").newStatus() as status:
        return str(ask(handle.invoke(output), status).getString())


def _segment_count(d: Driver, ids: object) -> Foreign:
    zero, one = (d.tf.constant(jpype.JInt(number)) for number in (0, 1))
    last = d.tf.reduceMax(d.tf.dtypes.cast(ids, tensor_type("int32")), zero)
    return d.tf.math.maximum(d.tf.math.add(last, one), zero)


def _attributes(d: Driver, wrapper: Wrapper, attributes: dict[str, Any]) -> list[object]:
    positional = {name for name in attributes if name not in wrapper.options and name not in wrapper.inferred}
    overload = next((o for o in wrapper.overloads if positional <= {p.attribute for p in o}), None)
    if overload is None:
        unknown = positional - {parameter.attribute for parameter in wrapper.overloads[-1]}
        raise Unsupported(f"{wrapper.builds} has no attribute {min(unknown)} in this release")
    arguments = [_value(d, parameter.kind, _given(wrapper, parameter, attributes)) for parameter in overload]
    options = []
    for name, value in attributes.items():
        if option := wrapper.options.get(name):
            options.append(getattr(java(wrapper.options_class), option.java_name)(_value(d, option.kind, value)))
    if wrapper.options_class and len(overload) < len(wrapper.overloads[-1]):
        # The overload that leaves the types out takes its options as an array, not as varargs.
        options = [array_of(f"{wrapper.options_class}$Options", options)]
    return arguments + options


def _given(wrapper: Wrapper, parameter: Parameter, attributes: dict[str, Any]) -> object:
    if parameter.attribute in attributes:
        return attributes[parameter.attribute]
    if parameter.default:
        return parameter.default
    if parameter.kind == "list(type)":
        return []
    raise Unsupported(f"{wrapper.builds} cannot be called without {parameter.attribute} in this release")


def _value(d: Driver, kind: str, value: Any) -> Any:
    if kind.startswith("list("):
        items = [_value(d, kind[5:-1], item) for item in value]
        return list_of([item.class_ for item in items] if kind == "list(type)" else items)
    if kind == "type":
        return tensor_type(value)
    if kind == "shape":
        return shape_of(value)
    if kind == "tensor":
        return tensors.host(d, value)
    if kind == "func":
        return value
    if kind == "string":
        return _text(value)
    return {"int": jpype.JLong, "float": jpype.JFloat, "bool": jpype.JBoolean}[kind](value)


def _text(value: str | bytes) -> str:
    try:
        return value if isinstance(value, str) else value.decode()
    except UnicodeDecodeError:
        raise Unsupported("a string attribute is a java.lang.String, which cannot hold these bytes") from None
