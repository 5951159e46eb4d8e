"""A result folder and a known-findings file of format 1, as release 0.1.0 wrote them, open whole."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from tfparity.judge.delta import change
from tfparity.known.loading import load
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import Fact

FROZEN = Path(__file__).parent / "format1"
RUN = ("run", "--binding", "java@1.1.0", "--cases", "frozen.py", "--known", "known.toml", "--no-reproducers")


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


def test_every_entry_and_symptom_of_the_known_file_is_read():
    stored, known = msgspec.toml.decode((FROZEN / "known.toml").read_bytes()), load(FROZEN / "known.toml")
    ((header, cases),) = known.snapshots.items()
    assert (header.binding, header.version, header.device) == ("java", "1.1.0", "cpu")
    assert {case: one.count for case, one in cases.items()} == {
        case: counts[0] for case, counts in stored["compared"][0]["cases"].items()
    }
    for old, entry in zip(stored["finding"], known.entries, strict=True):
        ((case, symptoms),) = old["results"].items()
        rows = {
            name: (row.fact.symptom, row.finding, row.layer, row.evidence) for name, row in cases[case].rows.items()
        }
        assert rows == {name: (said, old["id"], old["layer"], old["evidence"]) for name, said in symptoms.items()}
        assert (entry.id, entry.title) == (old["id"], old["title"])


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
    new, migrated = load(tmp_path / "new.toml"), load(tmp_path / "known.toml")
    assert (migrated.format, migrated.snapshots) == (2, new.snapshots)
    assert migrated.entries == new.entries == load(FROZEN / "known.toml").entries


def test_an_old_match_may_have_been_two_refusals():
    old = next(result for result in read_results(FROZEN / "results") if result.verdict == "match")
    assert change(old.fact, Fact("refused")) == "same"


def test_a_run_of_today_knows_the_findings_and_differs_in_nothing(tfparity):
    done = tfparity(*RUN)
    known = [finding["id"] for finding in done.run["findings"] if finding["known"]]
    assert (done.status, known) == (0, ["java-frozen-aliased", "java-frozen-miscounted"])
    compared = tfparity("diff", "results", done.out)
    assert (compared.status, compared.output.splitlines()[0]) == (0, "java@1.1.0/cpu -> java@1.1.0/cpu: 5 unchanged")
    assert "entries of format 1" in done.output
    assert "No finding changed" in tfparity("accept", done.out, "--known", "known.toml").output
    again = tfparity(*RUN)
    assert (again.status, "format 1" in again.output) == (0, False)


@pytest.mark.parametrize(
    ("was", "now", "standing"),
    [("float(number)", "float(number**2)", "changed"), ('["int32", "int8"]', '["int8"]', "lost")],
)
def test_an_old_entry_holds_to_what_it_recorded(tfparity, tmp_path, was, now, standing):
    (tmp_path / "frozen.py").write_text((FROZEN / "frozen.py").read_text().replace(was, now))
    done = tfparity(*RUN)
    assert (done.status, [one["standing"] for one in done.run["findings"] if one["fails"]]) == (1, [standing])
