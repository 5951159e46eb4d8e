"""What an op's definition says of a call: whether it can be made again, and with which inputs and attributes."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy
import tensorflow
from tensorflow.python.framework import op_def_registry

Attributes = dict[str, Any]
"""As the eager runtime takes them."""

# These compute nothing. A variable is read back after each call that changes it.
IDLE = frozenset(
    """Assert DeleteIterator DeleteMemoryCache DeleteMultiDeviceIterator DeleteSeedGenerator
    DestroyResourceOp DisableCopyOnRead NoOp PrintV2 ReadVariableOp VarHandleOp VarIsInitializedOp""".split()  # noqa: SIM905
)
_ON_VARIABLES = re.compile(r"Assign(Add|Sub)?VariableOp$|Resource(Apply|SparseApply|Scatter|Gather|StridedSliceAssign)")
_OUTSIDE = re.compile(
    r"File|^Debug|Print|Summary|^(Save|Restore|MergeV2Check|Load|GenerateVocab|Collective|Nccl|Rpc|Timestamp)"
)
_PURE_THOUGH_STATEFUL = ("CheckNumerics", "CheckNumericsV2")
# They tell XLA that a product is part of a gradient, and change no result.
_HINTS = ("grad_a", "grad_b", "grad_x", "grad_y")
_HANDLES = (tensorflow.resource, tensorflow.variant)
_FIELDS = {"int": "i", "float": "f", "bool": "b", "string": "s", "type": "type"}

definition = functools.cache(op_def_registry.get)


def obstacle(op: str, tensors: Sequence[Any]) -> str:
    """Why a call with these tensors cannot be made again in another process; empty if it can."""
    if why := _obstacle(op):
        return why
    if _ON_VARIABLES.match(op):
        return "its variable holds no plain tensor" * any(each.dtype == tensorflow.variant for each in tensors)
    held = any(tensor.dtype in _HANDLES for tensor in tensors)
    return "it works on a tensor list, a table or other state of the Python process" * held


@functools.cache
def _obstacle(op: str) -> str:
    found = definition(op)
    if found is None:
        return "it is a function whose graph was not seen"
    if "PyFunc" in op:
        return "it calls back into Python"
    if re.search("Dataset|Iterator|SeedGenerator|^DummyMemoryCache", op):
        return "it belongs to a dataset, which is not carried over, nor are the functions that it maps"
    if _OUTSIDE.search(op):
        return "it reads or writes outside the process"
    if any("func" in attribute.type or "tensor" in attribute.type for attribute in found.attr):
        return "it has a function or a tensor as an attribute"
    draws = any(attribute.name == "seed2" for attribute in found.attr)
    pure = not found.is_stateful or draws or _ON_VARIABLES.match(op) or op in _PURE_THOUGH_STATEFUL
    return "" if pure else "it works on a tensor list, a table or other state of the Python process"


def sizes(arguments: Sequence[Any], attributes: Attributes) -> Iterator[int | None]:
    """How many tensors each input or output of a definition is; None for one that is no list."""
    for argument in arguments:
        if argument.number_attr:
            yield attributes[argument.number_attr]
        else:
            yield len(attributes[argument.type_list_attr]) if argument.type_list_attr else None


def settings(op: str, attributes: Attributes) -> dict[str, Any]:
    """The attributes that a user would write: those that neither the inputs nor the defaults give."""
    given = ((name, kind, attributes.get(name), default) for name, kind, default in _settable(op))
    # None is the runtime's word for "not given", and also for a shape of unknown rank.
    plain = ((n, _plain(kind, v), default) for n, kind, v, default in given if v is not None or not default)
    return {name: value for name, value, default in plain if [value] != default}


def types(op: str) -> dict[str, object]:
    """The default of each dtype that a user may choose."""
    return {name: default[0] for name, kind, default in _settable(op) if kind == "type" and default and default[0]}


@functools.cache
def _settable(op: str) -> list[tuple[str, str, list[object]]]:
    found = definition(op)
    inferred = {name for a in found.input_arg for name in (a.type_attr, a.number_attr, a.type_list_attr)}
    return [(a.name, a.type, _default(a)) for a in found.attr if a.name not in (*inferred, *_HINTS)]


def _default(attribute: Any) -> list[object]:
    """Empty if it has none."""
    if not attribute.HasField("default_value"):
        return []
    kind = attribute.type.removeprefix("list(").removesuffix(")")
    holder = attribute.default_value if kind == attribute.type else attribute.default_value.list
    return [_plain(attribute.type, getattr(holder, _FIELDS.get(kind, kind)))]


def _plain(kind: str, value: Any) -> object:
    if kind.startswith("list("):
        return [_plain(kind[5:-1], item) for item in value]
    if kind == "type":
        return tensorflow.as_dtype(value).name if value else None
    if kind == "shape":
        shape = tensorflow.TensorShape(value)
        return None if shape.rank is None else [-1 if size is None else size for size in shape.as_list()]
    if kind == "string":
        content = tensorflow.compat.as_bytes(value)
        return text if (text := content.decode(errors="replace")).encode() == content else content
    # The core keeps a float attribute in 32 bits, so only then does a default equal itself.
    return float(str(numpy.float32(value))) if kind == "float" else bool(value) if kind == "bool" else int(value)


def attributes_of(node: Any) -> Attributes:
    """Those of a node of a graph."""

    def eager(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(eager, value))
        if hasattr(value, "unknown_rank"):
            return None if value.unknown_rank else [None if dim.size < 0 else dim.size for dim in value.dim]
        return getattr(value, "as_datatype_enum", value)

    return {each.name: eager(node.get_attr(each.name)) for each in getattr(definition(node.type), "attr", ())}
