"""Building graphs."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java, shape_of, tensor_type
from tfparity.bindings.java.driver.variables import operand
from tfparity.worker.driver import Unsupported
from tfparity.worker.seam import raw


def new(d: Driver) -> Any:
    return d.own(java("org.tensorflow.Graph")())


def build(d: Driver, graph: Any, body: Callable[[], Any]) -> None:
    with d.building(graph):
        body()


def placeholder(d: Driver, dtype: str, shape: list[int] | None, name: str | None) -> Any:
    tf = d.tf if name is None else d.tf.withName(name)
    if shape is None:
        return tf.placeholder(tensor_type(dtype))
    return tf.placeholder(tensor_type(dtype), java("org.tensorflow.op.core.Placeholder").shape(shape_of(shape)))


def name(d: Driver, node: Any) -> str:
    if moved := name_in_loop(d, node):
        return moved
    output = raw(operand(node)).asOutput()
    return f"{output.op().name()}:{output.index()}"


def name_in_loop(d: Driver, node: Any) -> str | None:
    """`Graph.whileLoop` copies the nodes of a body out of a graph that it then deletes; only their names lead on."""
    return next((name for inner, name in d.notes.get("in loops", ()) if inner is node), None)


def reimport(d: Driver, graph: Any) -> Any:
    copy = new(d)
    copy.importGraphDef(graph.toGraphDef())
    return copy


def mutate(d: Driver, node: Any, change: str, subject: Any, value: Any) -> None:
    raise Unsupported("no public way to change an op once it is built")
