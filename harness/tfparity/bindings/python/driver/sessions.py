"""Running graphs."""

from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Unsupported
from tfparity.worker.seam import raw


def open(d: Driver, graph: Any) -> Any:
    # An explicit configuration has soft placement off, as in the other bindings; the implicit one has it on.
    config = d.tf.compat.v1.ConfigProto(**({"device_count": {"CPU": 2}} if d.device.endswith("CPU:1") else {}))
    session = d.tf.compat.v1.Session(graph=graph, config=config)
    d.opened.callback(raw(session).close)
    if raw(graph).get_collection("variables"):
        with graph.as_default():
            session.run(d.tf.compat.v1.global_variables_initializer())
    return session


def run(d: Driver, session: Any, fetches: list[Any], feeds: list[Any], targets: list[Any], route: str) -> list[Any]:
    if route != "plain":
        raise Unsupported("a Python session has one way to fetch")
    operations = [getattr(target, "op", target) for target in targets]
    results = session.run([*fetches, *operations], feed_dict=dict(feeds))
    return [results[index] for index in range(len(fetches))]
