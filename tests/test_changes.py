"""`tfparity diff`, and the history that `tfparity bisect` tells."""

import pytest
from stored_runs import DOTNET, JAVA, result, store

from tfparity.errors import UsageError
from tfparity.reports import changes
from tfparity.reports.history import history

pytestmark = pytest.mark.fast

OLD = "java@1.0.0/cpu"


def compared(tmp_path, old, new, **fields):
    return changes.compare(store(tmp_path / "old", old), store(tmp_path / "new", new, **fields))


@pytest.mark.parametrize(
    ("was", "now", "kind", "status"),
    [
        ("match", "differs", changes.BROKE, 1),
        ("differs", "crash", changes.CHANGED, 1),
        ("match", "unsupported", changes.LOST, 1),
        ("differs", "unsupported", changes.LOST, 1),
        ("crash", "match", changes.FIXED, 0),
        ("unsupported", "match", changes.GAINED, 0),
        ("unsupported", "differs", changes.BROKE, 1),
        ("flaky", "match", None, 0),
        ("differs", None, changes.UNRUN, 0),
        ("differs", "harness-error", changes.UNRUN, 3),
        (None, "differs", changes.ADDED, 0),
        ("differs", "differs", None, 0),
    ],
)
def test_each_change_has_its_kind_and_only_a_regression_fails(tmp_path, was, now, kind, status):
    def side(verdict, target):
        return [
            result("ops/steady", target=target),
            *([result("ops/a", verdict, target, symptom=verdict)] if verdict else []),
        ]

    comparison = compared(tmp_path, side(was, OLD), side(now, JAVA))
    assert (list(comparison.pairings[0].changes), comparison.exit_status) == ([kind] if kind else [], status)


def test_a_symptom_changes_only_beyond_rounding(tmp_path):
    old = [result(case, "differs", OLD, symptom="9.0") for case in ("ops/a", "ops/b")]
    new = [result("ops/a", "differs", symptom="9.000001"), result("ops/b", "differs", symptom="7.0")]
    assert [change.case for change in compared(tmp_path, old, new).pairings[0].changes[changes.CHANGED]] == ["ops/b"]


def test_targets_pair_by_binding_and_device(tmp_path):
    old = [result("ops/a", target=target) for target in ("java@0.3.1/cpu", OLD, "java@1.0.0/gpu", DOTNET)]
    new = [result("ops/a", target=target) for target in ("java@/my/jars/cpu", "java@0.3.1/cpu", "java@1.1.0/gpu")]
    comparison = compared(tmp_path, old, new)
    assert [pairing.old for pairing in comparison.pairings] == [OLD, "java@0.3.1/cpu", "java@1.0.0/gpu"]
    assert comparison.notes == [f"Only in the old run: {DOTNET}"]


@pytest.mark.parametrize("new", [result("ops/a", target=DOTNET), result("ops/other")])
def test_runs_with_nothing_in_common_are_refused(tmp_path, new):
    with pytest.raises(UsageError, match="in common"):
        compared(tmp_path, [result("ops/a", target=OLD)], [new])


def test_an_interrupted_new_run_does_not_pass(tmp_path):
    assert compared(tmp_path, [result("ops/a", target=OLD)], [result("ops/a")], complete=False).exit_status == 3


def test_the_command_names_what_broke_and_obeys_no_control_character(tfparity, tmp_path):
    old = store(tmp_path / "old", [result("ops/a", target=OLD)])
    new = store(tmp_path / "new", [result("ops/a", "differs", message="red \x1b[31m")])
    done = tfparity("diff", old, new)
    assert done.status == 1
    assert "Broke\n  ops/a   match -> differs   java-a, layer binding\n      now: red \\x1b[31m" in done.output


@pytest.mark.parametrize(
    ("verdicts", "turns"),
    [
        ("differs match crash match", ["fixed in 2", "broke again in 3", "fixed in 4"]),
        ("unsupported match match differs", ["support began in 2", "broke in 4"]),
        ("differs - match match", ["fixed after 1, by 3"]),
        ("differs differs differs -", ["no change: differs on 3 releases"]),
    ],
)
def test_history_names_every_release_that_made_a_change(verdicts, turns):
    releases = [(str(n), f"java@{n}/cpu") for n in range(1, 5)]
    results = [result("ops/a", v, t) for v, (_, t) in zip(verdicts.split(), releases, strict=True) if v != "-"]
    lines = history(releases, results)
    assert [line[5:].partition(" (")[0] for line in lines if line.startswith("  => ")] == turns
