"""Features of a call that run through code which many ops share, so that one fault there can be one finding."""

import functools
from typing import Any

from tfparity.cases.records import Feature
from tfparity.suites.ops._catalogue import Definition
from tfparity.suites.ops._recipe import Call


@functools.lru_cache(maxsize=256)
def features(definition: Definition, call: Call) -> frozenset[Feature]:
    lists = [
        (argument, value) for argument, value in zip(definition.inputs, call.inputs, strict=True) if argument.listed
    ]
    found: dict[Feature, bool] = {
        "empty-list": any(len(value) == 0 for _, value in lists),
        "string-list": any(_attributes(definition, call, "list(string)")),
        "later-list": any(not argument.dtype for argument, _ in lists[1:]),
        "spoiled-shapes": any(None in shapes[:-1] for shapes in _attributes(definition, call, "list(shape)")),
        "unknown-rank": None in _attributes(definition, call, "shape"),
    }
    return frozenset(feature for feature, present in found.items() if present)


@functools.lru_cache(maxsize=256)
def lists_several_strings(definition: Definition, call: Call) -> bool:
    return any(len(strings) > 1 for strings in _attributes(definition, call, "list(string)"))


def _attributes(definition: Definition, call: Call, kind: str) -> list[Any]:
    return [value for name, value in call.attributes.items() if definition.settable[name].kind == kind]
