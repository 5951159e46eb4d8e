"""Calls the Python that tensorflow-java's hand-written layer mirrors: TensorFlow itself, and Keras 2."""

import functools
import importlib
import importlib.util
from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Unsupported
from tfparity.worker.seam import expose, raw


def invoke(
    d: Driver, subject: Any, path: list[str], arguments: list[Any], keywords: dict[str, Any] | None = None
) -> Any:
    """Without a subject, the path starts at `tf` or `keras`, or is `subscript`."""
    if subject is None:
        root, *path = path
        subject = _subscript if root == "subscript" else d.tf if root == "tf" else _keras(d)
    for name in path:
        if not hasattr(raw(subject), name):
            raise Unsupported(f"no {'.'.join(path)} in this release")
        subject = getattr(subject, name)
    return subject(*arguments, **keywords or {})


def metric_ops(d: Driver, metric: Any, inputs: list[Any]) -> list[Any]:
    """The update, the result and the reset in a graph. Keras's own reset would run in a session of its own."""
    update = metric.update_state(*inputs)
    return [update, metric.result(), d.tf.compat.v1.variables_initializer(metric.variables)]


@functools.cache
def _keras(d: Driver) -> Any:
    if importlib.util.find_spec("tf_keras"):
        return expose(importlib.import_module("tf_keras"), "tf_keras")
    # From 2.16 `tf.keras` is Keras 3, which gives other answers, by design.
    if tuple(map(int, raw(d.tf).__version__.split(".")[:2])) >= (2, 16):
        raise Unsupported("Keras 2 (tf_keras) is not installed")
    return d.tf.keras


def _subscript(tensor: Any, text: str) -> Any:
    """`text` is what stands between the brackets."""

    def index(part: str) -> Any:
        if ":" in part:
            return slice(*(int(bound) if bound else None for bound in part.split(":")))
        return ... if part == "..." else None if part == "None" else int(part)

    return tensor[tuple(map(index, text.split(",")))]
