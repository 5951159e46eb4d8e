"""Running graphs."""

from collections.abc import Sequence

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.graphs import name_in_loop
from tfparity.bindings.java.driver.jvm import dtype_name, is_a, java, tensor_type
from tfparity.bindings.java.driver.variables import operand
from tfparity.verbs import Feeds, Nodes, Route
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw


def open(d: Driver, graph: Foreign) -> Foreign:
    config = d.config()
    session = d.own(java("org.tensorflow.Session")(graph, *([] if config is None else [config])))
    if raw(graph) in d.notes.get("to initialise", ()):
        with d.building(graph) as tf:
            session.run(tf.init())
    return session


def run(
    d: Driver, session: Foreign, fetches: Nodes, feeds: Feeds[Foreign, Foreign], targets: Nodes, route: Route
) -> Sequence[Foreign | None]:
    if route != "plain":
        raise Unsupported("a Java session has one way to fetch")
    runner = session.runner()
    for fed, tensor in feeds:
        runner = runner.feed(operand(fed), tensor)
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


def _require_tensor_types(fetches: Sequence[object]) -> None:
    """A dtype that Java lacks is a gap; a variable that cannot be fetched is not."""
    for node in fetches:
        if is_a(node, "org.tensorflow.Operand") and (dtype := dtype_name(raw(node).asOutput())) != "resource":
            tensor_type(dtype)
