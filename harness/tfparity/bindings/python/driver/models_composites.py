"""Finds the ragged and sparse tensors of a signature. TensorFlow 2 saves such an input as plain `x`, `x_1`, `x_2`."""

import re
from collections.abc import Iterator
from typing import Any

import tensorflow
from tensorflow.core.protobuf.struct_pb2 import StructuredValue
from tensorflow.python.saved_model.nested_structure_coder import decode_proto

from tfparity.bindings.python.driver.models_randomness import CALLS

_SPARSE = ("indices", "values", "dense_shape")
_INTEGERS = (tensorflow.int32.as_datatype_enum, tensorflow.int64.as_datatype_enum)

Composite = dict[str, Any]
"""A `cases.models.Composite`."""


def plain_tensors(infos: Any) -> tuple[dict[str, Any], list[Composite]]:
    """The plain tensors by name, where those that the signature itself calls ragged or sparse give their parts."""
    plain, composites = dict[str, Any](), []
    for name, info in sorted(infos.items()):
        parts, spec = [info], None
        if info.HasField("coo_sparse"):
            shape = tensorflow.TensorShape(info.tensor_shape)
            spec = tensorflow.SparseTensorSpec(shape, tensorflow.as_dtype(info.dtype))
            tensors = (getattr(info.coo_sparse, f"{role}_tensor_name") for role in _SPARSE)
            parts = [_info(type(info), *each) for each in zip(tensors, spec._component_specs, strict=True)]
        elif info.HasField("composite_tensor"):
            spec = decode_proto(StructuredValue(type_spec_value=info.composite_tensor.type_spec))
            parts = list(info.composite_tensor.components)
        if roles := _roles(spec):
            names = [f"{name}.{role}" for role in roles]
            plain |= dict(zip(names, parts, strict=True))
            composites.append(_composite(name, spec, names))
        else:
            plain[name] = info
    return plain, composites


def among(meta: Any, signature: Any) -> list[Composite]:
    """Those whose parts stand among the plain inputs."""
    declared = _declared(meta, signature)
    return list(_by_shape(meta, signature.inputs)) if declared is None else declared


def _info(kind: Any, name: str, spec: Any) -> Any:
    return kind(name=name, dtype=spec.dtype.as_datatype_enum, tensor_shape=spec.shape.as_proto())


def _roles(spec: Any) -> tuple[str, ...]:
    if isinstance(spec, tensorflow.RaggedTensorSpec) and spec.ragged_rank:
        return ("values", "row_splits", *(f"row_splits_{level}" for level in range(1, spec.ragged_rank)))
    return _SPARSE if isinstance(spec, tensorflow.SparseTensorSpec) else ()


def _composite(name: str, spec: Any, parts: list[str]) -> Composite:
    shape = None if spec.shape.rank is None else [-1 if size is None else size for size in spec.shape]
    return {"name": name, "parts": dict(zip(_roles(spec), parts, strict=True)), "shape": shape}


def _declared(meta: Any, signature: Any) -> list[Composite] | None:
    """From the function that the signature wraps, if the model keeps that function's own signature."""
    names = {info.name.removesuffix(":0"): name for name, info in signature.inputs.items()}
    outer = next((node for node in meta.graph_def.node if node.op in CALLS and set(node.input) & names.keys()), None)
    functions = {function.signature.name: function for function in meta.graph_def.library.function}
    if outer is None:
        return None
    wrapper = functions[outer.attr["f"].func.name]
    calls = [node for node in wrapper.node_def if node.op in CALLS]
    saved = meta.object_graph_def.concrete_functions
    if len(calls) != 1 or calls[0].attr["f"].func.name not in saved:
        return None
    inputs = {
        argument.name: names.get(fed) for argument, fed in zip(wrapper.signature.input_arg, outer.input, strict=False)
    }
    given = [name for each in calls[0].input if (name := inputs.get(each))]
    found = []
    for spec in tensorflow.nest.flatten(
        decode_proto(saved[calls[0].attr["f"].func.name].canonicalized_input_signature)
    ):
        if isinstance(spec, tensorflow.TypeSpec):
            count = len(tensorflow.nest.flatten(spec, expand_composites=True))
            parts, given = given[:count], given[count:]
            if len(parts) < count:
                return None
            found += [_composite(parts[0], spec, parts)] if _roles(spec) else []
    return found


def _by_shape(meta: Any, inputs: Any) -> Iterator[Composite]:
    """From the names and shapes alone. Ragged parts look like a list of plain tensors, but lead to ragged ops."""
    nodes = (node for function in meta.graph_def.library.function for node in function.node_def)
    has_ragged = any("Ragged" in node.name or "Ragged" in node.op for node in nodes)
    dims = {name: [dim.size for dim in info.tensor_shape.dim] for name, info in inputs.items()}
    integers = {name for name, info in inputs.items() if info.dtype in _INTEGERS}
    for base in sorted(inputs):
        numbered = (name for name in inputs if re.fullmatch(rf"{re.escape(base)}_\d+", name))
        rest = [base, *sorted(numbered, key=lambda name: (len(name), name))]
        while len(rest) > 1:
            first, shapes = rest[0], [dims[name] for name in rest[:3]]
            splits = next(
                (n for n, name in enumerate(rest[1:]) if name not in integers or len(dims[name]) != 1), len(rest) - 1
            )
            count = 1
            if len(shapes[0]) == 2 and shapes[1:] == [[-1], shapes[0][1:]] and {first, rest[2]} <= integers:
                count = 3
                yield _composite(first, tensorflow.SparseTensorSpec([None] * shapes[0][1]), rest[:count])
            elif has_ragged and splits and shapes[0][:1] == [-1]:
                count, rows = splits + 1, shapes[1][0]
                shape = [
                    rows - 1 if rows > 0 else None,
                    *[None] * splits,
                    *(n if n >= 0 else None for n in shapes[0][1:]),
                ]
                yield _composite(first, tensorflow.RaggedTensorSpec(shape, ragged_rank=splits), rest[:count])
            rest = rest[count:]
