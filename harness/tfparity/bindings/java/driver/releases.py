"""Where the public API differs between releases."""

import re
from typing import Any

from msgspec import Struct


class Release(Struct, frozen=True):
    """The defaults are those of 0.3."""

    protos: str = "org.tensorflow.proto.framework"
    """The package of `ConfigProto` and `RunOptions`."""
    initialises_itself: bool = False
    """Ops built under `withInitScope` run by themselves; before, `tf.initAdd` and `tf.init` did that."""
    function_ops: bool = False
    """A `ConcreteFunction` is a function of the core that ops can call; before, it was a graph with its session."""
    result_class: bool = False
    """A run returns a `Result`, not a list."""
    copy_to_buffer: str = "read"
    """The method of `NdArray` that copies it into a `DataBuffer`."""


_CHANGES: dict[tuple[int, ...], dict[str, Any]] = {
    (0, 4): {"initialises_itself": True, "function_ops": True},
    (0, 5): {"result_class": True},
    (1, 0): {"protos": "org.tensorflow.proto", "copy_to_buffer": "copyTo"},
}


def release(version: str) -> Release:
    series = tuple(int(number) for number in re.findall(r"\d+", version)[:2])
    return Release(**{name: fact for since, new in _CHANGES.items() if since <= series for name, fact in new.items()})
