"""The core's op definitions, with their CPU kernels and Python's gradients."""

from typing import Any

from msgspec import json
from tensorflow.python.framework import kernels, op_def_registry, ops

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw

_FIELDS = {"int": "i", "float": "f", "bool": "b", "string": "s", "type": "type"}


def definitions(d: Driver) -> str:
    tf = raw(d.tf)
    cpu: dict[str, list[dict[str, list[str]]]] = {}
    for kernel in kernels.get_all_registered_kernels().kernel:
        if kernel.device_type in ("CPU", "DEFAULT") and not kernel.label:
            allowed = {c.name: [_dtype(tf, n) for n in c.allowed_values.list.type] for c in kernel.constraint}
            cpu.setdefault(kernel.op, []).append(allowed)
    found = filter(None, map(op_def_registry.get, sorted(dir(tf.raw_ops))))
    return json.encode({op.name: _definition(tf, op, cpu.get(op.name, [])) for op in found}).decode()


def _definition(tf: Foreign, op: Any, cpu: list[dict[str, list[str]]]) -> dict[str, object]:
    registry = ops._gradient_registry._registry
    return {
        "name": op.name,
        "inputs": [_argument(tf, argument) for argument in op.input_arg],
        "outputs": [_argument(tf, argument) for argument in op.output_arg],
        "attributes": [_attribute(tf, attribute) for attribute in op.attr],
        "kernels": cpu,
        "stateful": op.is_stateful,
        "removed": 0 < op.deprecation.version <= tf.version.GRAPH_DEF_VERSION,
        "differentiable": op.name in registry and ops._gradient_registry.lookup(op.name) is not None,
    }


def _argument(tf: Foreign, argument: Foreign) -> dict[str, object]:
    return {
        "name": argument.name,
        "dtype": _dtype(tf, argument.type) if argument.type else "",
        "type_attribute": argument.type_attr,
        "count_attribute": argument.number_attr,
        "types_attribute": argument.type_list_attr,
        "ref": argument.is_ref,
    }


def _attribute(tf: Foreign, attribute: Any) -> dict[str, object]:
    allowed = attribute.allowed_values.list
    optional = attribute.HasField("default_value")
    return {
        "name": attribute.name,
        "kind": attribute.type,
        "optional": optional,
        "default": _value(tf, attribute.type, attribute.default_value) if optional else None,
        "allowed": [_dtype(tf, number) for number in allowed.type] + [text.decode() for text in allowed.s],
        "minimum": attribute.minimum if attribute.has_minimum else None,
    }


def _value(tf: Foreign, kind: str, value: Foreign) -> object:
    """Shapes, tensors and functions are left out, as None."""
    field = _FIELDS.get(kind.removeprefix("list(").removesuffix(")"))
    if field is None:
        return None
    listed = kind.startswith("list(")
    items = getattr(value.list, field) if listed else [getattr(value, field)]
    plain = [_dtype(tf, item) if field == "type" else item.decode() if field == "s" else item for item in items]
    return plain if listed else plain[0]


def _dtype(tf: Foreign, number: Foreign) -> str:
    return str(tf.as_dtype(number).name) if number else "invalid"
