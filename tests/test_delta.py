"""Any change beyond rounding to what a failing variant did changes the delta, after a trip through a snapshot."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec import json, structs

from tfparity.cases import Scenario, Tolerance
from tfparity.cases.arrays import numpy_dtype, to_array
from tfparity.engine.confirmation import confirm
from tfparity.engine.trials import Trial
from tfparity.judge.compare import TOLERANCES
from tfparity.judge.delta import change
from tfparity.judge.marks import of_any_node, steady_message
from tfparity.judge.verdict import consensus, judge, judge_repeats
from tfparity.program import Failure, Outcome
from tfparity.results.records import Fact

pytestmark = pytest.mark.fast

PLAIN = Scenario().variant()
LABELS = "abcde"
ERROR = Failure("refused", "IllegalArgumentException", "shape [2,3] of Add_17 at 0x7f3a11c0", verb="ops.call", step=3)


def gives(failure=None, **seen):
    return Outcome("ran", {label: to_array(value) for label, value in seen.items()}, failure)


def fact(outcome, expected, variant=PLAIN):
    return json.decode(json.encode(judge(variant, outcome, expected).fact), type=Fact)


@st.composite
def wrong_outcomes(draw):
    """What is right, and something else of the same form, by label."""
    dtype = numpy_dtype(draw(st.sampled_from([*TOLERANCES, "int32", "int64"])))
    size, random = draw(st.sampled_from([1, 5, 33, 1500, 70_000])), np.random.default_rng(draw(st.integers(0, 99)))
    right = {label: random.uniform(1, 9, size).astype(dtype) for label in LABELS}
    wrong = {label: values.copy() for label, values in right.items()}
    for label in draw(st.sets(st.sampled_from(LABELS), min_size=1)):
        wrong[label][: draw(st.sampled_from([1, size // 2 + 1, size]))] += dtype.type(20)
    return right, wrong


@given(wrong_outcomes(), st.sampled_from(LABELS), st.floats(0, 1, exclude_max=True), st.data())
def test_a_change_to_any_element_shows(sides, label, place, data):
    right, wrong = sides
    values = wrong[label].copy()
    index = int(place * values.size)
    if usual := TOLERANCES.get(values.dtype.name):
        nudged = values[index] * (1 + 3 * usual.relative) + 3 * usual.absolute
        values[index] = data.draw(st.sampled_from([nudged, -values[index], 0, np.nan, np.inf, right[label][index]]))
    else:
        values[index] += 1
    assume(values[index] != wrong[label][index])
    before = fact(gives(**wrong), gives(**right))
    assert change(before, fact(gives(**wrong), gives(**right))) == "same"
    assert change(before, fact(gives(**wrong | {label: values}), gives(**right))) != "same"


@given(wrong_outcomes(), st.sampled_from(LABELS), st.sampled_from(["shape", "dtype", "absent", "error", "crash"]))
def test_a_change_of_form_shows(sides, label, how):
    right, wrong = sides
    after = {
        "shape": gives(**wrong | {label: wrong[label][None]}),
        "dtype": gives(**wrong | {label: wrong[label].real.astype("int16")}),
        "absent": gives(**{name: values for name, values in wrong.items() if name != label}),
        "error": gives(ERROR, **wrong),
        "crash": Outcome("crash", detail="SIGSEGV"),
    }[how]
    assert change(fact(gives(**wrong), gives(**right)), fact(after, gives(**right))) == "changed"


@pytest.mark.parametrize("size", [1, 40, 5000])
def test_rounding_is_no_change(size):
    right, wrong = np.ones(size, "float32"), np.linspace(2, 3, size, dtype="float32")
    before, after = (fact(gives(a=values), gives(a=right)) for values in (wrong, np.nextafter(wrong, 9)))
    assert change(before, after) == "same"


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"message": "shape [2,3] of Add_9 at 0x55e0aa10"}, "same"),
        ({"message": "shape [2,4] of Add_17 at 0x7f3a11c0"}, "changed"),
        ({"type": "IllegalStateException"}, "changed"),
        ({"step": 2}, "changed"),
    ],
)
def test_an_error_is_its_step_class_and_message(fields, found):
    before, after = (fact(gives(error), gives(a=1.0)) for error in (ERROR, structs.replace(ERROR, **fields)))
    assert change(before, after) == found


def test_a_message_loses_what_tells_of_the_machine():
    message = "no Sum_3 on /job:localhost/replica:0/task:0/device:GPU:0 in Thing@6d06d69c\nRegistered kernels: CPU"
    assert steady_message(message) == "no Sum on DEVICE in Thing@#"


def test_values_that_should_have_been_refused_are_recorded():
    assert change(fact(gives(a=1.0, b=2.0), gives(ERROR)), fact(gives(a=1.0, b=3.0), gives(ERROR))) == "changed"


def test_a_fix_is_told_in_whole_or_in_part():
    right = gives(a=1.0, b=1.0)
    before = fact(gives(a=2.0, b=2.0), right)
    assert [change(before, fact(after, right)) for after in (right, gives(a=1.0, b=2.0))] == ["fixed", "fixed"]
    assert change(before, fact(gives(a=1.0, b=3.0), right)) == "changed"


def test_a_race_may_only_give_the_values_of_its_orderings():
    racing = structs.replace(PLAIN, orderings=lambda: {"a": [to_array(2.0), to_array(3.0)]})

    def of(*outcomes):
        return consensus([judge(racing, outcome, gives(a=1.0)) for outcome in outcomes]).fact

    known = of(gives(a=2.0), gives(a=2.0))
    assert [change(known, of(gives(a=value))) for value in (1.0, 3.0, 2.5)] == ["same", "same", "changed"]
    for other in gives(ERROR), Outcome("crash"), Outcome("timeout"):
        assert change(known, of(gives(a=2.0), other)) == "changed"


def test_a_measurement_and_a_sample_are_held_to_bounds():
    def of(seen, within=None):
        t = Scenario()
        t.stable = False
        t.expect(t.observe("a", None, compare=False), lambda _: False, "otherwise", within)
        return fact(Outcome("ran", {"a": seen}), None, t.variant())

    leak = Tolerance(0.25, 10)
    assert [change(of(1000, leak), of(size, leak)) for size in (1100, 2000)] == ["same", "changed"]
    first, again, wider = (to_array(np.random.default_rng(n).normal(0, s, 4000)) for n, s in enumerate((1, 1, 1.5)))
    assert [change(of(first), of(other)) for other in (again, wider)] == ["same", "changed"]


def test_confirmation_keeps_what_only_the_first_run_of_a_race_showed():
    racing = structs.replace(PLAIN, repeats=2, orderings=lambda: {"a": [to_array(2.0)]})
    first, right = [gives(a=2.0), gives(a=666.0)], gives(a=1.0)
    target, reference = (SimpleNamespace(alone=lambda p, key=None, o=o: [o] * len(p)) for o in (first[0], right))
    known = judge_repeats(racing, first[:1] * 2, right, "python").fact
    trial = Trial(racing, right, judge_repeats(racing, first, right, "python"), first)
    assert change(known, confirm([trial], target, reference, "python", "key")[0].judgement.fact) == "changed"


def test_a_dead_reference_does_not_change_a_known_violation():
    t = Scenario()
    t.expect_equal("a", 1.0)
    seen = gives(a=2.0, b=1.0)
    assert change(fact(seen, gives(a=1.0, b=1.0), t.variant()), fact(seen, Outcome("crash"), t.variant())) == "same"


def test_of_several_failing_nodes_only_the_wording_counts():
    said = "{} is missing in /tmp/tfparity-a1/saved-{}.txt [[{{{{node {}}}}}]]"
    one, other = (structs.replace(ERROR, message=said.format(*x)) for x in ((0, "6vb", "A"), (1, "xy", "B")))
    assert of_any_node(one) == of_any_node(other)
