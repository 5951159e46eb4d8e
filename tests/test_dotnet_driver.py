"""The TensorFlow.NET driver, against a real build."""

import ml_dtypes
import numpy as np
import pytest

from tfparity.cases import Scenario
from tfparity.cases.arrays import to_array, to_numpy
from tfparity.execution.host import Host
from tfparity.program import OPERATION, SYMBOLIC, Array
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.suites.seeds import aliasing, eager_updates, function_boundary, graph_mutation, inner_fetch
from tfparity.target import Target


@pytest.fixture(scope="module")
def worker(dotnet_spec):
    host = Host(Target(install(parse_spec(dotnet_spec)), "cpu"))
    yield host.worker()
    host.close()


@pytest.fixture
def run(worker):
    def run(t):
        outcome = next(worker.run([t.program() if isinstance(t, Scenario) else t]))
        assert outcome.status in ("ran", "unsupported"), outcome.detail
        assert not outcome.spent
        return outcome

    return run


def seed(case, name=""):
    return next(variant.program for variant in case.variants(None) if variant.name == name)


def plain(seen):
    return to_numpy(seen).tolist() if isinstance(seen, Array) else seen


def computed(mode, op, *inputs, **attributes):
    t = Scenario()
    t.observe("output", t.compute(mode, lambda *operands: t.op(op, *operands, **attributes), *inputs))
    return t


@pytest.mark.parametrize(
    ("case", "variant", "label", "value"),
    [
        (aliasing.writing_to_a_fetched_variable_leaves_the_graph_alone, "resource/plain", "after", 3.0),
        (aliasing.writing_to_an_exported_value_leaves_its_source_alone, "variable/plain", "total", 3.0),
        (aliasing.writing_to_an_array_leaves_what_was_made_of_it_alone, "constant", "total", 9.0),
        (graph_mutation.a_change_before_the_first_run_takes_effect, "input-edge", "after.value", -1.0),
        (inner_fetch.a_branchs_own_result_is_fetchable, "dataflow/taken", "result", 103.0),
        (function_boundary.an_update_made_inside_reaches_the_variable, "explicit", "traced.variable", 10.0),
        (eager_updates.an_update_returns_nothing_and_changes_the_variable, "AssignAddVariableOp", "variable", 12.0),
        (eager_updates.an_update_returns_nothing_and_changes_the_variable, "AssignVariableOp", "returned", None),
        (eager_updates.an_update_of_the_wrong_shape_is_refused, "", "returned", OPERATION),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_the_seeds_show_what_release_0_150_does(run, case, variant, label, value):
    assert plain(run(seed(case, variant)).seen[label]) == value


def test_collection_frees_what_the_bridge_held(run):
    seen = run(seed(eager_updates.repeats_with_collection_and_double_disposal_neither_crash_nor_leak)).seen
    operands = len(eager_updates.UPDATED) * eager_updates.REPEATS * eager_updates.ELEMENTS * 4
    assert seen["later"] - seen["warm"] < operands / 8


@pytest.mark.parametrize("mode", ["eager", "graph"])
@pytest.mark.parametrize(
    "array",
    [
        to_array(np.array([[0.1, -0.0]], "float32")),
        to_array(np.array(-3, "int8")),
        to_array(np.zeros((0, 2), "uint32")),
        to_array(np.array([0.1], ml_dtypes.bfloat16)),
        to_array(np.array(1 - 2j, "complex64")),
        Array("string", (3,), strings=(b"", b"a\0b", b"\xff" * 40)),
    ],
    ids=lambda array: array.dtype,
)
def test_a_constant_comes_back_bit_for_bit(run, mode, array):
    assert run(computed(mode, "Identity", array)).seen["output"] == array


def test_attributes_reach_the_wrapper_in_its_own_types(run):
    assert plain(run(computed("eager", "LeakyRelu", -2.0, alpha=0.25)).seen["output"]) == -0.5
    assert plain(run(computed("graph", "Squeeze", [[[1]]], squeeze_dims=[0, 2])).seen["output"]) == [1]
    assert run(computed("fed", "Cast", [1.5], DstT="int64")).seen["output"] == to_array([1], "int64")


def test_an_attribute_that_no_wrapper_takes_is_a_gap_and_is_not_dropped(run):
    outcome = run(computed("eager", "LeakyRelu", -2.0, alhpa=0.25))
    assert (outcome.status, outcome.detail) == ("unsupported", "gen_nn_ops.leaky_relu has no parameter for alhpa")


def test_a_wrapper_that_only_builds_graphs_is_a_gap_when_eager(run):
    assert "no eager path" in run(computed("eager", "BitwiseAnd", 6, 3)).detail
    assert plain(run(computed("graph", "BitwiseAnd", 6, 3)).seen["output"]) == 2


def test_a_swallowed_error_reads_as_a_symbolic_tensor(run):
    assert run(computed("eager", "AddV2", [1, 2], [1, 2, 3])).seen["output"] == SYMBOLIC


def test_a_failure_in_a_graph_leaves_the_next_program_eager(run):
    failure = run(computed("graph", "AddV2", [1, 2], [1, 2, 3])).failure
    assert (failure.kind, failure.origin) == ("refused", "")
    assert plain(run(computed("eager", "AddV2", 1, 2)).seen["output"]) == 3


@pytest.mark.parametrize("mode", ["eager", "graph"])
def test_gradients_come_for_every_input(run, mode):
    t = Scenario()

    def product(x, y, unused):
        return t.gradients(lambda x, y, unused: t.op("Mul", x, y), [x, y, unused], [t.constant([1.0, 10.0])])

    t.observe("d", t.compute(mode, product, [1.0, 2.0], [3.0, 4.0], [5.0]))
    seen = run(t).seen
    assert [plain(seen[f"d[{index}]"]) for index in range(3)] == [[3.0, 40.0], [1.0, 20.0], [0.0]]


@pytest.mark.parametrize("mode", ["eager", "graph"])
def test_a_missing_gradient_is_a_gap(run, mode):
    t = Scenario()
    t.observe("d", t.compute(mode, lambda x: t.gradients(lambda x: t.op("Elu", x), [x]), [1.0]))
    assert run(t).detail == "no gradient is registered for Elu"


def test_what_is_wrapped_is_listed(run):
    t = Scenario()
    t.observe("ops", t.step("ops.exposed"))
    ops = set(run(t).seen["ops"].split())
    assert {"AddV2", "Add", "RFFT2D", "TopKV2"} <= ops


def test_a_tape_inside_a_tape_gives_a_second_derivative(run):
    t = Scenario()

    def slope(x):
        return t.gradients(lambda y: t.op("Mul", t.op("Square", y), y), [x])[0]

    t.observe("d", t.gradients(slope, [t.constant(2.0)])[0])
    assert plain(run(t).seen["d"]) == 12.0


def test_two_inputs_with_one_gradient_both_get_it(run):
    t = Scenario()
    t.observe("d", t.compute("graph", lambda x, y: t.gradients(lambda x, y: t.op("AddV2", x, y), [x, y]), 1.0, 2.0))
    assert [plain(seen) for seen in run(t).seen.values()] == [2, 1.0, 1.0]


def test_a_stateful_op_with_a_string_among_its_outputs_runs_once(run):
    t = Scenario()
    with t.graph() as g:
        queue = t.op("FIFOQueueV2", component_types=["string", "int32"])
        enqueue = t.outputs("QueueEnqueueV2", queue, [t.constant(b"a"), t.constant(1)])
        taken = t.outputs("QueueDequeueV2", queue, component_types=["string", "int32"])
    session = g.session()
    with t.repeat(2):
        session.run(targets=[enqueue])
    t.observe("taken", session.run(taken))
    with g.building():
        size = t.op("QueueSizeV2", queue)
    t.observe("left", session.fetch(size))
    assert plain(run(t).seen["left"]) == 1
