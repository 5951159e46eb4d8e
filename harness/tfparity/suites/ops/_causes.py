"""Features of a call that run through code which many ops share, so that one fault there is one finding."""

import functools
from typing import Any

from msgspec import Struct

from tfparity.suites.ops._catalogue import Definition
from tfparity.suites.ops._recipe import Call


class Cause(Struct, frozen=True):
    name: str
    title: str
    corrupts: bool = False
    """The core may read stray memory for such a call and carry on, so it gets a worker of its own."""


_EMPTY_LIST = Cause("ops/eager-empty-input-list", "An eager op mishandles an empty list of inputs", corrupts=True)
_STRINGS = Cause("ops/eager-string-list-attribute", "An eager op mishandles an attribute that lists strings")
_LATER_LIST = Cause("ops/eager-later-input-list", "An eager op mistakes the dtype of its second list of inputs")
_SHAPES = Cause("ops/shape-list-attribute", "A shape of unknown rank spoils the later shapes of a list attribute")

_LSTM = Cause("ops/BlockLSTM", "The wrappers named for BlockLSTM give other results than that op")
_SEGMENTS = Cause("ops/sorted-segments", "The wrappers for sorted segment reductions differ from Python's")
_FAMILIES = {
    **dict.fromkeys(("BlockLSTM", "BlockLSTMGrad"), _LSTM),
    **dict.fromkeys(("SegmentSum", "SegmentMax", "SegmentMin", "SegmentProd"), _SEGMENTS),
}


@functools.lru_cache(maxsize=256)
def shared_cause(definition: Definition, call: Call, eager: bool) -> Cause | None:
    """Lists reach an eager op by other code than a graph. The graph variants still show the op's own faults."""
    lists = [
        (argument, value) for argument, value in zip(definition.inputs, call.inputs, strict=True) if argument.listed
    ]
    if eager and any(len(value) == 0 for _, value in lists):
        return _EMPTY_LIST
    if eager and any(_attributes(definition, call, "list(string)")):
        return _STRINGS
    if eager and any(not argument.dtype for argument, _ in lists[1:]):
        return _LATER_LIST
    if any(None in shapes[:-1] for shapes in _attributes(definition, call, "list(shape)")):
        return _SHAPES
    return _FAMILIES.get(call.op)


@functools.lru_cache(maxsize=256)
def lists_several_strings(definition: Definition, call: Call) -> bool:
    return any(len(strings) > 1 for strings in _attributes(definition, call, "list(string)"))


def _attributes(definition: Definition, call: Call, kind: str) -> list[list[Any]]:
    return [value for name, value in call.attributes.items() if definition.settable[name].kind == kind]
