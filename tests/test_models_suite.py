"""The `models` suite finds the saved-model faults on the releases that have them."""

import pytest

from tfparity.program import Array
from tfparity.worker.verbs import folders


def test_export_faults_are_found_on_the_bad_release_only(tfparity):
    releases = "--binding", "java@0.3.1", "--binding", "java"
    chosen = "-k", "export/to-python or checkpoint/restored"
    done = tfparity("run", "--suite", "models", *releases, *chosen, "--no-reproducers")

    old, new = done.on("java@0.3.1"), done.on("java@1.1.0")
    assert old["models/export/to-python/scale"]["verdict"] == "violates"
    assert "save/filename" in old["models/export/to-python/scale"]["message"]
    assert new["models/export/to-python/scale"]["verdict"] == "match"
    assert new["models/checkpoint/restored/ref/same-session"]["verdict"] == "match"
    assert new["models/checkpoint/restored/resource/same-session"]["finding"] == "java-resource-variables-not-saved"
    assert done.status == 0, "each of them is a known finding"


def test_a_folder_travels_whole_and_stays_inside_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = Array("string", (2, 2), strings=(b"a", b"", b"variables/b", b"\0\xff"))
    assert folders.pack(None, folders.unpack(None, content)) == content
    with pytest.raises(ValueError, match="outside"):
        folders.unpack(None, Array("string", (1, 2), strings=(b"../c", b"")))
    assert not (tmp_path / "c").exists()
