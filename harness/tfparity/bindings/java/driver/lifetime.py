"""The verbs of the lifetime suite."""

from collections.abc import Callable

import jpype

from tfparity.bindings.java.driver import functions, sessions
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java, primitives, shape_of, tensor_type
from tfparity.program import Array
from tfparity.verbs import Body, Result
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw

session = sessions.open


def blank(d: Driver, shape: list[int]) -> Foreign:
    return d.own(tensor_type("float32").tensorOf(shape_of(shape)))


def put(d: Driver, held: Foreign, number: float) -> None:
    held.setFloat(jpype.JFloat(number), jpype.JLong(0), jpype.JLong(0))


def first(d: Driver, held: Foreign, rank: int) -> object:
    number = raw(held.getFloat(*[jpype.JLong(0)] * rank))
    return Array("float32", (), bytes(memoryview(jpype.JFloat[:]([number]))))


def row(d: Driver, held: Foreign) -> Foreign:
    return held.get(primitives("int64", bytes(8)))


def cross(d: Driver, size: int) -> Foreign:
    return primitives("int8", bytes(size))


def closable(d: Driver, subject: str) -> None:
    """Tensors and sessions both are."""


def eagerly(d: Driver, asynchronous: bool, body: Callable[[], Result]) -> Result:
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


def function(d: Driver, body: Body[Foreign], example: Foreign) -> Foreign:
    return functions.trace(d, body, [example])[0]


def invoke(d: Driver, traced: Foreign, held: Foreign) -> Foreign:
    return d.own(traced.call(held))
