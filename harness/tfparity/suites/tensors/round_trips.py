"""Every dtype, through the usual way in and out of every binding."""

import functools
from collections.abc import Iterable, Iterator

from tfparity.cases import Case, Context, Scenario, Value, Variant, case
from tfparity.cases.arrays import to_array
from tfparity.cases.expectations import Observation
from tfparity.suites.needs import given
from tfparity.suites.tensors._moves import expect_unchanged
from tfparity.suites.tensors._route import PLAIN, QUANTIZED, Route
from tfparity.suites.tensors._samples import counting, samples

_WAYS = {"eager": "an eager tensor", "graph": "a constant in a graph", "fed": "a feed and a fetch"}


def generate(context: Context) -> Iterable[Case]:
    for mode, way in _WAYS.items():
        yield Case(f"round-trip-{mode}", functools.partial(_round_trips, mode), f"Data is changed or refused by {way}")


def _round_trips(mode: str, context: Context) -> Iterator[Variant]:
    usual = Route("usual", PLAIN + QUANTIZED, raw=True)
    for dtype in usual.dtypes:
        for name, array in samples(usual, dtype):
            # A Python session takes and gives quantized values as plain integers.
            if mode == "eager" or dtype not in QUANTIZED:
                t = Scenario()
                same = t.compute(mode, functools.partial(t.op, "Identity"), array)
                yield expect_unchanged(t, f"{dtype}/{name}", same, array)


@case("large", vary={"mode": tuple(_WAYS), "dtype": ("int32", "string")}, title="A large tensor is changed in transit")
def data_past_the_size_of_any_chunk_arrives_whole(t: Scenario, mode: str, dtype: str) -> None:
    array = to_array([b"0123456789" * 7001] if dtype == "string" else counting(dtype, (257, 257)), dtype)
    t.exact()
    t.expect_equal(t.observe("value", t.compute(mode, functools.partial(t.op, "Identity"), array)), array)


@case(
    "first-call",
    vary={"content": {"number": 1.0, "string": b"text"}},
    title="A tensor made as the first TensorFlow call of a process is not like later ones",
    cause="first-call",
    handwritten=True,
)
def a_tensor_can_be_the_first_thing_that_a_process_makes(t: Scenario, content: object) -> None:
    def size(label: str, tensor: Value) -> Observation:
        measured = given("tensor-sizes", lambda: t.step("routes.size", tensor))
        return t.observe(label, t.by_binding(**measured, others=lambda: None), compare=False)

    t.fresh = True
    first = t.host(content)
    t.expect_equal(t.observe("value", first), content)
    # Too small an allocation crashes only by chance, and shows here every time.
    t.expect_equal(size("first_bytes", first), size("later_bytes", t.host(content)))
