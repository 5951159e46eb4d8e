"""Building graphs."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java, shape_of, tensor_type
from tfparity.bindings.java.driver.variables import operand
from tfparity.verbs import Result
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw


def new(d: Driver) -> Foreign:
    return d.own(java("org.tensorflow.Graph")())


def build(d: Driver, graph: Foreign, body: Callable[[], Result]) -> Result:
    with d.building(graph):
        return body()


def placeholder(d: Driver, dtype: str, shape: list[int] | None, name: str | None) -> Foreign:
    tf = d.tf if name is None else d.tf.withName(name)
    if shape is None:
        return tf.placeholder(tensor_type(dtype))
    return tf.placeholder(tensor_type(dtype), java("org.tensorflow.op.core.Placeholder").shape(shape_of(shape)))


def name(d: Driver, node: Foreign) -> str:
    if moved := name_in_loop(d, node):
        return moved
    output = raw(operand(node)).asOutput()
    return f"{output.op().name()}:{output.index()}"


def name_in_loop(d: Driver, node: object) -> str | None:
    """`Graph.whileLoop` copies the nodes of a body out of a graph that it then deletes; only their names lead on."""
    return next((name for inner, name in d.notes.get("in loops", ()) if inner is node), None)


def reimport(d: Driver, graph: Foreign) -> Foreign:
    copy = new(d)
    copy.importGraphDef(graph.toGraphDef())
    return copy


def mutate(d: Driver, node: Foreign, change: str, subject: int | str | None, value: Any) -> None:
    raise Unsupported("no public way to change an op once it is built")
