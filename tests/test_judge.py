"""The oracles, on observations written for the purpose."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays

from tfparity.cases import Case, Scenario
from tfparity.cases.arrays import to_array, to_numpy
from tfparity.cases.records import BIT_FOR_BIT
from tfparity.engine.devices import against_cpu
from tfparity.engine.trials import Trial
from tfparity.judge.causes import Cause, cause_of
from tfparity.judge.compare import agree
from tfparity.judge.symptoms import same_symptom, symptom_of
from tfparity.judge.verdict import judge
from tfparity.program import Failure, Outcome
from tfparity.results.records import TargetInfo

pytestmark = pytest.mark.fast

PLAIN = Scenario().variant()
REFUSED = Outcome("ran", failure=Failure("refused", "ValueError", "no"))
BROKE = Outcome("ran", failure=Failure("broke", "NullPointerException", "null", "org.tensorflow.Session.run"))
NO_KERNEL = Outcome("ran", failure=Failure("no-kernel", "NotFoundError", "none"))
CRASH = Outcome("crash", detail="SIGSEGV")


def gives(value, dtype=None):
    return Outcome("ran", {"x": to_array(value, dtype)})


def expecting(value):
    t = Scenario()
    t.expect_equal("x", value)
    return t.variant()


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        (gives(1.0), gives(1.000001), "match"),
        (gives(1.0), gives(1.001), "differs"),
        (gives(1e-9), gives(0.0), "match"),
        (gives(np.nan), gives(np.nan), "match"),
        (gives(np.nan), gives(1.0), "differs"),
        (gives(3e38), gives(np.inf), "differs"),
        (gives(-np.inf), gives(np.inf), "differs"),
        (gives(1.0), gives(1.0, "float64"), "differs"),
        (gives([1.0]), gives(1.0), "differs"),
        (gives(2**60, "int64"), gives(2**60 + 1, "int64"), "differs"),
        (gives(b"a\0"), gives(b"a"), "differs"),
        (gives(1.0), REFUSED, "differs"),
        (REFUSED, gives(1.0), "differs"),
        (REFUSED, REFUSED, "match"),
        (BROKE, REFUSED, "differs"),
        (NO_KERNEL, gives(1.0), "differs"),
        (NO_KERNEL, NO_KERNEL, "unsupported"),
        (gives(1.0), CRASH, "unsupported"),
        (CRASH, CRASH, "crash"),
        (gives(1.0), Outcome("harness-error", detail="ours"), "harness-error"),
    ],
)
def test_the_diff(ours, theirs, verdict):
    assert judge(PLAIN, ours, theirs).verdict == verdict


def test_invariants_hold_for_both_sides():
    assert judge(expecting(3.0), gives(9.0), gives(9.0)).verdict == "violates"
    assert judge(expecting(3.0), gives(3.0), gives(9.0)).verdict == "match"


def test_signed_zero_counts_only_where_data_is_moved():
    assert agree(to_array(0.0), to_array(-0.0), None)
    assert not agree(to_array(0.0), to_array(-0.0), BIT_FOR_BIT)


@given(arrays("float32", (2, 5)))
def test_an_array_survives_the_trip_and_agrees_with_itself(values):
    array = to_array(values)
    assert to_numpy(array).tobytes() == values.tobytes()
    assert same_symptom(symptom_of(array), symptom_of(to_array(values.copy())))


def test_a_symptom_ignores_rounding_but_not_a_late_element_or_an_order():
    values = np.arange(1, 21, dtype="float32")
    symptom = symptom_of(to_array(values))
    assert same_symptom(symptom, symptom_of(to_array(values * np.float32(1.00001))))
    assert not same_symptom(symptom, symptom_of(to_array(np.r_[values[:-1], -values[-1:]])))
    assert not same_symptom(symptom, symptom_of(to_array(np.r_[values[:4], values[:3:-1]])))


def test_one_origin_is_one_finding_and_hides_no_other():
    add, mul = (Case(op, lambda _: [], suite="ops", op=op) for op in ("Add", "Mul"))
    thrown, wrong = judge(PLAIN, BROKE, gives(1.0)), judge(PLAIN, gives(2.0), gives(1.0))
    assert cause_of(add, PLAIN, thrown, "java") == cause_of(mul, PLAIN, thrown, "java")
    assert cause_of(add, PLAIN, wrong, "java").finding("java") == "java-ops-Add"
    assert Cause("../<b>/é", "").finding("java").replace("-", "").isalnum()


def across(variant, on_cpu, on_gpu, core="2.18.0"):
    """Each side is the target's outcome, then the reference's on the same device."""
    cpu, gpu = (Trial(variant, theirs, judge(variant, ours, theirs)) for ours, theirs in (on_cpu, on_gpu))
    infos = (TargetInfo(f"java/{d}", "java", "1.1.0", c, d) for d, c in (("gpu", core), ("cpu", "2.18.0")))
    held = against_cpu(gpu, cpu, *infos)
    return held.judgement.message if held.joins else (held.judgement.verdict, held.layer)


def test_a_fault_of_the_cpu_alone_joins_its_finding():
    split = across(expecting(3.0), (gives(9.0), gives(3.0)), (gives(3.0), gives(3.0)))
    assert split == "x 9.0 on java/cpu, but x 3.0 on java/gpu"


def test_a_difference_between_devices_is_a_device_finding_unless_the_cores_differ():
    right = gives(1.0), gives(1.0)
    assert across(PLAIN, right, (gives(2.0), gives(1.0))) == ("differs", "device")
    assert across(PLAIN, right, (gives(2.0), gives(2.0))) == ("differs", "device")
    assert across(PLAIN, right, (gives(2.0), gives(2.0)), core="2.11.1") == ("differs", "unknown")
    assert across(PLAIN, (REFUSED, REFUSED), (gives(0.0), gives(0.0))) == ("match", None)
