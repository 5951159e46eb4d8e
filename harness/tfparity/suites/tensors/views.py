"""A slice of a host tensor must hold what NumPy's does, however it is read, and a write to it must land there."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from numpy.typing import NDArray

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.cases.arrays import to_array
from tfparity.program import Array
from tfparity.suites.tensors._moves import as_carried, expect_unchanged, marked, on, route_case
from tfparity.suites.tensors._route import Index, Route, Table, tables
from tfparity.suites.tensors._samples import counting

SHAPE = (3, 4, 5)

_BASIC = {"at": 1, "all": slice(None), "range": slice(1, 3), "step": slice(0, 3, 2), "back": slice(2, 0, -1)}
_OTHER = {
    "last": -1,
    "from": slice(1, None),
    "to": slice(None, 2),
    "negative": slice(-3, -1),
    "every": slice(None, None, 2),
    "flip": slice(None, None, -1),
    "down": slice(2, None, -1),
    "none": slice(1, 1),
    "past": slice(2, 10),
    "before": slice(-10, 2),
    "crossed": slice(2, 1),
    "new": None,
    "rest": ...,
}

Chain = list[list[str]]
"""Slices taken one of another, each a list of index names."""


def generate(context: Context) -> Iterable[Case]:
    for binding, table in tables():
        readers = [route for route in table.takes if route.views]
        for route in readers:
            # The first reader stands for the slicing itself; the others need only each kind of layout.
            build = functools.partial(_read, binding, table, route, route is readers[0])
            yield route_case(
                binding,
                table,
                f"view-{route.name}",
                f"A slice read through {route.name} is wrong",
                build,
                move="view",
                route=route.name,
            )
        if readers:
            build = functools.partial(_write, binding, table)
            yield route_case(
                binding, table, "view-write", "A write to a slice lands in the wrong place", build, move="write"
            )


def _layouts() -> list[Chain]:
    pairs = [[[first, second]] for first, second in itertools.product(_BASIC, repeat=2)]
    return [*pairs, *([["all", "all", name]] for name in _BASIC)]


def _slicings(table: Table) -> list[Chain]:
    others = [*_OTHER, *(index.name for index in table.indices)]
    return [
        *([list(names)] for rank in (1, 2, 3) for names in itertools.product(_BASIC, repeat=rank)),
        *([names] for name in others for names in ([name], ["all", name], ["at", name, "at"], ["step", name, "range"])),
        *(
            [["all", first], second]
            for first in _BASIC
            for second in (["at"], ["range"], ["all", "at"], ["all", "flip"])
        ),
    ]


def _select(table: Table, chain: Chain, whole: NDArray[Any]) -> NDArray[Any]:
    known = _BASIC | _OTHER | {index.name: index.selects for index in table.indices}
    for names in chain:
        key: list[Any] = [known[name] for name in names]
        # Lists are applied on their own, since NumPy moves their axes when they stand beside a number.
        whole = whole[(*(slice(None) if type(item) is list else item for item in key), *([] if ... in key else [...]))]
        for axis, item in enumerate(item for item in key if type(item) is not int):
            whole = whole.take(item, axis) if type(item) is list else whole
    return whole


def _argument(table: Table, names: list[str]) -> list[Any]:
    def encoded(item: Any) -> Any:
        if isinstance(item, Index):
            return {"name": item.name, "arguments": item.arguments}
        if isinstance(item, slice):
            return [item.start, item.stop, item.step or 1]
        return "..." if item is ... else "new" if item is None else item

    known = _BASIC | _OTHER | {index.name: index for index in table.indices}
    return [encoded(known[name]) for name in names]


def _judged(t: Scenario, dtype: str, chain: Chain, value: Value, right: Array) -> Variant:
    name = f"{dtype}/{'-then-'.join('.'.join(names) for names in chain)}"
    return marked(expect_unchanged(t, name, value, right), dtype=dtype, indices=tuple(itertools.chain(*chain)))


def _read(binding: str, table: Table, route: Route, thorough: bool) -> Iterator[Variant]:
    def variant(dtype: str, chain: Chain) -> Variant:
        def work() -> Value:
            view = t.host(whole, dtype)
            for names in chain:
                view = t.step("routes.view", view, _argument(table, names))
            return t.step("routes.take", route.name, view, dtype)

        t, whole = Scenario(), counting(dtype, SHAPE)
        if ".".join(chain[0]) in table.overreading:
            t.undefined, t.fresh = (binding,), True
        right = as_carried(route, to_array(_select(table, chain, whole), dtype))
        return _judged(t, dtype, chain, on(t, binding, work), right)

    for dtype in route.dtypes:
        chains = [[["range", "step"]], [["at"]]]
        if dtype == "int32":
            chains = _slicings(table) if thorough else _layouts()
        yield from (variant(dtype, chain) for chain in chains)


def _write(binding: str, table: Table) -> Iterator[Variant]:
    def variant(dtype: str, chain: Chain) -> Variant:
        def work() -> Value:
            host = t.host(counting(dtype, SHAPE), dtype)
            t.step("routes.assign", host, _argument(table, chain[0]), to_array(written, dtype))
            return host

        t, whole = Scenario(), counting(dtype, SHAPE)
        if ".".join(chain[0]) in table.overrunning:
            t.undefined, t.fresh = (binding,), True
        part = _select(table, chain, whole)
        part[...] = written = counting(dtype, (2, *part.shape))[1, ...]
        right = to_array(whole, dtype)
        return _judged(t, dtype, chain, on(t, binding, work), right)

    yield from (variant("int32", chain) for chain in _layouts())
    for dtype in ("float32", "float64", "int64", "uint8", "bool"):
        yield from (variant(dtype, chain) for chain in ([["range", "step"]], [["at"]]))
