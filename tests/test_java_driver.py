"""The Java driver on real releases: what its verbs return, with no judging."""

import os
from pathlib import Path

import numpy as np
import pytest
from msgspec import msgpack

from tfparity.bindings.java.driver.reflection import Wrapper
from tfparity.bindings.java.driver.releases import release
from tfparity.cases import Scenario
from tfparity.cases.arrays import to_numpy
from tfparity.execution.host import Host
from tfparity.program import Array
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.target import Target


def started(version, device="cpu"):
    return Host(Target(install(parse_spec(f"java@{version}")), device))


@pytest.fixture(scope="module", params=["0.3.1", "1.1.0"])
def run(request):
    host = started(request.param)
    worker = host.worker()

    def run(t):
        return next(worker.run([t.program()]))

    run.version = request.param
    yield run
    host.close()


def values(outcome):
    assert (outcome.status, outcome.failure) == ("ran", None), outcome
    return {label: to_numpy(seen).tolist() if isinstance(seen, Array) else seen for label, seen in outcome.seen.items()}


def computed(run, mode, op, *inputs, **attributes):
    t = Scenario()
    t.observe("out", t.compute(mode, lambda: t.outputs(op, *inputs, **attributes)))
    return run(t)


@pytest.mark.parametrize("mode", ["eager", "graph"])
@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "outputs"),
    [
        ("Squeeze", [[[[1], [2]]]], {"squeeze_dims": [0]}, [[[1], [2]]]),
        ("MatMul", [[[1.0, 2.0]], [[3.0, 4.0]]], {"transpose_b": True}, [[[11.0]]]),
        ("LeakyRelu", [-2.0], {"alpha": 0.25}, [-0.5]),
        ("Split", [0, [1, 2]], {"num_split": 2}, [[1], [2]]),
        ("AddN", [[np.int32([1]), np.int32([2])]], {}, [[3]]),
        ("Cast", [2.5], {"DstT": "int64"}, [2]),
        ("TopKV2", [[1, 3, 2], 1], {"sorted": True}, [[3], [1]]),
        ("ReduceJoin", [[b"a", b"b"], 0], {"separator": "é"}, ["aéb".encode()]),
        ("EnsureShape", [[1, 2]], {"shape": [-1]}, [[1, 2]]),
    ],
)
def test_every_kind_of_argument_reaches_the_op(run, mode, op, inputs, attributes, outputs):
    expected = {"out.count": len(outputs)} | {f"out[{index}]": output for index, output in enumerate(outputs)}
    assert values(computed(run, mode, op, *inputs, **attributes)) == expected


def test_reflection_maps_every_generated_class(run):
    t = Scenario()
    t.observe("names", t.step("ops.exposed"))
    seen = values(run(t))
    assert len(seen["names"].split()) > 1150
    assert {"Add", "SelectV2", "BlockLSTM", "BlockLSTMV2"} <= set(seen["names"].split())
    table = max(Path(install(parse_spec(f"java@{run.version}")).folder).glob("wrappers-*"), key=os.path.getmtime)
    assert not any(wrapper.gap for wrapper in msgpack.decode(table.read_bytes(), type=dict[str, Wrapper]).values())


def test_a_wrapper_that_builds_a_later_op_answers_for_its_name(run):
    zero = np.float32([0.0])
    weights = np.float32([[0.1, 0.2, 0.3, 0.4], [0.0] * 4])
    inputs = [np.int64(1), [[[1.0]]], [[0.5]], [[0.0]], weights, zero, zero, zero, [0.0] * 4]
    assert values(computed(run, "eager", "BlockLSTM", *inputs))["out[6]"][0][0][0] == pytest.approx(0.241584, abs=1e-6)

    summed = computed(run, "eager", "SegmentSum", [1, 2, 3], [0, 0, 1])
    if run.version == "1.1.0":
        assert summed.failure.kind == "no-kernel"
    else:
        assert values(summed)["out[0]"] == [3, 3]

    assert computed(run, "eager", "Select", True, 1, 2).status == "unsupported"


def test_gaps_and_errors_are_told_apart(run):
    assert computed(run, "eager", "Abs", np.int8(1)).detail == "no tensor type for int8"
    assert computed(run, "graph", "FFT", [1.0]).failure.kind == "refused"
    refusal = computed(run, "eager", "Add", [1, 2], [1, 2, 3]).failure
    assert (refusal.kind, refusal.origin) == ("refused", "")


def test_one_program_leaves_nothing_to_the_next(run):
    def corrupting():
        t = Scenario()
        t.observe("sum", t.op("InplaceAdd", [[1.0]], [0], [[1.0]]))
        t.observe("random", t.op("RandomUniform", [2], dtype="float32", seed=1, seed2=2))
        one, other = t.variable(1.0), t.variable(2.0)
        t.observe("variables", [t.read(one), t.read(other)])
        return values(run(t))

    first = corrupting()
    assert (first["sum"], first["variables[0]"], first["variables[1]"]) == ([[2.0]], 1.0, 2.0)
    assert corrupting() == first


def test_gradients_are_zeros_where_absent_and_unsupported_where_undefined(run):
    def gradient(op):
        t = Scenario()
        t.observe("out", t.compute("graph", lambda x: t.gradients(lambda y: t.op(op, y), [x]), [3.0]))
        return run(t)

    assert values(gradient("Square"))["out[0]"] == [6.0]
    assert values(gradient("Floor"))["out[0]"] == [0.0]
    assert gradient("BesselI0e").lacks == "gradient"


def test_a_second_device_is_really_used():
    host, t = started("1.1.0", "cpu1"), Scenario()
    t.observe("about", t.step("devices.about"))
    t.observe("eager", t.op("Neg", 1.0))
    try:
        seen = values(next(host.worker().run([t.program()])))
    finally:
        host.close()
    assert seen["about.placement"].endswith("/device:CPU:1")
    assert seen["eager"] == -1.0


def test_an_unlisted_release_is_taken_for_the_last_one_before_it():
    assert release("1.2.0-SNAPSHOT") == release("1.1.0") != release("0.5.0")
