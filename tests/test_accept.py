"""`tfparity accept`, and what a target is held to afterwards, on stored runs."""

import pytest
from msgspec import structs
from stored_runs import JAVA, result, store, target

from tfparity.bindings import BINDINGS
from tfparity.errors import UsageError
from tfparity.known.accepting import accept
from tfparity.known.baseline import baseline
from tfparity.known.findings import by_id
from tfparity.known.loading import load, shipped
from tfparity.known.snapshot import folder_of
from tfparity.results.records import Fact

pytestmark = pytest.mark.fast

ENTRY = '''\
# About {name}.
[[finding]]
id = "java-{name}"
binding = "java"
versions = ["1.1.0"]
note = """Seen in


[[finding]]
# too."""
{results}
'''
LAYOUTS = [
    '\n[finding.results."ops/{name}"]\n"" = "x"  # Why {name}.\n',
    'results = {{ "ops/{name}" = {{ "" = "x" }} }} # Why {name}.',
    'results."ops/{name}"."" = "x" # Why {name}.\nresults."ops/other{name}"."" = "x"',
]
MATCH = Fact("match")


def wrong(mark="x"):
    return Fact("differs", {"r": mark}, symptom=mark)


def failing(name, fact=None, **fields):
    fact = fact or wrong()
    return result(f"ops/{name}", fact.kind, recorded=fact, **fields)


@pytest.fixture
def known(tmp_path):
    return tmp_path / "known.toml"


@pytest.fixture
def accepted(tmp_path, known):
    def accept_run(*results, fixed=(), **fields):
        return accept(store(tmp_path / f"run{len(list(tmp_path.glob('run*')))}", results, **fields), known, fixed).lines

    return accept_run


@pytest.fixture
def held(known):
    def change_and_failing(fact, name=JAVA, case="ops/a", **fields):
        found = baseline([load(known)], structs.replace(target(name), **fields))
        change = found.of(case).against("", fact)[0]
        return change, found.fails(change, found.of(case))

    return change_and_failing


@pytest.mark.parametrize("layout", LAYOUTS)
def test_migration_keeps_comments_notes_and_what_did_not_run(known, accepted, held, layout):
    known.write_text("\n".join(ENTRY.format(name=name, results=layout.format(name=name)).strip() for name in "abc"))
    before = load(known).entries
    assert accepted(result("ops/a"), failing("b", wrong("y"))) == [
        f"changed java-b (1 result) on {JAVA}",
        f"fixed java-a (1 result) on {JAVA}",
    ]
    assert (load(known).format, load(known).entries) == (2, before)
    assert all(
        f'# About {name}.\n# Why {name}.\n[[finding]]\nid = "java-{name}"' in known.read_text() for name in "abc"
    )
    assert [held(wrong(), case=f"ops/{name}")[0] for name in "abc"] == ["broke", "changed", "same"]


def test_what_people_wrote_keeps_its_very_text(known, accepted):
    known.write_text(written := 'format = 2\n\n# Ours.\n[[finding]]\nid   = "java-a"  # Why.\n')
    accepted(failing("a"), failing("b"))
    assert known.read_text().startswith(written)
    assert [entry.id for entry in load(known).entries] == ["java-a", "java-b"]


def test_an_inline_array_of_entries_can_be_added_to(known, accepted):
    known.write_text('format = 2\n\nfinding = [\n# Ours.\n{ id = "old" }]\n')
    accepted(failing("a", finding="new"))
    assert ([entry.id for entry in load(known).entries], "# Ours." in known.read_text()) == (["old", "new"], True)


def test_a_snapshot_is_sorted_and_the_same_run_changes_no_byte(known, accepted):
    accepted(failing("b"), result("ops/a"))
    (file,) = folder_of(known).iterdir()
    before = file.read_text()
    assert accepted(result("ops/a"), failing("b", evidence="in other words")) == []
    assert (file.read_text(), before.index("ops/a") < before.index("ops/b")) == (before, True)


def test_a_fix_fails_only_where_it_could_come_back_unseen(accepted, held):
    accepted(failing("a"))
    assert [held(MATCH, name) for name in (JAVA, "java@/my/jars/cpu", "java@1.2.0/cpu")] == [
        ("fixed", True),
        ("fixed", True),
        ("fixed", False),
    ]


def test_what_was_accepted_of_an_own_build_leaves_the_release_alone(accepted, held):
    own = structs.replace(target("java@/my/jars/cpu"), version="1.1.0")
    accepted(failing("a"))
    accepted(result("ops/a", target=own.id), targets=(own,))
    assert [held(wrong())[0], held(wrong(), own.id, version="1.1.0")[0]] == ["same", "broke"]


def test_a_fault_accepted_in_an_own_build_is_new_in_the_next_release(accepted, held):
    accepted(result("ops/a"))
    accepted(failing("a", target="java@/my/jars/cpu"))
    assert held(wrong(), "java@1.2.0/cpu") == ("broke", True)


def test_snapshots_outlive_their_findings_file(known, accepted, held):
    accepted(failing("a"))
    known.unlink()
    accepted(result("ops/b"))
    assert held(wrong())[0] == "same"


def test_another_device_is_held_to_the_cpu(accepted, held):
    accepted(failing("a"))
    found = [held(fact, "java@1.1.0/gpu") for fact in (wrong(), MATCH, Fact("unsupported"), wrong("y"))]
    assert [fails for _, fails in found] == [False, False, False, True]


def test_a_core_between_two_recorded_ones_may_behave_as_either(accepted, held):
    for core in "2.15.0", "2.18.0":
        accepted(failing("a", wrong(core)), targets=(structs.replace(target(JAVA), core=core),))
    assert [held(wrong(mark), core="2.16.0")[0] for mark in ("2.15.0", "2.18.0", "z")] == ["same", "same", "changed"]
    assert held(wrong("2.15.0"), core="2.18.0")[0] == "changed"


def test_a_flaky_result_stays_until_it_is_called_fixed(accepted, held):
    accepted(failing("a", Fact("flaky", outcomes=(wrong(),))))
    accepted(failing("a", Fact("flaky", outcomes=(wrong("y"),))))
    assert accepted(result("ops/a")) == []
    assert [held(fact)[0] for fact in (MATCH, wrong(), wrong("y"), wrong("z"))] == ["same", "same", "same", "changed"]
    with pytest.raises(UsageError, match="--fixed java-b"):
        accepted(result("ops/a"), fixed=["java-b"])
    assert accepted(result("ops/a"), fixed=["java-a"]) == [f"fixed java-a (1 result) on {JAVA}"]
    assert held(wrong()) == ("broke", True)


def test_a_flaky_entry_of_format_1_excuses_no_error_or_crash(known, accepted, held):
    entry = 'id = "a"\nbinding = "java"\nversions = ["1.1.0"]\nflaky = true\nresults."ops/a"."" = "flaky"'
    known.write_text(f"[[finding]]\n{entry}")
    outside_the_race = structs.replace(wrong(), race=False)
    others = Fact("differs", {"error": "x"}), Fact("crash", symptom="crash"), outside_the_race
    assert [held(fact)[1] for fact in (MATCH, wrong(), *others)] == [False, False, True, True, True]
    assert "keeps its flaky entry" in accepted(result("ops/a"))[0]
    accepted(failing("a"))
    assert [held(fact)[1] for fact in (MATCH, wrong(), wrong("y"))] == [False, False, True]


def test_a_build_that_declares_no_version_can_be_accepted(accepted, held):
    accepted(failing("a"), targets=(structs.replace(target(JAVA), version="unknown"),))
    assert held(wrong(), version="unknown")[0] == "same"


def test_the_shipped_findings_are_short_current_and_each_in_a_snapshot():
    files = shipped(BINDINGS)
    assert sum(file.text.count("\n") for file in files) <= 3000
    for file in files:
        rows = [row for cases in file.snapshots.values() for one in cases.values() for row in one.rows.values()]
        entries = by_id(file.entries)
        assert {entries[row.finding] for row in rows if row.fact.failing} == set(file.entries)
        assert not any(row.fact.format1 for row in rows)
        # A flaky result is a race with its orderings, or is undefined; none was merely sampled.
        assert all(outcome.race for row in rows for outcome in row.fact.outcomes)
