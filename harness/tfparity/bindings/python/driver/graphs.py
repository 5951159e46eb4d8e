"""Building and changing graphs."""

import contextlib
from collections.abc import Callable
from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.verbs import Result
from tfparity.worker.driver import Foreign


def new(d: Driver) -> Foreign:
    return d.tf.Graph()


def build(d: Driver, graph: Foreign, body: Callable[[], Result]) -> Result:
    with graph.as_default(), d.tf.device(d.device) if d.pinned else contextlib.nullcontext():
        return body()


def placeholder(d: Driver, dtype: str, shape: list[int] | None, name: str | None) -> Foreign:
    sizes = None if shape is None else [None if size < 0 else size for size in shape]
    return d.tf.compat.v1.placeholder(d.dtype(dtype), sizes, name=name)


def name(d: Driver, node: Foreign) -> str:
    return str(node.name)


def reimport(d: Driver, graph: Foreign) -> Foreign:
    copy = d.tf.Graph()
    with copy.as_default():
        d.tf.graph_util.import_graph_def(graph.as_graph_def(), name="")
    return copy


def mutate(d: Driver, node: Foreign, change: str, subject: int | str | None, value: Any) -> None:
    if change == "control-input":
        node.op._add_control_input(getattr(value, "op", value))
    elif change == "attribute":
        node.op._set_attr(subject, d.tf.compat.v1.AttrValue(f=value))
    elif change == "device":
        node.op._set_device(value)
    else:
        node.op._update_input(subject, value)
