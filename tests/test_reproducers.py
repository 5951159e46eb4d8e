import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from msgspec import structs

from tfparity.bindings.dotnet import printer as dotnet
from tfparity.cases import Scenario, Tolerance
from tfparity.cases.arrays import to_array
from tfparity.execution.lane import LocalLane
from tfparity.judge.compare import agree
from tfparity.judge.verdict import judge
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.reproduce import toolchain, transcript
from tfparity.reproduce.findings import reproduce
from tfparity.reproduce.printing.tidying import Style
from tfparity.reproduce.printing.tree import grow
from tfparity.reproduce.records import Candidate, Request
from tfparity.results.records import Finding, Result
from tfparity.suites.seeds import aliasing, inner_fetch
from tfparity.target import Install, Spec, Target

HOSTILE = '"\\u000a */ `x` <b> {0} \\ \n\r\x00\u2028 coding: utf-7 é😀'


@pytest.fixture(scope="module")
def lanes():
    with contextlib.ExitStack() as opened:
        made = {}

        def lane(spec):
            if spec not in made:
                target = Target(install(parse_spec(spec)), "cpu")
                made[spec] = opened.enter_context(contextlib.closing(LocalLane(target)))
            return made[spec]

        yield lane


def request_for(name, variant, lane, reference, title="A fault"):
    outcome, expected = (side.alone([variant.program])[0] for side in (lane, reference))
    judgement = judge(variant, outcome, expected)
    assert judgement.failing, judgement
    result = Result(name, "test", lane.target.id, judgement.verdict, "", "", symptom=judgement.symptom)
    finding = Finding(name, title, lane.target.id, "binding", (), False, "new", judgement.verdict, True, "")
    return Request(finding, lane.target, lane, (Candidate(variant, outcome, expected, result),))


def reproduced(lane, reference, title="A fault", **variants):
    requests = [request_for(name, variant, lane, reference, title) for name, variant in variants.items()]
    with tempfile.TemporaryDirectory() as cache:
        found = reproduce([cached_in(cache, each) for each in requests], reference)
    return {name: made for (_, name), made in found.items()}


def cached_in(folder, request):
    install = structs.replace(request.target.install, folder=str(folder))
    return structs.replace(request, target=structs.replace(request.target, install=install))


def variant_of(case, name):
    return next(variant for variant in case.variants(None) if variant.name == name)


def hostile_text():
    t = Scenario()
    t.expect_equal(t.observe(HOSTILE, t.constant([HOSTILE])), t.observe(f"other {HOSTILE}", t.constant([b"\xff"])))
    return t.variant()


def repeated_update(repeats=1, wanted=4.0):
    """Wrong on purpose: five updates do not give four."""
    t = Scenario()
    t.repeats = repeats
    variable = t.variable(0.0)
    with t.repeat(5):
        t.update(variable, "add", 1.0)
    t.expect_equal(t.observe("total", t.read(variable)), wanted)
    return t.variant()


def gradient_of(op, x, *others):
    t = Scenario()
    t.observe("unrelated", t.op("Neg", [123.0]))
    t.observe("gradient", t.compute("graph", lambda x: t.gradients(lambda y: t.op(op, y, *others), [x])[0], x))
    return t.variant()


def run_alone(lane, reproduction, name, tmp_path):
    built = toolchain.build(lane.target.install, [toolchain.Source(name, reproduction.files[name])], tmp_path)
    return toolchain.run(lane.target, built[0])


@pytest.fixture(scope="module")
def in_java(lanes):
    return reproduced(
        lanes("java"),
        lanes("python"),
        f"a{'漢' * 30} {HOSTILE}",
        aliasing=variant_of(aliasing.writing_to_a_fetched_variable_leaves_the_graph_alone, "ref/plain"),
        junit=variant_of(aliasing.the_reporters_test, ""),
        large=gradient_of("LogSoftmax", np.linspace(0, 1, 60, dtype="float32").reshape(3, 4, 5)),
        crash=gradient_of("Mean", [[1.0, 2.0]], np.array([0], "int64")),
        text=hostile_text(),
        race=repeated_update(repeats=3),
    )


def test_every_kind_of_fault_is_verified_in_java(in_java):
    assert {name: made.reason for name, made in in_java.items() if not made.verified} == {}


def test_a_reproducer_is_short_idiomatic_and_free_of_the_harness(in_java, lanes, tmp_path):
    made = in_java["aliasing"]
    source = made.files["Repro.java"]
    assert set(made.files) == {"Repro.java", "pom.xml", "repro.py", made.test}
    assert "tfparity" not in "".join(made.files.values()).lower()
    assert "tf.constant(new float[] {1.0f, 1.0f, 1.0f})" in source
    assert "try (var graph = new Graph())" in source
    assert source.count("\n") <= 40
    assert "actual:   DT_FLOAT [] [9.0]" in run_alone(lanes("java"), made, made.main, tmp_path).stdout
    assert "actual:   float32 [] [3.0]" in run_alone(lanes("python"), made, made.counterpart, tmp_path).stdout


def test_inputs_shrink_and_unrelated_steps_go(in_java):
    source = in_java["large"].files["Repro.java"]
    assert "expected: DT_FLOAT [1, 1, 2]" in source
    assert "123" not in source


def test_a_crash_ends_at_the_fatal_call(in_java):
    assert "expected: no crash" in in_java["crash"].files["Repro.java"]
    assert "new Session" not in in_java["crash"].files["Repro.java"]


def test_loops_stay_loops_and_a_race_is_repeated(in_java):
    source = in_java["race"].files["Repro.java"]
    assert source.count("for (int ") == 2
    assert source.count("assignAddVariableOp") == 1


def test_faults_are_verified_in_csharp(lanes, dotnet_spec):
    variants = {"branch": variant_of(inner_fetch.a_branchs_own_result_is_fetchable, "dataflow/taken")}
    made = reproduced(
        lanes(dotnet_spec), lanes("python"), HOSTILE, text=hostile_text(), loop=repeated_update(), **variants
    )
    assert {name: each.reason for name, each in made.items() if not each.verified} == {}
    assert "() => gen_math_ops.mul(" in made["branch"].files["Repro.cs"]
    assert '"TensorFlow.NET" Version="0.150.0"' in made["branch"].files["Repro.csproj"]


def test_text_stays_text_in_python(lanes):
    made = reproduced(lanes("python"), lanes("python"), HOSTILE, text=hostile_text())["text"]
    assert made.verified, made.reason
    assert made.counterpart is None


class MisreadingLane:
    """A real lane behind a bridge that garbles what it reads."""

    def __init__(self, lane):
        self.lane, self.target = lane, lane.target

    def alone(self, programs, record=False):
        outcomes = self.lane.alone(programs, record)
        return [structs.replace(each, seen=dict.fromkeys(each.seen, to_array(7.0))) for each in outcomes]


def test_a_fault_of_the_bridge_is_contradicted(lanes):
    t = Scenario()
    t.observe("sum", t.op("Add", 1.0, 2.0))
    made = reproduced(MisreadingLane(lanes("java")), lanes("python"), sum=t.variant())["sum"]
    assert (made.verified, made.contradicted) == (False, True)
    assert "DT_FLOAT [] [3.0]" in made.reason


def test_a_second_run_uses_no_worker_or_compiler(lanes, tmp_path):
    first = cached_in(tmp_path, request_for("loop", repeated_update(), lanes("java"), lanes("python")))
    made = reproduce([first], lanes("python"))
    assert reproduce([structs.replace(first, lane=None)], lanes("python")) == made

    shutil.rmtree(tmp_path / "reproducers")
    assert reproduce([structs.replace(first, lane=None)], lanes("python")) != made


def test_a_changed_expectation_is_not_served_the_old_reproducer(lanes, tmp_path):
    python = lanes("python")
    for wanted in (4.0, 6.0):
        changed = cached_in(tmp_path, request_for("loop", repeated_update(wanted=wanted), python, python))
        (made,) = reproduce([changed], python).values()
        assert f"expected: float32 [] [{wanted}]" in made.files["repro.py"]


def test_a_changed_tolerance_of_one_output_is_not_served_the_old_reproducer(lanes, tmp_path):
    python = lanes("python")
    for relative in (0.1, 0.01):
        variant = structs.replace(repeated_update(), tolerances={"total": Tolerance(relative, 0.0)})
        reproduce([cached_in(tmp_path, request_for("loop", variant, python, python))], python)
    assert len(list((tmp_path / "reproducers").iterdir())) == 2


def test_a_slip_in_making_reproducers_costs_only_them(lanes, tmp_path):
    python = lanes("python")
    broken = structs.replace(cached_in(tmp_path, request_for("loop", repeated_update(), python, python)), lane=None)
    (made,) = reproduce([broken], python).values()
    assert (made.verified, made.contradicted) == (False, False)
    assert "AttributeError" in made.reason


def test_a_project_for_the_gpu_names_the_native_package_that_provisioning_uses():
    target = Target(Install(Spec("dotnet", "0.150.0"), "0.150.0", "", "", ""), "gpu")
    project = dotnet.Language(target, grow([], {}), Style(True, False)).project()["Repro.csproj"]
    assert '"SciSharp.TensorFlow.Redist-Linux-GPU" Version="2.11.1"' in project


HANGING = """
import sys
from concurrent.futures import ThreadPoolExecutor
from tfparity.reproduce import toolchain
from tfparity.target import Install, Spec, Target

target = Target(Install(Spec("python"), "", "", "", ""), "cpu")
built = toolchain.Built(("sh", "-c", 'exec sleep 600 >"$0"', sys.argv[1]))
with ThreadPoolExecutor() as pool:
    pool.submit(toolchain.run, target, built, 600).result()
"""


@pytest.mark.parametrize("stop", [lambda pid: os.kill(pid, signal.SIGKILL), lambda pid: os.killpg(pid, signal.SIGTERM)])
def test_a_hanging_reproducer_ends_with_the_run(tmp_path, stop):
    os.mkfifo(tmp_path / "alive")
    command, variables = [sys.executable, "-c", HANGING, tmp_path / "alive"], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=variables, start_new_session=True) as run, (tmp_path / "alive").open() as alive:
        while len(psutil.Process(run.pid).children()) < 2:
            time.sleep(0.01)
        time.sleep(0.1)
        stop(run.pid)
        assert select.select([alive], [], [], 30)[0]


def test_the_toolchain_tells_errors_statuses_and_hangs_apart(lanes, tmp_path):
    target = lanes("java").target
    bodies = ("missing();", "System.exit(4);", "Thread.sleep(600000);")
    wrap = "public class Main {{ public static void main(String[] a) throws Exception {{ {} }} }}".format
    broken, leaving, hanging = toolchain.build(
        target.install, [toolchain.Source("Main.java", wrap(body)) for body in bodies], tmp_path
    )
    assert not broken.command
    assert broken.errors.startswith("Main.java:1: error: cannot find symbol")
    assert toolchain.run(target, leaving).status == 4
    assert toolchain.run(target, hanging, timeout=0.5).timed_out


DTYPES = ("bool", "int8", "uint8", "int64", "uint64", "float16", "float32", "float64", "complex64")
SHAPES = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3)


@given(
    arrays.arrays(st.sampled_from(DTYPES), SHAPES) | arrays.arrays(object, SHAPES, elements=st.binary(max_size=5)),
    st.sampled_from(("python", "java", "dotnet")),
)
def test_a_printed_tensor_reads_back(values, binding):
    array = to_array(values)
    assert agree(transcript.parse(transcript.written(array, binding), to_array(0.0)), array, None)
