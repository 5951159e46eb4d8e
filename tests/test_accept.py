"""`tfparity accept`, on stored runs."""

import shutil

import pytest
from msgspec import structs
from stored_runs import JAVA, result, store, target

from tfparity.known.accepting import accept
from tfparity.known.baseline import held_to, load_files, load_shipped
from tfparity.known.file import SHIPPED, load

ENTRY = '''\
# About {name}.
[[finding]]
id = "java-{name}"
binding = "java"
versions = ["1.1.0"]
note = """Seen in


[[finding]]
too."""
{results}
'''
LAYOUTS = [
    '\n[finding.results."ops/{name}"]\n"" = "x"  # Why x.\n',
    'results = {{ "ops/{name}" = {{ "" = "x" }} }}',
    'results."ops/{name}"."" = "x"\nresults."ops/other"."" = "x"',
]


def failing(name, symptom="x", **fields):
    return result(f"ops/{name}", "differs", symptom=symptom, **fields)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_comments_and_notes_stay_with_their_entries(tmp_path, layout):
    blocks = {name: ENTRY.format(name=name, results=layout.format(name=name)).strip() for name in "abc"}
    known = tmp_path / "known.toml"
    known.write_text("\n".join(blocks.values()))
    notes = {entry.note for entry in load(known).finding}
    more = [failing("b/more", "z", variant="more"), failing("d", "z")]
    run = [result("ops/a"), failing("b", "y"), *(structs.replace(each, finding="java-b") for each in more)]
    accept(store(tmp_path / "run", run), known)

    entries = {entry.id: entry for entry in load(known).finding}
    assert "ops/a" not in (entries["java-a"].results if "java-a" in entries else {})
    assert (entries["java-b"].results["ops/b"], entries["java-b"].results["ops/d"]) == (
        {"": "y", "more": "z"},
        {"": "z"},
    )
    assert {entry.note for entry in entries.values()} == notes
    for kept in ("# About a.", '# About b.\n[[finding]]\nid = "java-b"', blocks["c"]):
        assert kept in known.read_text()


def test_releases_share_an_entry_until_they_part(tmp_path):
    known, old = tmp_path / "known.toml", "java@0.3.1/cpu"
    accept(store(tmp_path / "1", [failing("a"), failing("a", target=old)]), known)
    assert [entry.versions for entry in load(known).finding] == [("1.1.0", "0.3.1")]
    assert accept(store(tmp_path / "2", [failing("a", "y")]), known) == [f"changed java-a on {JAVA}"]
    parted = {entry.versions: entry.results["ops/a"][""] for entry in load(known).finding}
    assert parted == {("0.3.1",): "x", ("1.1.0",): "y"}


@pytest.mark.parametrize("shows", [True, False])
@pytest.mark.parametrize("version", ["1.1.0", "1.2.0"])
def test_a_shipped_race_stays_a_known_race(tmp_path, monkeypatch, version, shows):
    monkeypatch.chdir(tmp_path)
    shipped = held_to(load_shipped(["api"]), "java", "1.1.0", "cpu")
    case, variant, race = next((c, v, e) for c in shipped for v, (e, _) in shipped[c].results.items() if e.flaky)
    own = {"target": f"java@{version}/cpu", "variant": variant}
    outcome = {"verdict": "differs", "finding": race.id, "symptom": "x"} if shows else {}
    run = store(tmp_path / "run", [result(f"{case}/{variant}".rstrip("/"), **own, **outcome)])
    accept(run, tmp_path / "tfparity-known.toml")
    entry, _ = held_to(load_files(None, ["api"]), "java", version, "cpu")[case].results[variant]
    assert (entry.id, entry.flaky) == (race.id, True)


def test_a_build_that_declares_no_version_can_be_accepted(tmp_path):
    own = structs.replace(target(JAVA), version="unknown")
    accept(store(tmp_path / "run", [failing("a")], targets=(own,)), tmp_path / "known.toml")
    assert held_to([load(tmp_path / "known.toml")], "java", "unknown", "cpu")["ops/a"].results


def test_what_did_not_run_keeps_its_very_text(tmp_path):
    known = shutil.copyfile(SHIPPED / "seeds.toml", tmp_path / "known.toml")
    before = known.read_text()
    accept(store(tmp_path / "run", [failing("a", target="java@9.0.0/cpu")]), known)
    assert all(block.strip() in known.read_text() for block in before.split("\n[["))


@pytest.mark.parametrize(
    ("entries", "ids"),
    [
        ("", []),
        ('{ id = "old", binding = "java", versions = ["1.1.0"], results = { b = { "" = "x" } } }', ["old"]),
    ],
)
def test_an_inline_array_of_entries_can_be_added_to(tmp_path, entries, ids):
    known = tmp_path / "known.toml"
    known.write_text(f"format = 1\n\nfinding = [\n# Ours.\n{entries}]\n")
    accept(store(tmp_path / "run", [failing("a", finding="new")]), known)
    assert [entry.id for entry in load(known).finding] == [*ids, "new"]
    assert "# Ours." in known.read_text()


def test_a_note_is_not_copied_into_the_evidence(tmp_path):
    known = tmp_path / "known.toml"
    known.write_text('[[finding]]\nid = "a"\nbinding = "java"\nversions = ["1.1.0"]\nnote = "Why."\nresults = {}\n')
    accept(store(tmp_path / "run", [failing("a", finding="a", evidence="the C API behaves; Why.")]), known)
    assert [(entry.evidence, entry.note) for entry in load(known).finding] == [("the C API behaves", "Why.")]


def test_a_cache_that_cannot_be_written_does_not_stop_a_known_file_from_loading(tmp_path, monkeypatch):
    (tmp_path / "cache").write_text("a file")
    monkeypatch.setenv("TFPARITY_CACHE", str(tmp_path / "cache"))
    assert load(SHIPPED / "ops-java.toml").finding
