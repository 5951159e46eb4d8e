"""Building and changing graphs."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings.python.driver.driver import Driver


def new(d: Driver) -> Any:
    return d.tf.Graph()


def build(d: Driver, graph: Any, body: Callable[[], Any]) -> None:
    with graph.as_default():
        if d.pinned:
            with d.tf.device(d.device):
                body()
        else:
            body()


def placeholder(d: Driver, dtype: str, shape: list[int] | None, name: str | None) -> Any:
    sizes = None if shape is None else [None if size < 0 else size for size in shape]
    return d.tf.compat.v1.placeholder(d.dtype(dtype), sizes, name=name)


def name(d: Driver, node: Any) -> Any:
    return node.name


def reimport(d: Driver, graph: Any) -> Any:
    copy = d.tf.Graph()
    with copy.as_default():
        d.tf.graph_util.import_graph_def(graph.as_graph_def(), name="")
    return copy


def mutate(d: Driver, node: Any, change: str, subject: Any, value: Any) -> None:
    if change == "control-input":
        node.op._add_control_input(getattr(value, "op", value))
    elif change == "attribute":
        node.op._set_attr(subject, d.tf.compat.v1.AttrValue(f=value))
    elif change == "device":
        node.op._set_device(value)
    else:
        node.op._update_input(subject, value)
