"""Rewrites a SavedModel so that the nodes inside its functions can be fetched, from any binding.

Freezing would do that too, but it loses lookup tables and the names of variables, and stops at 2 GB of weights.
"""

import json
from collections.abc import Iterator
from typing import Any

import tensorflow
from tensorflow.python.framework.function_def_to_graph import function_def_to_graph_def
from tensorflow.python.saved_model.loader_impl import parse_saved_model

from tfparity.bindings.python.driver.driver import Driver
from tfparity.bindings.python.driver.models import meta_graph
from tfparity.bindings.python.driver.models_composites import plain_tensors
from tfparity.bindings.python.driver.models_randomness import CALLS
from tfparity.program import Array

_PASSING_ON = ("Identity", "IdentityN", "Placeholder")


def inline(d: Driver, path: str, tags: list[str], key: str, taken: dict[str, int]) -> dict[str, Array | str]:
    saved = parse_saved_model(path)
    meta = meta_graph(saved, tags)
    functions = {function.signature.name: function for function in meta.graph_def.library.function}
    signature = meta.signature_def[key]
    outputs = [info.name for info in plain_tensors(signature.outputs)[0].values()]
    graph = _imported(meta.graph_def)
    needed = {op.name for op in _ancestors(graph, outputs, set())}
    calls = [node.name for node in meta.graph_def.node if node.name in needed and node.op in CALLS]
    # Calls are numbered across all signatures; named for its own, a node has one name in every export.
    prefixes = {calls[0]: key} if len(calls) == 1 and key.isascii() and key.isidentifier() and key[0] != "_" else {}
    # The graph is where a call by a function's bare name finds that function.
    with graph.as_default():
        nodes = [
            flat
            for node in meta.graph_def.node
            for flat in (_opened(node, functions, taken, prefixes.get(node.name)) if node.name in needed else [node])
        ]
    flattened = tensorflow.compat.v1.GraphDef(node=nodes, library=meta.graph_def.library)
    flattened.versions.CopyFrom(meta.graph_def.versions)
    meta.graph_def.CopyFrom(flattened)
    fed = {info.name for info in plain_tensors(signature.inputs)[0].values()}
    tensors = list(_fetchable(_ancestors(_imported(flattened), outputs, fed)))
    content = saved.SerializeToString()
    return {"model": Array("uint8", (len(content),), content), "tensors": json.dumps(tensors)}


def _imported(graph_def: Any) -> Any:
    with tensorflow.Graph().as_default() as graph:
        tensorflow.graph_util.import_graph_def(graph_def, name="")
    return graph


def _ancestors(graph: Any, outputs: list[str], fed: set[str]) -> list[Any]:
    """In the order of the import, which puts each node after its inputs."""
    found, waiting = set(), [graph.as_graph_element(name) for name in outputs]
    while waiting:
        tensor = waiting.pop()
        op = getattr(tensor, "op", tensor)
        if op not in found and tensor.name not in fed:
            found.add(op)
            waiting += [*op.inputs, *op.control_inputs]
    return [op for op in graph.get_operations() if op in found]


def _callee(node: Any, functions: dict[str, Any], taken: dict[str, int]) -> Any:
    if node.op in CALLS:
        return functions[node.attr["f"].func.name]
    if node.name not in taken:
        return functions.get(node.op)
    if "branches" not in node.attr:
        return functions[node.attr["then_branch" if taken[node.name] else "else_branch"].func.name]
    branches, index = node.attr["branches"].list.func, taken[node.name]
    return functions[branches[index if 0 <= index < len(branches) else -1].name]


def _opened(call: Any, functions: dict[str, Any], taken: dict[str, int], prefix: str | None = None) -> Iterator[Any]:
    """The body of a call, its names after the call's, and last a node that stands for the call; or any other node."""
    function = _callee(call, functions, taken)
    if function is None:
        yield call
        return

    def inner(name: str) -> str:
        return f"{'^' * name.startswith('^')}{prefix or call.name}/{name.removeprefix('^')}"

    body, flat_names = function_def_to_graph_def(function)
    waits = [name for name in call.input if name.startswith("^")]
    given = [name for name in call.input if not name.startswith("^")][call.name in taken :]
    arguments = {argument.name: name for argument, name in zip(function.signature.input_arg, given, strict=True)}
    for node in body.node:
        node.attr.pop("_class", None)
        node.input[:] = map(inner, node.input)
        if node.name in arguments:
            dtype = node.attr["dtype"].type
            node.op, node.input[:] = "Identity", [arguments[node.name], *waits]
            node.ClearField("attr")
            node.attr["T"].type = dtype
        node.name = inner(node.name)
        yield from _opened(node, functions, taken)
    results = function.signature.output_arg
    end = tensorflow.compat.v1.NodeDef(name=call.name, op="IdentityN" if results else "NoOp")
    end.input.extend(inner(flat_names[function.ret[result.name]]) for result in results)
    end.input.extend(inner(f"^{name}") for name in function.control_ret.values())
    if results:
        end.attr["T"].list.type.extend(result.type for result in results)
    yield end


def _fetchable(ops: list[Any]) -> Iterator[dict[str, Any]]:
    """A loop or branch of TensorFlow 1 shows only at its end: what is inside may be dead, or have many values."""
    depths: dict[Any, int] = {}
    for op in ops:
        sources = [tensor.op for tensor in op.inputs]
        depth = max((depths.get(source, 0) for source in [*sources, *op.control_inputs]), default=0)
        if not any(source.type in ("LoopCond", "NextIteration") for source in sources):
            depth += (op.type in ("Enter", "Switch")) - (op.type in ("Exit", "Merge"))
        depths[op] = depth
        if depth > 0 or op.type in _PASSING_ON:
            continue
        for tensor in op.outputs:
            if users := tensor.consumers() or op.outputs[: tensor.value_index == 0]:
                user = getattr(users[0], "op", users[0])
                yield {
                    "name": tensor.name,
                    "op": op.type,
                    "dtype": tensor.dtype.base_dtype.name,
                    "first_input": op.inputs[0].name if op.inputs else "",
                    "user": f"{user.name} ({user.type})" if user is not op and user.type not in _PASSING_ON else "",
                }
