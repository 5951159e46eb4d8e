"""Features of a call that run through code which many ops share, so that one fault there is one finding."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from tfparity.suites.ops._catalogue import Definition
from tfparity.suites.ops._recipe import Call


class Cause(Struct, frozen=True):
    name: str
    title: str


_EMPTY_LIST = Cause("ops/eager-empty-input-list", "An eager op mishandles an empty list of inputs")
_STRINGS = Cause("ops/eager-string-list-attribute", "An eager op mishandles an attribute that lists strings")
_SHAPES = Cause("ops/eager-shape-list-attribute", "An eager op mishandles an attribute that lists shapes")
_LATER_LIST = Cause(
    "ops/eager-later-input-list", "An eager op mistakes the dtype of a list that is not its first input"
)

_LSTM = Cause("ops/BlockLSTM", "The wrappers named for BlockLSTM give other results than that op")
_SEGMENTS = Cause("ops/sorted-segments", "The wrappers for sorted segment reductions differ from Python's")
_FAMILIES = {"BlockLSTM": _LSTM, "BlockLSTMGrad": _LSTM} | {
    f"Segment{r}": _SEGMENTS for r in ("Sum", "Max", "Min", "Prod")
}


def family_cause(op: str) -> Cause | None:
    return _FAMILIES.get(op)


@functools.lru_cache(maxsize=256)
def eager_cause(definition: Definition, call: Call) -> Cause | None:
    """Lists reach an eager op by other code than a graph. The graph variants still show the op's own faults."""
    lists = [(position, a) for position, a in enumerate(definition.inputs) if a.listed]
    if any(len(call.inputs[position]) == 0 for position, _ in lists):
        return _EMPTY_LIST
    if any(_lists(definition, call, "list(string)")):
        return _STRINGS
    if any(len(shapes) > 1 for shapes in _lists(definition, call, "list(shape)")):
        return _SHAPES
    return _LATER_LIST if any(position and argument.type_attribute for position, argument in lists) else None


@functools.lru_cache(maxsize=256)
def reads_stray_memory_in_java(definition: Definition, call: Call) -> bool:
    """Java's eager builder reads past a list of several strings, and past one of shapes once their ranks have added up.
    What it then does changes from run to run, so it is given only the lists that show these faults steadily."""
    return any(len(strings) > 1 for strings in _lists(definition, call, "list(string)")) or any(
        shape and before
        for shapes in _lists(definition, call, "list(shape)")
        for shape, before in zip(shapes, itertools.accumulate(map(_rank, shapes), initial=0), strict=False)
    )


def _rank(shape: Sequence[int] | None) -> int:
    return -1 if shape is None else len(shape)


def _lists(definition: Definition, call: Call, kind: str) -> list[list[Any]]:
    return [value for name, value in call.attributes.items() if definition.settable[name].kind == kind]
