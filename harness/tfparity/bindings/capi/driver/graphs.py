"""Building graphs."""

from collections.abc import Callable

from tfparity.bindings.capi.driver import ops
from tfparity.bindings.capi.driver.driver import Driver, Graph, Operand
from tfparity.bindings.capi.driver.library import Output
from tfparity.verbs import Result
from tfparity.worker.driver import absent


def new(d: Driver) -> Graph:
    d.opened.callback(d.c.TF_DeleteGraph, pointer := d.c.TF_NewGraph())
    return Graph(pointer)


def build(d: Driver, graph: Graph, body: Callable[[], Result]) -> Result:
    outer, d.graph = d.graph, graph
    try:
        return body()
    finally:
        d.graph = outer


def placeholder(d: Driver, dtype: str, shape: list[int] | None, name: str | None) -> Operand:
    return ops.first(d, "Placeholder", [], {"dtype": dtype, "shape": shape}, name)


def name(d: Driver, node: Operand) -> str:
    assert isinstance(node, Output)
    node = d.renamed.get(node.operation.value, node)
    return f"{d.c.TF_OperationName(node.operation).decode()}:{node.index}"


def reimport(d: Driver, graph: Graph) -> Graph:
    copy, definition, options = new(d), d.c.TF_NewBuffer(), d.c.TF_NewImportGraphDefOptions()
    d.opened.callback(d.c.TF_DeleteBuffer, definition)
    d.opened.callback(d.c.TF_DeleteImportGraphDefOptions, options)
    d.c.checked("TF_GraphToGraphDef", graph.pointer, definition)
    d.c.checked("TF_GraphImportGraphDef", copy.pointer, definition, options)
    return copy


mutate = absent
