"""A result folder and a known-findings file of format 1, as release 0.1.0 wrote them, open whole."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from tfparity.known.file import load

from tfparity.results.folder import load_run, read_results

FROZEN = Path(__file__).parent / "format1"


@pytest.fixture(autouse=True)
def copy(tmp_path):
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)


def holds(read, stored):
    """Later releases may add fields."""
    if isinstance(stored, dict):
        return all(holds(read[key] if isinstance(read, dict) else getattr(read, key), stored[key]) for key in stored)
    if isinstance(stored, list):
        return all(holds(*pair) for pair in zip(read, stored, strict=True))
    return read == stored


def test_every_stored_field_is_read():
    folder = FROZEN / "results"
    lines = (folder / "results.jsonl").read_bytes().splitlines()
    assert holds(load_run(folder), json.loads((folder / "run.json").read_bytes()))
    assert holds(read_results(folder), list(map(json.loads, lines)))
    assert holds(load(FROZEN / "known.toml"), msgspec.toml.decode((FROZEN / "known.toml").read_bytes()))


@pytest.mark.parametrize("out", ["results", "merged"])
def test_report(tfparity, tmp_path, out):
    done = tfparity("report", "results", "--out", out)
    assert done.status == 1
    assert "4 results compared on 1 target: 2 match, 2 do not; 1 unsupported" in done.output
    page = (tmp_path / out / "report.html").read_text()
    assert all(part in page for part in ("java-frozen-aliased", "python-frozen-miscounted", "public class Repro"))


def test_issue(tfparity):
    written = tfparity("issue", "results", "java-frozen-aliased").output
    assert all(part in written for part in ("tensorflow-java 1.1.0", "again is [3.0, 3.0]", "public class Repro"))


def test_accept(tfparity, tmp_path):
    assert "No finding changed" in tfparity("accept", "results", "--known", "known.toml").output
    tfparity("accept", "results", "--known", "new.toml")
    assert load(tmp_path / "new.toml") == load(tmp_path / "known.toml") == load(FROZEN / "known.toml")


def test_a_run_of_today_knows_the_findings_and_differs_in_nothing(tfparity):
    done = tfparity(
        "run", "--binding", "java@1.1.0", "--cases", "frozen.py", "--known", "known.toml", "--no-reproducers"
    )
    known = [finding["id"] for finding in done.run["findings"] if finding["known"]]
    assert (done.status, known) == (0, ["java-frozen-aliased", "java-frozen-miscounted"])
    compared = tfparity("diff", "results", done.out)
    assert (compared.status, compared.output.splitlines()[0]) == (0, "java@1.1.0/cpu -> java@1.1.0/cpu: 5 unchanged")
