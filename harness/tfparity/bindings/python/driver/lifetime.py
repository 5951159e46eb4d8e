"""The verbs of the lifetime suite; `docs/suites/lifetime.md` defines them."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Unsupported


def blank(d: Driver, shape: list[int]) -> Any:
    return d.np.empty(shape, "float32")


def put(d: Driver, held: Any, number: float) -> None:
    held[0, 0] = number


def first(d: Driver, held: Any, rank: int) -> Any:
    return held[(0,) * rank]


def row(d: Driver, held: Any) -> Any:
    return held[0]


def cross(d: Driver, size: int) -> Any:
    return d.np.empty(size, "uint8")


def closable(d: Driver, subject: str) -> None:
    if subject != "session":
        raise Unsupported(f"a {subject} cannot be closed; it lives as long as it is referred to")


def session(d: Driver, graph: Any) -> Any:
    # `sessions.open` would keep it, and with it the graph, until the program ends.
    config = d.tf.compat.v1.ConfigProto(**({"device_count": {"CPU": 2}} if d.device.endswith("CPU:1") else {}))
    return d.tf.compat.v1.Session(graph=graph, config=config)


def eagerly(d: Driver, asynchronous: bool, body: Callable[[], Any]) -> Any:
    if not asynchronous:
        return body()
    d.tf.config.experimental.set_synchronous_execution(False)
    try:
        return body()
    finally:
        d.tf.experimental.async_clear_error()
        d.tf.config.experimental.set_synchronous_execution(True)


def function(d: Driver, body: Callable[[Any], Any], example: Any) -> Any:
    return d.tf.function(lambda x: body(x), autograph=False).get_concrete_function(example)


def invoke(d: Driver, traced: Any, held: Any) -> Any:
    return traced(d.tf.constant(held)).numpy()
