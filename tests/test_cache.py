import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tfparity.errors import SetupError
from tfparity.provision import store
from tfparity.provision.install import install
from tfparity.provision.tools import ToolError, run
from tfparity.target import Spec

# The builder's tool says that it has started, waits for a line on the gate, and only then writes.
BUILDER = """
import sys
from tfparity.provision import store
from tfparity.provision.tools import run

def build(folder):
    run("building", ["sh", "-c", sys.argv[1]], folder, "")
    return str(folder)

print(store.entry("java/slow", 1, str, build, str))
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TFPARITY_CACHE", str(tmp_path / "ma cache é"))
    return tmp_path / "ma cache é"


def make(name="java/1.0", built=None):
    def build(folder):
        (folder / "file").write_text("x" * 2000)
        if built is not None:
            built.append(folder)
        return str(folder / "file")

    return Path(store.entry(name, 1, str, build, lambda file: store.present([file])))


def builder(script):
    return subprocess.Popen([sys.executable, "-c", BUILDER, script], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_threads_build_an_entry_once():
    built = []
    with ThreadPoolExecutor(8) as pool:
        files = set(pool.map(lambda _: make(built=built), range(8)))
    assert len(files) == len(built) == 1


def test_processes_build_an_entry_once(cache):
    builders = [builder("echo >> ../count; sleep 0.3") for _ in range(3)]
    assert len({process.communicate()[0] for process in builders}) == 1
    assert (cache / "java/count").read_text() == "\n"


def test_a_killed_run_and_its_surviving_tool_leave_nothing_in_the_entry(cache):
    gate = cache / "java/gate"
    gate.parent.mkdir(parents=True)
    os.mkfifo(gate)
    first = builder('touch half; read line < ../gate; touch "$PWD/late"')
    with gate.open("w"):
        first.send_signal(signal.SIGKILL)
        first.communicate()
        second = builder("touch whole")
        assert b"waiting for java/slow" in second.stderr.readline()
    folder = Path(second.communicate()[0].decode().strip())
    assert {file.name for file in folder.iterdir()} == {"whole", store.RECORD}


def test_a_failed_build_is_not_kept(cache):
    def build(folder):
        return run("fetching it", ["sh", "-c", "touch part; echo noise; echo ERROR: no route; exit 1"], folder, "Cure.")

    with pytest.raises(ToolError, match=r"^fetching it failed: ERROR: no route\nCure\.$"):
        store.entry("java/broken", 1, str, build, str)
    assert not list(cache.glob("java/*/"))


@pytest.mark.parametrize("name", ["file", store.RECORD])
@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(b'{"value":"\xff"}')])
def test_a_damaged_entry_is_built_again(name, damage):
    built = []
    damage(make(built=built).with_name(name))
    assert make(built=built).stat().st_size == 2000
    assert len(built) == 2


def test_content_follows_the_bytes_not_the_size_or_time(tmp_path):
    file = tmp_path / "binding.jar"
    digests = []
    for text in ("one", "two", "one"):
        file.with_suffix(".new").write_text(text)
        file.with_suffix(".new").replace(file)
        os.utime(file, (0, 0))
        digests.append(store.content([file]))
    assert digests[0] == digests[2] != digests[1]


@pytest.mark.parametrize("damage", [lambda data: data[:-1] + b"x", lambda data: data[:40], lambda data: b"\xff" * 70])
def test_a_damaged_memo_is_not_believed(tmp_path, cache, damage):
    (tmp_path / "binding.jar").write_text("one")
    before = store.content([tmp_path / "binding.jar"])
    (memo,) = cache.glob("digests/*")
    memo.write_bytes(damage(memo.read_bytes()))
    assert store.content([tmp_path / "binding.jar"]) == before


def test_a_full_cache_stops_only_what_must_be_built(tmp_path, cache):
    file = make()
    before = store.content([file])
    (memo,) = cache.glob("digests/*")
    memo.unlink()
    memo.symlink_to(tmp_path / "absent/memo")
    assert (make(), store.content([file])) == (file, before)
    with pytest.raises(SetupError, match=r"(?s)No space left.*TFPARITY_CACHE"):
        store.entry("tools/other", 1, int, lambda _: Path("/dev/full").write_text("x"), str)


def test_a_cache_that_cannot_be_written_is_named(cache):
    cache.write_text("a file")
    with pytest.raises(SetupError, match="TFPARITY_CACHE"):
        install(Spec("java", "1.1.0"))


def test_clear_removes_what_is_named_and_never_a_users_file(cache, tfparity):
    old, new, python = make("java/0.3.1"), make("java/1.1.0"), make("python/2.21.0")
    store.content([new])
    theirs = [cache / name for name in ("notes", "java/app-0123456789/Main.java", "reference/paper.sqlite")]
    for file in theirs:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    listed = [line.split()[-1] for line in tfparity("cache", "list").output.splitlines()[:-1]]
    assert listed == ["java/0.3.1", "java/1.1.0", "python/2.21.0", "digests"]

    refused = tfparity("cache", "clear", "java/0.3.1", "../notes")
    assert (refused.status, old.exists()) == (2, True)
    tfparity("cache", "clear", "java/0.3.1")
    assert (old.exists(), new.exists()) == (False, True)
    assert tfparity("cache", "clear").status == 0
    assert not new.exists() and not python.exists()
    assert all(file.read_text() == "mine" for file in theirs)


def test_no_lock_outlasts_its_entry(cache, tfparity):
    with pytest.raises(ZeroDivisionError):
        store.entry("java/broken", 1, str, lambda folder: 1 / 0, str)
    make()
    tfparity("cache", "clear")
    assert not list(cache.glob("java/*"))


def test_builders_that_fail_still_take_turns():
    inside, most = [], []

    def build(folder):
        inside.append(folder)
        time.sleep(0.002)
        most.append(len(inside))
        inside.pop()
        raise SetupError("no")

    def attempt(_):
        with pytest.raises(SetupError):
            store.entry("java/broken", 1, str, build, str)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(attempt, range(40)))
    assert set(most) == {1}


def test_a_mirrors_password_is_left_out_of_the_error(tmp_path):
    python = tmp_path / "python"
    python.write_text("#!/bin/sh\necho 'error: no answer from https://kim:p@ss@mirror.test/simple'; exit 1")
    python.chmod(0o755)
    with pytest.raises(SetupError, match=r"from https://\[secret\]@mirror.test/simple"):
        install(Spec("python", path=str(python)))
