import pytest

from tfparity.errors import UsageError
from tfparity.results.folder import MANIFEST, ResultFolder

SEEDS = ("--binding", "java", "--suite", "seeds")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--binding", "rust"], "unknown binding 'rust'"),
        (["--binding", "java@0.3.9"], "unknown version java@0.3.9"),
        (["--suite", "op"], "unknown suite 'op'"),
        (["--device", "tpu"], "unknown device 'tpu'"),
        (["--shard", "0/3"], "--shard takes I/N"),
        (["--jobs", "0"], "--jobs takes"),
        ([*SEEDS, "--known", "absent.toml"], "absent.toml: No such file"),
        ([*SEEDS, "--cases", "absent.py"], "no case file absent.py"),
        ([*SEEDS, "--out", "/proc/results"], "cannot write results to /proc/results"),
    ],
)
def test_both_fronts_name_the_cause(tfparity, run_pytest, arguments, cause):
    for done in (tfparity("run", *arguments), run_pytest(*arguments)):
        assert done.status == 2
        assert cause in done.output


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def (", "broken at line 2"),
        ("import absent", "line 2: ModuleNotFoundError"),
        ("", "defines no case"),
        ("@case\ndef slip(t):\n    t.constnat(1)", "line 4: AttributeError"),
        ("@case\ndef idle(t):\n    t.constant(1)", "observes nothing"),
    ],
)
def test_a_broken_case_file(tfparity, case_file, body, cause):
    done = tfparity("run", "--binding", "java", "--cases", case_file(body))
    assert done.status == 2
    assert cause in done.output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"[[finding]\n", "line 1"),
        (b"[[finding]]\nid = 'x'\nbinding = 'java'\nversion = '1.1.0'", "unknown field `version`"),
        (b"format = 3", "newer tfparity"),
        ("format = 1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_malformed_known_file(tfparity, tmp_path, text, cause):
    (tmp_path / "tfparity-known.toml").write_bytes(text)
    done = tfparity("run", *SEEDS)
    assert done.status == 2
    assert cause in done.output


def test_a_folder_replaces_only_what_we_wrote(tmp_path):
    out, outside = tmp_path / "out", tmp_path / "outside.txt"
    first = ResultFolder(out)
    first.write("findings/a/Repro.java", "ours")
    first.write("findings/b/Repro.java", "ours")
    with pytest.raises(UsageError, match="another run"):
        ResultFolder(out)
    first.close()
    for theirs in (out / "notes.txt", out / "findings/a/notes.txt", outside):
        theirs.write_text("theirs")
    with (out / MANIFEST).open("a") as manifest:
        manifest.write(f"../outside.txt\n{outside}\n")
    ResultFolder(out).clear()
    left = {str(path.relative_to(out)) for path in out.rglob("*")}
    assert left == {MANIFEST, "notes.txt", "findings", "findings/a", "findings/a/notes.txt"}
    assert outside.exists()


def test_a_foreign_file_with_one_of_our_names_is_kept(tmp_path):
    (tmp_path / "summary.md").write_text("theirs")
    with pytest.raises(UsageError, match=r"summary\.md was not written by tfparity"):
        ResultFolder(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]
