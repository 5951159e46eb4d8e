"""Building and changing graphs."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from tfparity.bindings.dotnet.driver import runtime
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.worker.driver import Unsupported


@contextlib.contextmanager
def default(d: Driver, graph: Any) -> Iterator[None]:
    depth = d.mode_depth()
    graph.as_default()
    try:
        yield
    finally:
        # An op that fails to build enters its graph once more, and never leaves.
        while d.mode_depth() > depth:
            graph.Exit()


def new(d: Driver) -> Any:
    return d.tf.Graph()


def build(d: Driver, graph: Any, body: Callable[[], Any]) -> None:
    with default(d, graph):
        body()


def placeholder(d: Driver, dtype: str, shape: list[int] | None, name: str | None) -> Any:
    return d.tf.placeholder(runtime.dtype(dtype), None if shape is None else runtime.shape(shape), name)


def name(d: Driver, node: Any) -> Any:
    return node.name


def reimport(d: Driver, graph: Any) -> Any:
    copy = d.tf.Graph()
    with default(d, copy):
        d.tf.import_graph_def(graph.as_graph_def(), name="")
    return copy


def mutate(d: Driver, node: Any, change: str, subject: Any, value: Any) -> None:
    if change == "control-input":
        node.op._add_control_input(value.op)
    elif change == "input-edge":
        node.op._update_input(subject, value)
    else:
        raise Unsupported(f"an Operation has no way to change its {change}")
