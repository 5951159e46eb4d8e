"""Loading, calling and describing SavedModels."""

import itertools
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tensorflow
from tensorflow.python.framework import op_def_registry
from tensorflow.python.saved_model.loader_impl import parse_saved_model

from tfparity.bindings.python.driver import sessions
from tfparity.bindings.python.driver.driver import Driver
from tfparity.bindings.python.driver.models_composites import among, plain_tensors
from tfparity.bindings.python.driver.models_randomness import Flow
from tfparity.program import Array
from tfparity.worker.driver import Foreign, Refusal, absent
from tfparity.worker.seam import raw

_WORDS = 32
_LONGEST_WORD = 40


def load(d: Driver, path: str, tags: list[str]) -> Foreign:
    _place_softly(d)
    return d.tf.saved_model.load(path, tags=tags)


def call(d: Driver, model: Foreign, key: str, inputs: dict[str, Foreign]) -> dict[str, Foreign]:
    _place_softly(d)
    if key not in raw(model).signatures:
        raise Refusal(f"the loaded model has no signature {key}")
    outputs = model.signatures[key](**{name: d.tf.constant(value) for name, value in inputs.items()})
    return {name: outputs[name].numpy() for name in sorted(raw(outputs))}


def input_rank(d: Driver, model: Foreign, key: str, name: str) -> int:
    rank = model.signatures[key].structured_input_signature[1][name].shape.rank
    return -1 if raw(rank) is None else int(rank)


def input_size(d: Driver, model: Foreign, key: str, name: str, axis: int) -> int:
    size = model.signatures[key].structured_input_signature[1][name].shape[axis]
    return -1 if raw(size) is None else int(size)


def session(d: Driver, path: str, tags: list[str]) -> Foreign:
    graph = d.tf.Graph()
    with graph.as_default():
        opened = d.tf.compat.v1.Session(graph=graph)
        d.tf.compat.v1.saved_model.load(opened, tags, path)
    return opened


def describe(d: Driver, path: str) -> str:
    metas = parse_saved_model(path).meta_graphs
    if not metas:
        raise Refusal("the file holds no graph")
    signatures = [signature for meta in metas for signature in _signatures(meta)]
    texts = (word.decode(errors="replace") for word in _words(path, metas[0]) if 0 < len(word) <= _LONGEST_WORD)
    return json.dumps({"signatures": signatures, "words": list(itertools.islice(texts, _WORDS))})


def libraries(d: Driver, path: str, folders: list[str]) -> str:
    found: dict[str, list[str]] = {}
    for graph in (meta.graph_def for meta in parse_saved_model(path).meta_graphs):
        functions = {function.signature.name: function.node_def for function in graph.library.function}
        ops = {node.op for body in (graph.node, *functions.values()) for node in body} - functions.keys()
        found |= {op: [] for op in sorted(ops) if op_def_registry.get(op) is None}
    installed = (package for place in sys.path for package in Path(place).glob("tensorflow_*"))
    places = (map(Path, folders) if folders else installed) if found else ()
    for file in sorted({file.resolve() for place in places for file in place.rglob("*.so")}):
        content = file.read_bytes()
        for op, files in found.items():
            # An extension module of Python may name an op too.
            files += (
                [str(file)]
                if re.search(rb"\0%b\0" % re.escape(op.encode()), content) and b"PyInit_" not in content
                else []
            )
    return json.dumps(found)


def op_library(d: Driver, path: str) -> None:
    d.tf.load_op_library(path)


def run(d: Driver, model: Foreign, names: list[str], feeds: list[tuple[str, Foreign]]) -> Sequence[Foreign | None]:
    return sessions.run(d, model, names, feeds, [], "plain")


def unknown_to(d: Driver, path: str, tags: list[str], registered: Array) -> str:
    from tensorflow.core.framework.op_def_pb2 import OpList

    known = {op.name: {attr.name for attr in op.attr} for op in OpList.FromString(registered.data).op}
    graph = meta_graph(parse_saved_model(path), tags).graph_def
    bodies = {f"the function {function.signature.name}": function.node_def for function in graph.library.function}
    functions = {function.signature.name for function in graph.library.function}
    gaps: dict[tuple[str, str], str] = {}
    for where, nodes in {"the main graph": graph.node, **bodies}.items():
        for node in (node for node in nodes if node.op not in functions):
            if node.op not in known:
                gaps.setdefault((node.op, f"the op {node.op}"), where)
                continue
            for name in sorted(set(node.attr) - known[node.op]):
                if not name.startswith("_"):
                    gaps.setdefault((node.op, f"the attribute {name} of {node.op}"), where)
    return "\n".join(f"{op}\t{what} (in {where})" for (op, what), where in gaps.items())


def meta_graph(saved: Any, tags: list[str]) -> Any:
    return next(meta for meta in saved.meta_graphs if set(meta.meta_info_def.tags) == set(tags))


def _place_softly(d: Driver) -> None:
    # As Python does by default: no whole model has a GPU kernel for each of its ops.
    tensorflow.config.set_soft_device_placement(True)
    d.opened.callback(tensorflow.config.set_soft_device_placement, False)


def _signatures(meta: Any) -> Iterator[dict[str, Any]]:
    flow = Flow(meta.graph_def)
    for key, signature in sorted(meta.signature_def.items()):
        if not key.startswith("__saved_model_"):
            (taken, composites), (given, composite_outputs) = (
                plain_tensors(signature.inputs),
                plain_tensors(signature.outputs),
            )
            inputs, outputs = _ports(taken), _ports(given)
            fed = {port["tensor"].partition(":")[0] for port in inputs.values()}
            random = {name: op for name, port in outputs.items() if (op := flow.random_op(port["tensor"], fed))}
            yield {
                "tags": sorted(meta.meta_info_def.tags),
                "key": key,
                "inputs": inputs,
                "outputs": outputs,
                "random": random,
                "composites": composites or among(meta, signature),
                "plain": not (composites or composite_outputs),
            }


def _ports(infos: dict[str, Foreign]) -> dict[str, dict[str, Any]]:
    return {
        name: {
            "tensor": info.name,
            "dtype": tensorflow.as_dtype(info.dtype).base_dtype.name if info.dtype else "composite",
            "shape": None if info.tensor_shape.unknown_rank else [dim.size for dim in info.tensor_shape.dim],
        }
        for name, info in sorted(infos.items())
    }


def _words(path: str, meta: Any) -> Iterator[bytes]:
    """The first lines of each asset, and the first keys of each table that is kept in the graph."""
    for asset in sorted(Path(path).glob("assets/*")):
        if asset.is_file():
            with asset.open("rb") as file:
                yield from file.read(1024).splitlines()[: _WORDS // 2]
    for node in meta.graph_def.node:
        if node.op == "Const" and node.attr["value"].tensor.tensor_shape.dim and "save" not in node.name:
            yield from node.attr["value"].tensor.string_val[: _WORDS // 2]


registered = absent
