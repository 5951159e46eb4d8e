"""Devices other than the CPU, on the stand-ins: `xla` lacks kernels and rounds otherwise, as a GPU does."""

import contextlib

import numpy as np
import pytest
from msgspec import structs

from tfparity.cases import Scenario
from tfparity.cases.arrays import to_array, to_numpy
from tfparity.cases.records import Traits
from tfparity.execution import devices
from tfparity.execution.about import ABOUT, read_about, require_device
from tfparity.execution.host import Host
from tfparity.judge.devices import on_device, same_on_every_device
from tfparity.judge.verdict import judge
from tfparity.program import Outcome
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.target import Target

MODES = ["eager", "graph"]
ANGLES = np.linspace(-4, 4, 64, dtype="float32")


@contextlib.contextmanager
def running(binding, device, library=None):
    host = Host(Target(install(parse_spec(binding)), device, library))
    try:
        worker = host.worker()

        def run(t):
            return next(worker.run([t.program() if isinstance(t, Scenario) else t]))

        run.target = host.target
        yield run
    finally:
        host.close()


@pytest.fixture(scope="module", params=["python", "java"])
def xla(request):
    with running(request.param, "xla") as run:
        yield run


def computed(mode, op, *inputs, **attributes):
    t = Scenario()
    t.subject = op
    t.observe("out", t.compute(mode, lambda *given: t.op(op, *given, **attributes), *inputs))
    return t


def test_the_stand_in_proves_its_placement(xla):
    about = read_about(xla.target, xla(ABOUT))
    require_device(xla.target, about)
    assert about.placement == "/job:localhost/replica:0/task:0/device:XLA_CPU:0"


@pytest.mark.parametrize("mode", MODES)
def test_a_missing_kernel_is_nothing_to_compare(xla, mode):
    outcome = xla(computed(mode, "Lu", np.eye(2, dtype="float32"), output_idx_type="int32"))
    assert (outcome.status, outcome.lacks) == ("unsupported", "kernel")


def test_a_missing_kernel_does_not_pass_for_a_refusal(xla):
    t = Scenario()
    with t.attempt("lowering") as lowering:
        t.op("StringLower", "A")
    t.expect_refused(lowering)
    assert xla(t).lacks == "kernel"
    assert xla(computed("eager", "Sub", [1.0, 2.0], [1.0, 2.0, 3.0])).failure.kind == "refused"


def test_a_graph_of_constants_is_not_folded_on_the_cpu(xla):
    """The two devices differ in the last bits of `Tanh`, which tells where it ran, also for the C API."""
    eager, graph = (xla(computed(mode, "Tanh", ANGLES)).seen["out"] for mode in MODES)
    library = read_about(xla.target, xla(ABOUT)).library
    with running(xla.target.binding, "xla", library) as there, running(xla.target.binding, "cpu", library) as here:
        bare, on_cpu = (run(computed("graph", "Tanh", ANGLES)).seen["out"] for run in (there, here))
    assert eager == graph == bare != on_cpu


@pytest.mark.parametrize("mode", MODES)
def test_an_op_that_did_not_run_proves_nothing(xla, mode):
    t = computed(mode, "Tanh", ANGLES)
    t.subject = "Sigmoid"
    outcome = xla(t)
    assert (outcome.lacks, outcome.detail) == ("device", "nothing shows that Sigmoid ran on xla")


def test_a_gradient_counts_only_where_its_own_nodes_ran(xla):
    """The core's C++ gradients, which Java uses, have no device, and the core prefers the CPU to this stand-in."""
    t = Scenario()
    t.subject = "Acos"
    t.observe("d", t.compute("graph", lambda x: t.gradients(lambda x: t.op("Acos", x), [x]), ANGLES / 5))
    outcome = xla(t)
    if xla.target.binding == "java":
        assert outcome.lacks == "device"
        assert outcome.detail.endswith("ran on CPU:0, not on xla")
    else:
        assert to_numpy(outcome.seen["d[0]"]) == pytest.approx(-1 / np.sqrt(1 - (ANGLES / 5) ** 2), abs=1e-6)


@pytest.mark.parametrize("mode", MODES)
def test_strings_and_int32_inputs_may_live_on_the_host(xla, mode):
    t = Scenario()
    t.observe("text", t.compute(mode, lambda text: text, "abc"))
    assert xla(t).seen["text"].strings == (b"abc",)
    assert xla(computed(mode, "Reshape", [1, 2], [2, 1])).seen["out"].shape == (2, 1)


def test_an_op_without_a_deterministic_kernel_is_nothing_to_compare(monkeypatch):
    """With the variables of a GPU worker, even the CPU's kernel refuses to draw without a seed."""
    monkeypatch.setitem(devices.NEEDS, "cpu1", structs.replace(devices.NEEDS["gpu"], sees_cards=False))
    with running("java", "cpu1") as run:
        assert run(computed("eager", "RandomUniform", [2], dtype="float32")).lacks == "determinism"
        assert run(computed("eager", "RandomUniform", [2], dtype="float32", seed=1)).status == "ran"


def test_the_leak_measure_sees_the_allocator_of_a_device(monkeypatch):
    """A GPU's allocator, on the CPU: it keeps what is freed, so that `malloc` alone sees no change."""
    monkeypatch.setenv("TF_CPU_ALLOCATOR_USE_BFC", "true")
    t, size = Scenario(), 8 << 20
    t.op("Fill", [size // 4], 1.0)
    t.step("references.keep_only", [])
    t.observe("before", t.step("leaks.allocated_bytes"))
    t.op("Fill", [size // 4], 1.0)
    t.observe("after", t.step("leaks.allocated_bytes"))
    with running("python", "cpu1") as run:
        seen = run(t).seen
    assert seen["after"] - seen["before"] == pytest.approx(size, rel=0.1)


def test_time_limits_allow_for_compiling(monkeypatch):
    monkeypatch.setitem(devices.NEEDS, "cpu1", devices.Needs(slowness=4.0, first_seconds=120.0))
    endless = Scenario()
    endless.step("flow.repeat", 1 << 60, endless.block(lambda: None))
    with running("java", "cpu1") as run:
        assert run(structs.replace(ABOUT, timeout=0.001)).status == "ran"
        assert run(structs.replace(endless.program(), timeout=0.1)).detail == "no answer within 0.4 s"


@pytest.mark.parametrize(("gib", "lanes", "workers"), [(0, 2, 1), (4, 3, 1), (24, 3, 2), (80, 3, 11)])
def test_workers_are_sized_by_the_card(gib, lanes, workers):
    assert devices.workers_that_fit(gib << 30, lanes) == workers


def judged_on(device, t, ours, theirs, **traits):
    variant = structs.replace(t.variant(), traits=Traits(**traits))
    variant, expected = on_device(variant, Outcome("ran", {"out": to_array(theirs)}), device)
    return judge(variant, Outcome("ran", {"out": to_array(ours)}), expected).verdict


def test_a_long_sum_may_be_added_in_another_order_but_may_not_lose_a_term():
    terms = np.random.RandomState(0).uniform(-50, 50, 5000).astype("float32")
    terms = np.concatenate([terms, -terms])
    t, total = computed("eager", "Sum", terms, 0), np.float32(terms.sum(dtype="float64"))
    reordered = total + np.float32(1e-4)
    assert judged_on("cpu", t, reordered, total) == "differs"
    assert judged_on("gpu", t, reordered, total) == "match"
    assert judged_on("gpu", t, total - terms[0], total) == "differs"
    assert judged_on("gpu", computed("eager", "Max", terms, 0), reordered, total) == "differs"


def test_one_huge_term_widens_nothing():
    t = computed("eager", "Cumsum", [1.0, 2.0, 1e30], 0)
    assert judged_on("gpu", t, [1.0, 3.001, 1e30], [1.0, 3.0, 1e30]) == "differs"


def test_what_an_unchecked_input_gives_is_not_compared():
    t = computed("eager", "GatherV2", [1.0], [7], 0)
    assert judged_on("gpu", t, [0.0], [5.0], invalid=True) == "unsupported"
    assert judged_on("cpu", t, [0.0], [5.0], invalid=True) == "differs"


def test_seeded_draws_are_compared_on_a_gpu_but_not_across_devices():
    t = computed("eager", "RandomUniform", [1], dtype="float32", seed=1)
    assert [judged_on(device, t, [0.1], [0.2]) for device in ("gpu", "xla")] == ["differs", "unsupported"]
    assert not same_on_every_device(t.program())
    assert same_on_every_device(computed("eager", "FusedBatchNormV3", [1.0]).program())


@pytest.mark.parametrize(("number", "defined"), [(255.5, True), (-0.5, True), (-1.5, False), (float("nan"), False)])
def test_a_cast_out_of_range_may_differ_between_devices(number, defined):
    assert same_on_every_device(computed("eager", "Cast", [number], DstT="uint8").program()) == defined
