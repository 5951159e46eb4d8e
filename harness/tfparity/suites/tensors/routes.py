"""Whatever route data takes into a tensor or out of it, it must arrive bit for bit."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import structs

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.cases.arrays import numpy_dtype, to_array
from tfparity.program import Array
from tfparity.suites.tensors._moves import as_carried, converted, expect_unchanged, marked, on, route_case
from tfparity.suites.tensors._route import Route, tables
from tfparity.suites.tensors._samples import EMPTY, SHAPES, counting, samples, unrepresentable

# Also built in a graph, or fed to one: there the core reads the tensor, not the code that wrote it.
_THROUGH_A_GRAPH = ("rank0", "rank2", "extremes", "zeros", "long")


def generate(context: Context) -> Iterable[Case]:
    for binding, table in tables():
        hosts = [route for route in table.puts if table.hosts_are_operands and not route.operand]
        kinds = (
            ("in", table.puts, _put, "Data is changed or refused on its way into a tensor through {}"),
            ("round", [route for route in table.puts if route.converts], _round, "{} does not round to the nearest"),
            ("short", [route for route in table.puts if route.flat], _short, "{} takes too few elements for the shape"),
            ("operand", hosts, _operand, "An eager op cannot use a tensor that was made through {}"),
            ("out", table.takes, _take, "Data is changed or refused on its way out of a tensor through {}"),
            ("zeros", table.zeros, _zeros, "{} does not give zeros of the asked dtype and shape"),
            ("blank", table.blanks, _blank, "{} does not give a tensor of the asked dtype and shape"),
        )
        for kind, routes, variants, title in kinds:
            for route in routes:
                build = functools.partial(variants, binding, route)
                yield route_case(
                    binding, table, f"{kind}-{route.name}", title.format(route.name), build, move=kind, route=route.name
                )
        if table.calls:
            build = functools.partial(_call, binding, table.calls)
            yield route_case(
                binding, table, "session-calls", "A way of calling a session gives another result", build, move="call"
            )


def _each(route: Route) -> Iterator[tuple[str, Array]]:
    return (sample for dtype in route.dtypes for sample in samples(route, dtype))


def _judged(t: Scenario, dtype: str, sample: str, value: Value, right: Array, raw: bool = True) -> Variant:
    variant = expect_unchanged(t, f"{dtype}/{sample}", value, right, raw)
    return marked(variant, dtype=dtype, sample=sample, shape=right.shape)


def _putting(t: Scenario, binding: str, route: Route, given: Array, right: Array) -> Value:
    return on(t, binding, lambda: t.step("routes.put", route.name, given, right.dtype))


def _put(binding: str, route: Route) -> Iterator[Variant]:
    for name, array in _each(route):
        t, given = Scenario(), as_carried(route, array)
        yield _judged(t, array.dtype, name, _putting(t, binding, route, given, array), array, route.raw)
        if array.dtype in ("float32", "string") and name in _THROUGH_A_GRAPH:
            t = Scenario()
            with t.graph() as g:
                source = _putting(t, binding, route, given, array) if route.operand else t.placeholder(array.dtype)
                output = t.op("Identity", source)
            feeds = {} if route.operand else {source: _putting(t, binding, route, given, array)}
            yield _judged(t, array.dtype, f"{name}/graph", g.session().fetch(output, feeds), array)


def _operand(binding: str, route: Route) -> Iterator[Variant]:
    def variant(name: str, array: Array) -> Variant:
        def work() -> Value:
            return t.op("Identity", t.step("routes.put", route.name, array, array.dtype))

        t = Scenario()
        return _judged(t, array.dtype, name, on(t, binding, work), array)

    return (
        variant(name, array) for name, array in _each(route) if array.dtype == "float32" and name in ("rank0", "rank2")
    )


def _short(binding: str, route: Route) -> Iterator[Variant]:
    """Numbers only: a string that was never set would spoil the worker when it is freed."""
    t, five = Scenario(), to_array(counting("float32", (5,)))
    routed = functools.partial(t.step, "routes.put", route.name, structs.replace(five, shape=(2, 3)), five.dtype)
    with t.attempt("making") as making:
        on(t, binding, routed)
    t.expect_refused(making)
    yield t.variant(five.dtype)


def _round(binding: str, route: Route) -> Iterator[Variant]:
    for wide, narrow in route.converts:
        for name, scalar in unrepresentable(wide, narrow).items():
            given = scalar if 0 in route.ranks else structs.replace(scalar, shape=(1,))
            t, right = Scenario(), converted(given, narrow)
            yield _judged(t, narrow, name, _putting(t, binding, route, given, right), right)


def _take(binding: str, route: Route) -> Iterator[Variant]:
    for name, array in _each(route):
        t, right = Scenario(), as_carried(route, array)
        source = t.constant(array) if route.operand else t.host(array)
        taken = on(t, binding, functools.partial(t.step, "routes.take", route.name, source, array.dtype))
        yield _judged(t, array.dtype, name, taken, right, route.raw)


def _allocations(binding: str, route: Route) -> Iterator[tuple[str, Scenario, Value, Array]]:
    for name, array in _each(route):
        if name in SHAPES or name in EMPTY:
            zero = b"" if array.dtype == "string" else 0
            t, right = Scenario(), to_array(np.full(array.shape, zero, numpy_dtype(array.dtype)), array.dtype)
            # Freed memory of the same size, so that an allocation which is not cleared shows it.
            t.close(t.host(array))
            allocate = functools.partial(t.step, "routes.allocate", route.name, array.dtype, array.shape)
            yield name, t, on(t, binding, allocate), right


def _zeros(binding: str, route: Route) -> Iterator[Variant]:
    return (_judged(t, right.dtype, name, value, right) for name, t, value, right in _allocations(binding, route))


def _blank(binding: str, route: Route) -> Iterator[Variant]:
    def layout(value: Any) -> str:
        return f"{value.dtype}{list(value.shape)}"

    for name, t, value, right in _allocations(binding, route):
        seen = t.derive("layout", layout, t.observe("value", value, compare=False))
        t.expect_equal(seen, f"{numpy_dtype(right.dtype)}{list(right.shape)}")
        yield t.variant(f"{right.dtype}/{name}")


def _call(binding: str, ways: tuple[str, ...]) -> Iterator[Variant]:
    for way in ways:
        t, right = Scenario(), to_array([-3.0, -4.0])
        with t.graph() as g:
            x = t.placeholder("float32", [2, 2], "x")
            last = t.outputs("Unpack", t.op("Neg", x), num=2)[1]
        call = functools.partial(t.step, "routes.call", way, g.session(), x, t.host([[1.0, 2.0], [3.0, 4.0]]), last)
        yield marked(expect_unchanged(t, way, on(t, binding, call), right), route=way)
