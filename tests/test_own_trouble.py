"""Trouble of tfparity's own, or of its reference, is never told as a binding's fault, and shows no traceback."""

import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import Future

import psutil
import pytest

from tfparity.execution.reference import Reference
from tfparity.program import Outcome, Program, Step
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.target import Target

JAVA = ("run", "--binding", "java", "--no-reproducers", "--cases")
ONE = "@case\ndef one(t):\n    t.observe('r', t.constant(1))\n"
PROGRAM, ANSWER = Program((Step("flow.observe", ("r", 1), 1),)), Outcome("ran", {"r": 1})

# Python waits at a pipe that nobody writes to, for as long as the file names one.
WAITING = """
@case
def waiting(t):
    t.timeout = 3
    read = lambda: t.op("ReadFile", t.op("ReadFile", {!r}))
    t.observe("r", t.by_binding(java=lambda: t.constant("text"), others=read))

@case
def one(t):
    t.observe("r", t.constant(1))
"""


class Scripted:
    """A lane that gives the outcomes in turn, for the cache's own logic."""

    def __init__(self, target, *outcomes):
        self.target, self.left = target, list(outcomes)

    def alone(self, programs):
        return [self.left.pop(0) for _ in programs]

    def submit(self, programs, tag):
        (future := Future()).set_result(self.alone(programs))
        return future


@pytest.fixture
def ask(tmp_path, monkeypatch):
    target = Target(install(parse_spec("python")), "cpu")
    monkeypatch.setenv("TFPARITY_CACHE", str(tmp_path))

    def in_a_new_run(*outcomes):
        reference = Reference(Scripted(target, *outcomes), fresh=False)
        answer = reference.ask(PROGRAM)
        reference.close()
        return answer

    return in_a_new_run


@pytest.mark.parametrize("status", ["crash", "timeout"])
def test_a_reference_that_died_is_asked_again_and_never_kept(ask, status):
    assert ask(Outcome(status), Outcome(status)).status == status
    assert ask(Outcome(status), ANSWER) == ANSWER
    assert ask() == ANSWER


@pytest.mark.parametrize("damage", ["file", "value", "folder"])
def test_a_damaged_cache_is_done_without(ask, tmp_path, damage):
    ask(Outcome("ran", {"r": 7}))
    (file,) = tmp_path.glob("reference/*.sqlite")
    if damage == "value":
        with sqlite3.connect(file) as database:
            (kept,) = database.execute("SELECT outcome FROM outcomes").fetchone()
            database.execute("UPDATE outcomes SET outcome = ?", [kept.replace(b"r\x07", b"r\x08")])
    elif damage == "file":
        file.write_bytes(b"not a database" * 400)
    else:
        file.unlink()
        file.mkdir()
    assert ask(ANSWER) == ANSWER


def test_a_file_that_a_step_reads_is_read_again(tfparity, case_file, tmp_path):
    data = tmp_path / "data.txt"
    cases = case_file(f"@case\ndef read(t):\n    t.observe('r', t.op('ReadFile', {str(data)!r}))")
    for text in "first", "second":
        data.write_text(text)
        done = tfparity(*JAVA, cases)
        assert (done.status, done.run["reference_cached"]) == (0, 0)


def test_a_reference_that_hangs_is_not_the_targets_loss(tfparity, case_file, tmp_path):
    (pointer := tmp_path / "pointer").write_text(str(tmp_path / "text"))
    (tmp_path / "text").write_text("text")
    cases = case_file(WAITING.format(str(pointer)))
    assert tfparity(*JAVA, cases).status == 0
    tfparity("accept", "tfparity-out")
    os.mkfifo(tmp_path / "pipe")
    pointer.write_text(str(tmp_path / "pipe"))
    done = tfparity(*JAVA, cases)
    assert (done.status, [one for one in done.run["findings"] if one["target"].startswith("java")]) == (3, [])
    assert "NOT RUN: mine/waiting on java@1.1.0/cpu: nothing to compare with: python: timeout" in done.output


def test_a_killed_host_ends_the_run_with_its_cause(case_file, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    cases = case_file(f"{ONE}@case\ndef stuck(t):\n    t.observe('r', t.op('ReadFile', '{tmp_path}/pipe'))")
    command = [sys.executable, "-m", "tfparity", *JAVA, cases]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        while process.poll() is None and not (tmp_path / "tfparity-out/run.json").exists():
            time.sleep(0.1)
        for host in psutil.Process(process.pid).children():
            host.kill()
        output = process.communicate()[0]
    assert (process.returncode, "Traceback" in output) == (3, False), output
    assert "killed" in output or "ended" in output


def test_a_run_in_which_no_target_starts_keeps_the_earlier_results(tfparity, case_file):
    first = tfparity(*JAVA, case_file(ONE))
    results = first.results
    done = tfparity("run", "--binding", "dotnet@0.150.0", "--device", "gpu", "--cases", "mine.py")
    assert (done.status, done.results) == (3, results)
    assert "no target started" in done.output


@pytest.mark.parametrize(
    ("name", "text", "command", "cause"),
    [
        ("deep.toml", "a = " + "[" * 100_000, ["run", "--known", "deep.toml"], "malformed"),
        ("run.json", '{"a":' + "[" * 100_000, ["report", "."], "not from tfparity"),
        ("k.snapshots/a.jsonl", "<<<<<<< HEAD", ["run", "--known", "k.toml"], "damaged at line 1"),
        ("unused", "", ["run", "--known", "/dev/zero"], "past the limit"),
    ],
    ids=["toml", "json", "snapshot", "endless"],
)
def test_unreadable_input_is_bad_input(tfparity, tmp_path, name, text, command, cause):
    (tmp_path / "k.toml").write_text("format = 2")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    done = tfparity(*command)
    assert (done.status, cause in done.output) == (2, True), done.output
