"""The verbs of the lifetime suite; `docs/suites/lifetime.md` defines them."""

from collections.abc import Callable
from typing import Any

import jpype

from tfparity.bindings.java.driver import functions, sessions
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java, primitives, shape_of, tensor_type
from tfparity.program import Array
from tfparity.worker.seam import raw

session = sessions.open


def blank(d: Driver, shape: list[int]) -> Any:
    return d.own(tensor_type("float32").tensorOf(shape_of(shape)))


def put(d: Driver, held: Any, number: float) -> None:
    held.setFloat(jpype.JFloat(number), jpype.JLong(0), jpype.JLong(0))


def first(d: Driver, held: Any, rank: int) -> Array:
    number = raw(held.getFloat(*[jpype.JLong(0)] * rank))
    return Array("float32", (), bytes(memoryview(jpype.JFloat[:]([number]))))


def row(d: Driver, held: Any) -> Any:
    return held.get(primitives("int64", bytes(8)))


def cross(d: Driver, size: int) -> Any:
    return primitives("int8", bytes(size))


def closable(d: Driver, subject: str) -> None:
    """Tensors and sessions both are."""


def eagerly(d: Driver, asynchronous: bool, body: Callable[[], Any]) -> Any:
    options = java("org.tensorflow.EagerSession").options()
    if asynchronous:
        options = getattr(options, "async" if hasattr(raw(options), "async") else "async_")(True)
    config = d.config()
    opened = (options if config is None else options.config(config)).build()
    try:
        with d.building(None, d.pin(java("org.tensorflow.op.Ops").create(opened))):
            return body()
    finally:
        opened.close()


def function(d: Driver, body: Callable[[Any], Any], example: Any) -> Any:
    return functions.trace(d, body, [example])[0]


def invoke(d: Driver, traced: Any, held: Any) -> Any:
    return d.own(traced.call(held))
