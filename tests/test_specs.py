import pytest

from tfparity.bindings import BINDINGS
from tfparity.bindings.dotnet.sdk import redist
from tfparity.bindings.record import numbers
from tfparity.errors import UsageError
from tfparity.provision.specs import parse_spec
from tfparity.target import Spec

pytestmark = pytest.mark.fast


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("python", "2.21.0"),
        ("java", "1.1.0"),
        ("dotnet", "0.150.0"),
        ("python@2.21", "2.21.0"),
        ("python@2.18", "2.18.1"),
        ("python@2.18.0", "2.18.0"),
        ("python@2.22", "2.22.0"),
        ("python@2.22.0rc1", "2.22.0rc1"),
        ("dotnet@0.100.2", "0.100.2"),
        ("dotnet@0.40", "0.40.0"),
        ("java@1.3.0", "1.3.0"),
        ("java@0.3", "0.3.3"),
        ("java@0.3.1", "0.3.1"),
        ("java@1.2.0", "1.2.0"),
        ("java@1.1.0-SNAPSHOT", "1.1.0-SNAPSHOT"),
        (" java@1.0.0-rc.2\r\n", "1.0.0-rc.2"),
    ],
)
def test_versions(text, version):
    assert parse_spec(text) == Spec(text.strip().partition("@")[0], version)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "unknown binding"),
        ("rust@1", "unknown binding 'rust'"),
        ("java@", "needs a version or a path"),
        ("java@0.2.0", "unknown version java@0.2.0.*0.3.0"),
        ("java@0.3.9", "unknown version"),
        ("dotnet@0.20.1", "any release from 0.40.0 on"),
        ("python@2.1", "unknown version"),
        ("python@2.9.7", "unknown version"),
        ("java@latest", "neither a version .* nor a path"),
        ("dotnet@./no/such/folder", "nor a path that exists"),
        ("java@1.1.0 -Dx=y", "neither a version"),
    ],
)
def test_bad_specs_name_the_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_spec(text)


def test_a_path_becomes_absolute_and_keeps_its_links(tmp_path, monkeypatch):
    (tmp_path / "real").mkdir()
    (tmp_path / "my büild@2").symlink_to("real")
    monkeypatch.chdir(tmp_path)
    assert parse_spec("java@./my büild@2/") == Spec("java", path=str(tmp_path / "my büild@2"))


@pytest.mark.parametrize("binding", BINDINGS)
def test_releases_are_oldest_first(binding):
    assert list(BINDINGS[binding].releases) == sorted(BINDINGS[binding].releases, key=numbers)


@pytest.mark.parametrize(
    ("version", "core"), [("0.150.0", "2.16.0"), ("0.160.0", "2.16.0"), ("0.110.4", "2.11.4"), ("0.100.2", "2.10.0")]
)
def test_each_release_of_dotnet_gets_the_core_that_upstream_pairs_it_with(version, core):
    assert redist(version, gpu=False) == ("SciSharp.TensorFlow.Redist", core)


def test_an_unlisted_version_takes_the_facts_of_its_series():
    assert BINDINGS["java"].nearest("0.4.0-SNAPSHOT") == "0.4.2"
    assert BINDINGS["java"].nearest("1.1.7") == "1.1.0"
    assert BINDINGS["python"].nearest("2.9.1") == "2.9.3"
