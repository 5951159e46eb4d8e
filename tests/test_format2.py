"""A result folder, a findings file and a snapshot of format 2, as they were first written, open whole."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec.json import encode
from test_format1 import FROZEN as FORMAT1
from test_format1 import RUN, holds

from tfparity.results.folder import load_run, read_results

FROZEN = Path(__file__).parent / "format2"


@pytest.fixture(autouse=True)
def copy(tmp_path):
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)
    shutil.copy(FORMAT1 / "frozen.py", tmp_path)


def test_every_stored_field_is_read():
    folder = FROZEN / "results"
    assert holds(load_run(folder), json.loads((folder / "run.json").read_bytes()))
    for read, line in zip(read_results(folder), (folder / "results.jsonl").read_bytes().splitlines(), strict=True):
        assert holds(json.loads(encode(read)), json.loads(line))


def test_report_issue_and_accept(tfparity, tmp_path):
    assert tfparity("report", "results", "--out", "merged").status == 1
    assert "FrozenAliasedRegressionTest" in (tmp_path / "merged/report.html").read_text()
    assert "again is [3.0, 3.0]" in tfparity("issue", "results", "java-frozen-aliased").output
    assert "No finding changed" in tfparity("accept", "results", "--known", "known.toml").output


def test_the_snapshot_holds_a_run_of_today(tfparity, tmp_path):
    done = tfparity(*RUN)
    assert (done.status, tfparity("diff", "results", done.out).status) == (0, 0)
    (tmp_path / "frozen.py").write_text((FORMAT1 / "frozen.py").read_text().replace("float(number)", "number * 1.01"))
    assert tfparity(*RUN).status == 1
