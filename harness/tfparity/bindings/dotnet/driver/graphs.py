"""Building and changing graphs."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from tfparity.bindings.dotnet.driver import runtime
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.verbs import Result
from tfparity.worker.driver import Foreign, Unsupported


@contextlib.contextmanager
def default(d: Driver, graph: Foreign) -> Iterator[None]:
    depth = d.mode_depth()
    graph.as_default()
    try:
        yield
    finally:
        # An op that fails to build enters its graph once more, and never leaves.
        while d.mode_depth() > depth:
            graph.Exit()


def new(d: Driver) -> Foreign:
    return d.tf.Graph()


def build(d: Driver, graph: Foreign, body: Callable[[], Result]) -> Result:
    with default(d, graph):
        return body()


def placeholder(d: Driver, dtype: str, shape: list[int] | None, name: str | None) -> Foreign:
    return d.tf.placeholder(runtime.dtype(dtype), None if shape is None else runtime.shape(shape), name)


def name(d: Driver, node: Foreign) -> str:
    return str(node.name)


def reimport(d: Driver, graph: Foreign) -> Foreign:
    copy = d.tf.Graph()
    with default(d, copy):
        d.tf.import_graph_def(graph.as_graph_def(), name="")
    return copy


def mutate(d: Driver, node: Foreign, change: str, subject: int | str | None, value: Any) -> None:
    if change == "control-input":
        node.op._add_control_input(value.op)
    elif change == "input-edge":
        node.op._update_input(subject, value)
    else:
        raise Unsupported(f"an Operation has no way to change its {change}")
