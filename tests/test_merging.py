"""`tfparity report`: shards, separate runs, and folders that are damaged or unfinished."""

import pytest
from stored_runs import DOTNET, JAVA, PYTHON, result, store, target

from tfparity.errors import UsageError
from tfparity.reports.merge import report
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import Coverage, Fact

pytestmark = pytest.mark.fast

FILES = {"Repro.java": "class Repro {}", "pom.xml": "<project/>", "repro.py": "pass"}


def shard(tmp_path, index, count=2, name=None, selection="same", **fields):
    results = [result(f"ops/fine{index}"), result(f"ops/bad{index}", "differs", finding="java-sum")]
    return store(tmp_path / (name or f"s{index}"), results, FILES, shard=(index, count), selection=selection, **fields)


def test_shards_merge_into_one_run_with_their_reproducers(tfparity, tmp_path):
    first = shard(tmp_path, 1, coverage=(Coverage(JAVA, "ops", ("Abs",), {}, {"Add": "not selected", "Cos": "why"}),))
    second = shard(tmp_path, 2, coverage=(Coverage(JAVA, "ops", ("Add",), {}, {"Abs": "not selected", "Cos": "why"}),))
    out = tmp_path / "all"
    assert tfparity("report", first, second, "--out", out).status == 1
    run = load_run(out)
    (finding,) = run.findings
    assert (run.shard, run.complete, run.counts) == (None, True, {JAVA: {"ops": {"match": 2, "differs": 2}}})
    assert (finding.cases, finding.verified) == (("ops/bad1", "ops/bad2"), True)
    assert {file.name: file.read_text() for file in (out / finding.reproducer).parent.iterdir()} == FILES
    assert run.coverage == (Coverage(JAVA, "ops", ("Abs", "Add"), {}, {"Cos": "why"}),)


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ([], "missing shard 2/2"),
        ([{"index": 1, "name": "again"}, {"index": 2}], "shard 1/2 is repeated"),
        ([{"index": 2, "selection": "other"}], "from another run"),
        ([{"index": 2, "count": 3}], "from another run"),
    ],
)
def test_a_wrong_set_of_shards_is_refused_and_nothing_is_written(tmp_path, others, cause):
    folders = [shard(tmp_path, 1), *(shard(tmp_path, **other) for other in others)]
    with pytest.raises(UsageError, match=cause):
        report(folders, tmp_path / "all")
    assert not (tmp_path / "all").exists()


def test_separate_runs_keep_a_shared_result_once_and_each_its_own_reproducer(tmp_path):
    shared = result("ops/a", target=DOTNET)
    old = store(tmp_path / "old", [shared, result("ops/a", "differs", "java@0.3.1/cpu")], {"Repro.java": "old"})
    new = store(tmp_path / "new", [shared, result("ops/a", "differs")], {"Repro.java": "new"})
    run = report([old, new], tmp_path / "all")
    assert len(list(read_results(tmp_path / "all"))) == 3
    sources = {finding.target: (tmp_path / "all" / finding.reproducer).read_text() for finding in run.findings}
    assert sources == {"java@0.3.1/cpu": "old", JAVA: "new"}


def test_runs_that_disagree_and_merging_onto_a_source_are_refused(tmp_path):
    good, bad = store(tmp_path / "good", [result("ops/a")]), store(tmp_path / "bad", [result("ops/a", "crash")])
    with pytest.raises(UsageError, match="disagree about 'ops/a'"):
        report([good, bad], tmp_path / "all")
    with pytest.raises(UsageError, match="one of the folders to merge"):
        report([good, bad], good)
    assert [r.verdict for r in read_results(good)] == ["match"]


def test_an_interrupted_run_renders_marked_as_partial(tfparity, tmp_path):
    store(tmp_path, [result("ops/a"), result("ops/b", "differs")], complete=False)
    with (tmp_path / "results.jsonl").open("a") as file:
        file.write('{"case": "ops/cut')
    assert tfparity("report", tmp_path).status == 3
    for name in ("report.html", "junit.xml", "summary.md"):
        written = (tmp_path / name).read_text()
        assert "Partial" in written
        assert "java-b" in written


def test_a_target_that_compared_nothing_in_any_shard_fails_the_merged_run(tmp_path):
    shards = [store(tmp_path / str(n), [result(f"ops/{n}", "unsupported")], shard=(n, 2)) for n in (1, 2)]
    run = report(shards, tmp_path / "all")
    assert ([entry.target for entry in run.not_run], run.exit_status) == ([JAVA], 3)


def test_the_refusals_of_an_interrupted_run_are_not_told_as_matches(tfparity, tmp_path):
    folder = store(tmp_path / "cut", [result("ops/a"), result("ops/b", recorded=Fact("refused"))], complete=False)
    assert "1 match, 0 do not; both sides refuse 1" in tfparity("report", folder).output


def test_an_interrupted_shard_makes_the_merged_run_partial(tmp_path):
    run = report([shard(tmp_path, 1), shard(tmp_path, 2, complete=False)], tmp_path / "all")
    assert (run.complete, run.exit_status) == (False, 3)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("results.jsonl", lambda text: text[:-20], "cut short"),
        ("results.jsonl", lambda text: text.splitlines()[0], "1 of the run's 2"),
        ("run.json", lambda text: '{"name": "something else"}', "not from tfparity"),
    ],
)
def test_a_damaged_folder_is_named_and_keeps_its_report(tmp_path, name, damage, cause):
    report([store(tmp_path, [result("ops/a"), result("ops/b")])], tmp_path)
    (tmp_path / name).write_text(damage((tmp_path / name).read_text()))
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(UsageError, match=cause):
        report([tmp_path], tmp_path)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_run_that_tests_the_reference_overrules_what_another_noted_of_it(tmp_path):
    noted = [result(f"ops/{name}", "violates", PYTHON, fails=False) for name in "ab"]
    java = store(tmp_path / "java", [result("ops/a"), *noted], targets=(target(JAVA),))
    python = store(tmp_path / "python", [result("ops/a", "violates", PYTHON)])
    run = report([java, python], tmp_path / "all")
    assert [(finding.id, finding.fails) for finding in run.findings] == [("python-a", True), ("python-b", False)]
