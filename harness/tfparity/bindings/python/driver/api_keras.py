"""Calls the Python that the bindings' hand-written layers mirror: TensorFlow itself, and Keras 2."""

from typing import Any

from tfparity.bindings.python.driver.driver import Driver
from tfparity.worker.driver import Foreign, Unsupported, named
from tfparity.worker.seam import raw


def invoke(
    d: Driver, subject: Foreign | None, path: list[str], arguments: list[Any], keywords: dict[str, Any] | None = None
) -> object:
    if subject is None:
        root, *path = path
        if root == "subscript":
            return _subscript(*arguments)
        if root == "tuple":
            return tuple(arguments)
        subject = d.tf if root == "tf" else d.keras
    for name in path:
        if not hasattr(raw(subject), name):
            raise Unsupported(f"no {'.'.join(path)} in this release")
        subject = named(subject, name)
    if not (arguments or keywords or callable(raw(subject))):
        return subject
    return subject(*arguments, **{name: _by_number(value) for name, value in (keywords or {}).items()})


def metric_ops(d: Driver, metric: Foreign, inputs: list[Foreign]) -> list[Foreign]:
    # Keras's own reset would run in a session of its own.
    update = metric.update_state(*inputs)
    return [update, metric.result(), d.tf.compat.v1.variables_initializer(metric.variables)]


def _by_number(value: Any) -> Any:
    """A program's mappings have only texts for keys."""
    numbered = type(value) is dict and all(map(str.isdecimal, value))
    return {int(key): item for key, item in value.items()} if numbered else value


def _subscript(tensor: Foreign, text: str) -> Foreign:
    """`text` is what stands between the brackets."""

    def index(part: str) -> object:
        if ":" in part:
            return slice(*(int(bound) if bound else None for bound in part.split(":")))
        return ... if part == "..." else None if part == "None" else int(part)

    return tensor[tuple(map(index, text.split(",")))]
