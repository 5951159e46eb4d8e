"""The verbs of the lifetime suite."""

from collections.abc import Callable

from tfparity.bindings.python.driver.driver import Driver
from tfparity.verbs import Body, Result
from tfparity.worker.driver import Foreign, Unsupported


def blank(d: Driver, shape: list[int]) -> Foreign:
    return d.np.empty(shape, "float32")


def put(d: Driver, held: Foreign, number: float) -> None:
    held[0, 0] = number


def first(d: Driver, held: Foreign, rank: int) -> object:
    return held[(0,) * rank]


def row(d: Driver, held: Foreign) -> Foreign:
    return held[0]


def cross(d: Driver, size: int) -> Foreign:
    return d.np.empty(size, "uint8")


def closable(d: Driver, subject: str) -> None:
    if subject != "session":
        raise Unsupported(f"a {subject} cannot be closed; it lives as long as it is referred to")


def session(d: Driver, graph: Foreign) -> Foreign:
    # `sessions.open` would keep it, and with it the graph, until the program ends.
    return d.session(graph)


def eagerly(d: Driver, asynchronous: bool, body: Callable[[], Result]) -> Result:
    if not asynchronous:
        return body()
    d.tf.config.experimental.set_synchronous_execution(False)
    try:
        return body()
    finally:
        d.tf.experimental.async_clear_error()
        d.tf.config.experimental.set_synchronous_execution(True)


def function(d: Driver, body: Body[Foreign], example: Foreign) -> Foreign:
    return d.tf.function(lambda x: body(x), autograph=False).get_concrete_function(example)


def invoke(d: Driver, traced: Foreign, held: Foreign) -> Foreign:
    return traced(d.tf.constant(held)).numpy()
