"""Where the public API differs between releases."""

import re

from msgspec import Struct


class Release(Struct, frozen=True):
    protos: str
    """The package of `ConfigProto` and `RunOptions`."""
    initialises_itself: bool
    """Ops built under `withInitScope` run by themselves; before, `tf.initAdd` and `tf.init` did that."""
    function_ops: bool
    """A `ConcreteFunction` is a function of the core that ops can call; before, it was a graph with its session."""
    copy_to_buffer: str
    """The method of `NdArray` that copies it into a `DataBuffer`."""


_SINCE = {
    (0, 3): Release(
        "org.tensorflow.proto.framework", initialises_itself=False, function_ops=False, copy_to_buffer="read"
    ),
    (0, 4): Release(
        "org.tensorflow.proto.framework", initialises_itself=True, function_ops=True, copy_to_buffer="read"
    ),
    (1, 0): Release("org.tensorflow.proto", initialises_itself=True, function_ops=True, copy_to_buffer="copyTo"),
}


def release(version: str) -> Release:
    series = tuple(int(number) for number in re.findall(r"\d+", version)[:2])
    return _SINCE[max((since for since in _SINCE if since <= series), default=min(_SINCE))]
