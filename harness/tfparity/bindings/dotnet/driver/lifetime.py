"""The verbs of the lifetime suite."""

from collections.abc import Callable

from tfparity.bindings.dotnet.driver import calls, runtime, sessions
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls
from tfparity.bindings.dotnet.driver.tensors import NDARRAY
from tfparity.bindings.dotnet.driver.traced import to_graph
from tfparity.verbs import Body, Result
from tfparity.worker.driver import Foreign, Unsupported

session = sessions.open


def blank(d: Driver, shape: list[int]) -> Foreign:
    return cls(NDARRAY)(runtime.shape(shape), runtime.dtype("float32"))


def put(d: Driver, held: Foreign, number: float) -> None:
    calls.invoke(held, "set_Item", [[0, 0], number])


def first(d: Driver, held: Foreign, rank: int) -> object:
    return calls.invoke(held, "get_Item", [[0] * rank])


def row(d: Driver, held: Foreign) -> Foreign:
    return calls.invoke(held, "get_Item", [[0]])


def cross(d: Driver, size: int) -> Foreign:
    return runtime.primitives("System.Byte", bytes(size))


def closable(d: Driver, subject: str) -> None:
    if subject == "tensor":
        raise Unsupported("by design, only the collector frees an NDArray (SciSharp/TensorFlow.NET#850)")


def eagerly(d: Driver, asynchronous: bool, body: Callable[[], Result]) -> Result:
    if asynchronous:
        raise Unsupported("a Context cannot be made asynchronous")
    return body()


def function(d: Driver, body: Body[Foreign], example: Foreign) -> Foreign:
    return to_graph(d, lambda x: body(x), [example])


def invoke(d: Driver, traced: Foreign, held: Foreign) -> Foreign:
    return traced(d.tf.constant(held)).numpy()
