"""What the cases about routes share."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec import structs

from tfparity.cases import Case, Context, Scenario, Tolerance, Value, Variant
from tfparity.cases.arrays import numpy_dtype, to_array, to_numpy
from tfparity.program import Array
from tfparity.suites.tensors._route import COMPLEX, FLOATS, HALVES, Route, Table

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
    if not raw and right.dtype in (*FLOATS, *COMPLEX) and np.isnan(to_numpy(right)).any():
        t.tolerance = _ANY_NAN
    t.expect_equal(t.observe("value", value), right)
    return t.variant(name)


def marked(variant: Variant, **traits: Any) -> Variant:
    return structs.replace(variant, traits=structs.replace(variant.traits, **traits))


def route_case(
    binding: str, table: Table, name: str, title: str, variants: Callable[[], Iterator[Variant]], **traits: Any
) -> Case:
    """`traits` are those that all its variants have."""

    def kept(context: Context) -> Iterator[Variant]:
        every = (marked(variant, **traits) for variant in variants())
        return (variant for variant in every if not any(test(variant.traits) for test in table.deliberate.values()))

    return Case(f"{binding}-{name}", kept, title, cause=name, bindings=(binding,), handwritten=True)
