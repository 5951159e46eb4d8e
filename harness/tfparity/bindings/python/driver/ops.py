"""Any op by its registered name, through `tf.raw_ops`."""

import functools
import keyword
from typing import Any

from tensorflow.python.framework import op_def_registry

from tfparity.bindings.python.driver.driver import Driver
from tfparity.bindings.python.driver.tensors import content
from tfparity.verbs import Inputs
from tfparity.worker.driver import Foreign, Placed, Unsupported
from tfparity.worker.seam import raw


def call(d: Driver, op: str, inputs: Inputs[Foreign, Foreign], attributes: dict[str, Any], name: str | None) -> object:
    if not hasattr(raw(d.tf).raw_ops, op):
        raise Unsupported(f"tf.raw_ops has no {op}", "api" if op_def_registry.get(op) else "op")
    input_names, kinds, has_outputs = _definition(op)
    keywords: dict[str, object] = dict(zip(input_names, inputs, strict=True))
    for attribute, value in attributes.items():
        if attribute not in kinds:
            raise Unsupported(f"{op} has no attribute {attribute} in this core", "op")
        keywords[_parameter(attribute)] = _attribute(d, kinds[attribute], value)
    if name is not None:
        keywords["name"] = name
    result = getattr(d.tf.raw_ops, op)(**{_RENAMED.get((op, key), key): value for key, value in keywords.items()})
    outputs = flattened(result) if has_outputs else []
    if d.placed is not None and d.tf.executing_eagerly():
        d.placed.append(Placed(op, str(outputs[0].device) if outputs else d.device))
    return outputs if has_outputs else result


def exposed(d: Driver) -> str:
    return " ".join(name for name in dir(raw(d.tf).raw_ops) if op_def_registry.get(name))


# The API definitions give a few arguments another name than the op definition does.
_RENAMED = {
    **{
        (op, "reduction_indices"): "axis" for op in ("All", "Any", "EuclideanNorm", "Max", "Mean", "Min", "Prod", "Sum")
    },
    ("ExpandDims", "dim"): "axis",
    ("Select", "t"): "x",
    ("Select", "e"): "y",
    ("Split", "split_dim"): "axis",
    ("SplitV", "split_dim"): "axis",
    ("Squeeze", "squeeze_dims"): "axis",
    ("Where", "input"): "condition",
}


@functools.cache
def _definition(op: str) -> tuple[list[str], dict[str, str], bool]:
    definition = op_def_registry.get(op)
    kinds = {attribute.name: attribute.type for attribute in definition.attr}
    return [_parameter(argument.name) for argument in definition.input_arg], kinds, bool(definition.output_arg)


def _parameter(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def _attribute(d: Driver, kind: str, value: Any) -> object:
    if kind.startswith("list("):
        return [_attribute(d, kind[5:-1], item) for item in value]
    if kind == "type":
        return d.dtype(value)
    if kind == "shape":
        return d.tf.TensorShape(None if value is None else [None if size < 0 else size for size in value])
    if kind == "func":
        return value.get_concrete_function()
    if kind == "tensor":
        return d.tf.make_tensor_proto(content(d, value), dtype=d.dtype(value.dtype))
    return value


def flattened(result: Foreign) -> list[Foreign]:
    if isinstance(raw(result), list | tuple):
        return [output for index in range(len(raw(result))) for output in flattened(result[index])]
    return [result]
