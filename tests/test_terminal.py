"""What the command line prints, and how it ends."""

import shlex
import signal
import subprocess
import sys
import time

import psutil

from tfparity import VERSION

ALIASING = """
@case
def größe(t):
    with t.graph() as g:
        weights = t.read(t.variable([1.0]))
    session = g.session()
    t.fill(session.fetch(weights), 3.0)
    t.expect_equal(session.fetch(weights), [1.0])
"""


def test_the_version_is_printed(tfparity):
    assert tfparity("--version").output == f"tfparity {VERSION}\n"


def test_the_advice_to_accept_can_be_pasted_in_an_ascii_locale(tfparity, case_file, tmp_path, monkeypatch):
    (tmp_path / "our known.toml").write_text("format = 1\n")
    run = ("run", "--binding=java", "--cases", case_file(ALIASING), "--known=our known.toml", "--no-reproducers")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    first = tfparity(*run, "--out=my results")
    assert (first.status, "mine/größe" in first.output) == (1, True)

    advice = first.output.partition("To record as known: tfparity ")[2].splitlines()[0]
    assert tfparity(*shlex.split(advice)).status == 0
    assert tfparity(*run).status == 0


def test_a_snippet_does_not_outlive_its_terminal(tmp_path):
    (told := tmp_path / "pid").touch()
    code = f'Files.writeString(Path.of("{told}"), "" + ProcessHandle.current().pid()); Thread.sleep(100_000);'
    (tmp_path / "Hang.java").write_text(code)
    command = [sys.executable, "-m", "tfparity", "snippet", "Hang.java"]
    with subprocess.Popen(
        command, cwd=tmp_path, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    ) as process:
        while process.poll() is None and not told.read_text():
            time.sleep(0.1)
        process.send_signal(signal.SIGHUP)
    assert (process.returncode, psutil.pid_exists(int(told.read_text()))) == (130, False)
