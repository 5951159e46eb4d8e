"""Real TensorFlow ops that abort, hang and flood, and orchestrators that are interrupted or killed."""

import inspect
import json
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from tfparity.cases import Scenario
from tfparity.execution.lane import LocalLane
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.target import Target


def hang(t):
    queue = t.op("FIFOQueueV2", component_types=["float32"])
    t.observe("never", t.outputs("QueueDequeueV2", queue, component_types=["float32"]))


@pytest.fixture(scope="module")
def lane():
    lane = LocalLane(Target(install(parse_spec("python")), "cpu"))
    yield lane
    lane.close()


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def program(build, timeout=30.0):
    t = Scenario()
    t.timeout = timeout
    build(t)
    return t.program()


def abort(t, **attributes):
    with t.graph() as g:
        node = t.outputs("Abort", **attributes)
    g.session().run(targets=[node])


def flood(t, times):
    text = t.constant("x" * (1 << 20))
    with t.repeat(times):
        t.outputs("PrintV2", text, output_stream="stdout")
        t.outputs("PrintV2", text, output_stream="stderr")


def between_two_healthy(lane, suspect):
    healthy = program(lambda t: t.observe("sum", t.op("AddV2", 1, 2)))
    before, outcome, after = lane.submit([healthy, suspect, healthy]).result()
    assert before.seen == after.seen != {}
    assert "xxx" not in after.log
    return outcome


def test_an_abort_costs_one_program_and_keeps_its_log(lane):
    outcome = between_two_healthy(lane, program(lambda t: abort(t, error_msg="on purpose")))
    assert (outcome.status, outcome.detail) == ("crash", "SIGABRT")
    assert "on purpose" in outcome.log


def test_a_quiet_exit_is_a_crash(lane):
    outcome = between_two_healthy(lane, program(lambda t: abort(t, exit_without_error=True)))
    assert outcome.status == "crash"


def test_a_segfault_costs_one_program(lane):
    def segfault_the_workers():
        for process in psutil.Process().children(recursive=True):
            if process.ppid() == lane._host._process.pid:
                process.send_signal(signal.SIGSEGV)

    lane.submit([program(lambda t: t.constant(1))]).result()
    threading.Timer(2, segfault_the_workers).start()
    assert between_two_healthy(lane, program(hang)).detail == "SIGSEGV"


def test_a_hang_costs_one_program(lane):
    assert between_two_healthy(lane, program(hang, timeout=0.5)).status == "timeout"


@pytest.mark.parametrize(("times", "timeout", "status"), [(40, 60, "ran"), (10**9, 1, "timeout")])
def test_a_flood_is_cut_to_its_end(lane, times, timeout, status):
    outcome = between_two_healthy(lane, program(lambda t: flood(t, times), timeout))
    assert outcome.status == status
    assert len(outcome.log) <= 4000


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_only_its_results(tmp_path, case_file, stop, temporary):
    cases = case_file(
        f"{inspect.getsource(hang)}\n@case\ndef first(t):\n    t.observe('one', t.constant(1))\nsecond = case(hang)\n"
    )
    results = tmp_path / "tfparity-out" / "results.jsonl"
    command = [sys.executable, "-m", "tfparity", "run", "--binding", "java", "--cases", cases]
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, preexec_fn=default) as orchestrator:
        while not (results.exists() and results.read_text()):
            assert orchestrator.poll() is None
            time.sleep(0.05)
        children = psutil.Process(orchestrator.pid).children(recursive=True)
        orchestrator.send_signal(stop)
        output = orchestrator.communicate()[0]
    assert len(children) >= 2
    assert [p for p in psutil.wait_procs(children, timeout=20)[1] if p.status() != psutil.STATUS_ZOMBIE] == []
    assert list(temporary.iterdir()) == []
    assert json.loads(results.read_text())["case"] == "mine/first"
    assert json.loads((results.parent / "run.json").read_text())["complete"] is False
    assert stop == signal.SIGKILL or (orchestrator.returncode == 130 and "PARTIAL" in output)


def test_the_files_that_a_binding_writes_for_itself_go_with_the_run(tfparity, temporary):
    done = tfparity("run", "--binding", "python", "--suite", "seeds", "-k", "function", "--no-reproducers")
    assert (done.status, list(temporary.iterdir())) == (0, [])
