"""Calls with more inputs, outputs, dimensions or characters than a binding's fixed buffers might hold."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfparity.cases import Scenario, Value, case

MODES = ("eager", "graph")
# One past a round number, where a limit is likeliest to lie.
MANY = 1025

_PARTS: dict[str, Callable[[Scenario, Value, int], Value]] = {
    "Split": lambda t, x, count: t.outputs("Split", 0, x, num_split=count),
    "SplitV": lambda t, x, count: t.outputs("SplitV", x, [1] * count, 0, num_split=count),
    "Unpack": lambda t, x, count: t.outputs("Unpack", x, num=count),
}


@case(
    "many-outputs",
    vary={"op": tuple(_PARTS), "count": (1000, MANY), "mode": MODES},
    title="An op with many outputs fails",
    handwritten=True,
)
def every_part_comes_back(t: Scenario, op: str, count: int, mode: str) -> None:
    def ends(x: Value) -> list[Value]:
        parts = _PARTS[op](t, x, count)
        return [parts[index] for index in (0, 256, count - 1)]

    t.observe("parts", t.compute(mode, ends, np.arange(count, dtype=np.float32)))


_LARGE: dict[str, Callable[[Scenario, Value], Any]] = {
    "inputs": lambda t, x: t.op("Pack", [*[x] * (MANY - 1), t.op("Neg", x)]),
    "dimensions": lambda t, x: t.op("Neg", t.op("Reshape", x, [*[1] * 31, 2])),
    "numbers-in-an-attribute": lambda t, x: t.op("Bucketize", x, boundaries=[n / 256 for n in range(MANY)]),
    "characters-in-an-attribute": lambda t, x: t.op(
        "StringLength", t.op("StaticRegexReplace", t.op("AsString", x), pattern="^", rewrite="-" * 65537)
    ),
}


@case("many", vary={"what": tuple(_LARGE), "mode": MODES}, title="A call with very many parts fails", handwritten=True)
def nothing_is_cut_short(t: Scenario, what: str, mode: str) -> None:
    t.observe("result", t.compute(mode, lambda x: _LARGE[what](t, x), [1.5, 3.99]))
