"""What the cases about routes share."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import structs

from tfparity.cases import Case, Context, Scenario, Tolerance, Value, Variant
from tfparity.cases.arrays import numpy_dtype, to_array, to_numpy
from tfparity.program import Array
from tfparity.suites.tensors._route import HALVES, Route, Table

# Exact, except that any NaN equals any other: converting a NaN may change its bits.
_ANY_NAN = Tolerance(0.0, 5e-324)


def converted(array: Array, dtype: str) -> Array:
    return to_array(to_numpy(array).astype(numpy_dtype(dtype)), dtype)


def as_carried(route: Route, array: Array) -> Array:
    return converted(array, "float32") if array.dtype in HALVES and not route.raw else array


def on(t: Scenario, binding: str, work: Callable[[], Any]) -> Value:
    """`work` on its own binding alone. No other has that route, so NumPy's answer is the only yardstick."""
    return t.by_binding(**{binding: work})


def expect_unchanged(t: Scenario, name: str, value: Value, right: Array, raw: bool = True) -> Variant:
    t.exact()
    if not raw and "/nan" in name:
        t.tolerance = _ANY_NAN
    t.expect_equal(t.observe("value", value), right)
    return t.variant(name)


def route_case(binding: str, table: Table, name: str, title: str, variants: Callable[[], Iterator[Variant]]) -> Case:
    def with_causes(context: Context) -> Iterator[Variant]:
        for variant in variants():
            path = f"{name}/{variant.name}"
            if any(re.search(pattern, path) for pattern in table.deliberate):
                continue
            shared = (cause for cause, pattern in table.causes.items() if re.search(pattern, path))
            yield structs.replace(variant, cause=next(shared, name))

    return Case(f"{binding}-{name}", with_causes, title, bindings=(binding,), handwritten=True)
