"""Running graphs."""

from typing import Any

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.graphs import name_in_loop
from tfparity.bindings.java.driver.jvm import dtype_name, is_a, java, tensor_type
from tfparity.bindings.java.driver.variables import operand
from tfparity.worker.driver import Unsupported
from tfparity.worker.seam import raw


def open(d: Driver, graph: Any) -> Any:
    config = d.config()
    session = d.own(java("org.tensorflow.Session")(graph, *([] if config is None else [config])))
    if raw(graph) in d.notes.get("to initialise", ()):
        with d.building(graph) as tf:
            session.run(tf.init())
    return session


def run(d: Driver, session: Any, fetches: list[Any], feeds: list[Any], targets: list[Any], route: str) -> list[Any]:
    if route != "plain":
        raise Unsupported("a Java session has one way to fetch")
    runner = session.runner()
    for node, tensor in feeds:
        runner = runner.feed(operand(node), tensor)
    for node in fetches:
        runner = runner.fetch(name_in_loop(d, node) or operand(node))
    for node in targets:
        runner = runner.addTarget(operand(node))
    try:
        results = runner.run()
    except Exception as error:
        if "No tensor type has been registered" in str(error):
            _require_tensor_types(fetches)
        raise
    return [d.own(results.get(index)) for index in range(len(fetches))]


def _require_tensor_types(fetches: list[Any]) -> None:
    """A dtype that Java lacks is a gap; a variable that cannot be fetched is not."""
    for node in fetches:
        if is_a(node, "org.tensorflow.Operand") and (dtype := dtype_name(raw(node).asOutput())) != "resource":
            tensor_type(dtype)
