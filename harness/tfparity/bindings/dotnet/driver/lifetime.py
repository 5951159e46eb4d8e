"""The verbs of the lifetime suite; `docs/suites/lifetime.md` defines them."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.dotnet.driver import calls, runtime, sessions
from tfparity.bindings.dotnet.driver.conversions import TENSOR
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls
from tfparity.bindings.dotnet.driver.tensors import NDARRAY
from tfparity.worker.driver import Unsupported

session = sessions.open


def blank(d: Driver, shape: list[int]) -> Any:
    return cls(NDARRAY)(runtime.shape(shape), runtime.dtype("float32"))


def put(d: Driver, held: Any, number: float) -> None:
    calls.invoke(held, "set_Item", [[0, 0], number])


def first(d: Driver, held: Any, rank: int) -> Any:
    return calls.invoke(held, "get_Item", [[0] * rank])


def row(d: Driver, held: Any) -> Any:
    return first(d, held, 1)


def cross(d: Driver, size: int) -> Any:
    return runtime.primitives("System.Byte", bytes(size))


def closable(d: Driver, subject: str) -> None:
    if subject == "tensor":
        raise Unsupported("by design, only the collector frees an NDArray (SciSharp/TensorFlow.NET#850)")


def eagerly(d: Driver, asynchronous: bool, body: Callable[[], Any]) -> Any:
    if asynchronous:
        raise Unsupported("a Context cannot be made asynchronous")
    return body()


def function(d: Driver, body: Callable[[Any], Any], example: Any) -> Any:
    delegate = cls("System.Func")[cls(TENSOR), cls(TENSOR)]
    return d.tf.autograph.to_graph(delegate(lambda x: body(x)), example.dtype)


def invoke(d: Driver, traced: Any, held: Any) -> Any:
    return traced(d.tf.constant(held)).numpy()
