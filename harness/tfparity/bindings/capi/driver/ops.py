"""Any op by name, eagerly or in the graph being built."""

import ctypes
from collections.abc import Callable
from ctypes import c_char_p, c_float, c_int, c_int64, c_size_t, c_ubyte, c_void_p
from typing import Any

from tfparity.bindings.capi.driver.buffers import allocate
from tfparity.bindings.capi.driver.driver import Driver, Operand, Tensor, Variable
from tfparity.bindings.capi.driver.library import DTYPE_NAMES, DTYPES, Output, Pointer, array_of
from tfparity.verbs import Inputs
from tfparity.worker.driver import Unsupported, absent

MAX_OUTPUTS = 1024
_KINDS = ("String", "Int", "Float", "Bool", "Type", "Shape", "Tensor", "Placeholder", "Function")
_SCALARS: dict[str, Any] = {"Int": c_int64, "Float": c_float, "Bool": c_ubyte, "Type": c_int}


def call(
    d: Driver,
    op: str,
    inputs: Inputs[Operand, Variable],
    attributes: dict[str, Any],
    name: str | None = None,
) -> Any:
    inputs = [item.node if isinstance(item, Variable) else item for item in inputs]
    return (_add if d.graph else _execute)(d, op, inputs, attributes, name)


def first(
    d: Driver, op: str, inputs: Inputs[Operand, Variable], attributes: dict[str, Any], name: str | None = None
) -> Operand:
    outputs: list[Operand] = call(d, op, inputs, attributes, name)
    return outputs[0]


def constant(d: Driver, held: Tensor) -> Operand:
    if d.graph:
        return first(d, "Const", [], {"value": held, "dtype": DTYPE_NAMES[d.c.TF_TensorType(held)]})
    return d.handle(d.c.checked("TFE_NewTensorHandle", held))


def _add(d: Driver, op: str, inputs: list[Any], attributes: dict[str, Any], name: str | None) -> Any:
    assert d.graph is not None
    settings = _settings(d, op, attributes)
    description = d.c.TF_NewOperation(d.graph.pointer, op.encode(), (name or f"{op}_{next(d.numbers)}").encode())
    d.c.TF_SetDevice(description, b"" if (op, attributes.get("dtype")) == ("Const", "string") else d.device)
    for item in inputs:
        if isinstance(item, list):
            d.c.TF_AddInputList(description, array_of(Output, item), len(item))
        else:
            d.c.TF_AddInput(description, item)
    for kind, arguments in settings:
        d.c.checked(f"TF_SetAttr{kind}", description, *arguments)
    operation = d.c.checked("TF_FinishOperation", description)
    return [Output(operation, index) for index in range(d.c.TF_OperationNumOutputs(operation))] or operation


def _execute(d: Driver, op: str, inputs: list[Any], attributes: dict[str, Any], name: str | None) -> Any:
    operation = d.c.checked("TFE_NewOp", d.context, op.encode())
    d.opened.callback(d.c.TFE_DeleteOp, operation)
    d.c.checked("TFE_OpSetDevice", operation, d.device)
    # Inputs go first: setting an attribute stops the core from inferring the others.
    for item in inputs:
        if isinstance(item, list):
            d.c.checked("TFE_OpAddInputList", operation, array_of(c_void_p, item), len(item))
        else:
            d.c.checked("TFE_OpAddInput", operation, item)
    for kind, arguments in _settings(d, op, attributes):
        d.c.checked(f"TFE_OpSetAttr{kind}", operation, *arguments)
    outputs, count = (Pointer * MAX_OUTPUTS)(), c_int(MAX_OUTPUTS)
    d.c.checked("TFE_Execute", operation, outputs, ctypes.byref(count))
    return [d.handle(outputs[index]) for index in range(count.value)] or None


def _settings(d: Driver, op: str, attributes: dict[str, Any]) -> list[tuple[str, list[Any]]]:
    """The setter's suffix and arguments for each attribute. Setters that take no status ignore the extra argument."""
    settings = []
    for name, value in attributes.items():
        is_list = c_ubyte()
        kind = _KINDS[
            d.c.checked("TFE_OpNameGetAttrType", d.context, op.encode(), name.encode(), ctypes.byref(is_list))
        ]
        arguments = _list(kind, value) if is_list.value else _single(d, kind, value)
        settings.append((kind + "List" * is_list.value, [name.encode(), *arguments]))
    return settings


def _plain(kind: str) -> Callable[[Any], Any]:
    if kind == "String":
        return lambda text: text.encode() if isinstance(text, str) else text
    return DTYPES.__getitem__ if kind == "Type" else lambda value: value


def _single(d: Driver, kind: str, value: Any) -> list[Any]:
    value = _plain(kind)(value)
    if kind == "String":
        return [value, c_size_t(len(value))]
    if kind == "Shape":
        return [array_of(c_int64, value or []), -1 if value is None else len(value)]
    if kind == "Tensor":
        return [value if isinstance(value, Tensor) else allocate(d, value)]
    return [_scalar(kind)(value)]


def _list(kind: str, values: list[Any]) -> list[Any]:
    values = [_plain(kind)(value) for value in values]
    if kind == "String":
        return [array_of(c_char_p, values), array_of(c_size_t, [len(value) for value in values]), len(values)]
    if kind == "Shape":
        sizes = array_of(ctypes.POINTER(c_int64), [array_of(c_int64, shape or []) for shape in values])
        return [sizes, array_of(c_int, [-1 if shape is None else len(shape) for shape in values]), len(values)]
    return [array_of(_scalar(kind), values), len(values)]


def _scalar(kind: str) -> Any:
    if kind not in _SCALARS:
        raise Unsupported(f"the witness cannot set an attribute of the kind {kind}")
    return _SCALARS[kind]


exposed = absent
