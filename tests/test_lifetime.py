"""The lifetime suite on real releases, against leaks and faults measured without tfparity."""

import pytest

from tfparity.suites.lifetime._slope import slope

LIFETIME = ("run", "--suite", "lifetime", "--no-reproducers")
MEGABYTE = 1 << 20


def marks(*growth):
    return [sum(growth[:count]) for count in range(len(growth) + 1)]


def test_a_compiling_runtime_neither_makes_nor_hides_a_leak():
    assert slope(100, marks(0, 0, 3 * MEGABYTE, 0, 2 * MEGABYTE, MEGABYTE, 0)) == 0
    assert slope(100, marks(4 * MEGABYTE, 0, 5000, 5000, 5000 - MEGABYTE, 5000 + MEGABYTE, 5000)) == 50


def test_what_the_control_loop_loses_is_not_the_bindings():
    assert slope(100, marks(*[7000] * 7)) == 0


def test_the_string_leak_is_found_on_the_bad_release_only(tfparity):
    bindings = ("--binding", "java@0.3.0", "--binding", "java@0.3.1")
    done = tfparity(*LIFETIME, *bindings, "--no-known", "-k", "leak-string-tensor")
    (finding,) = done.run["findings"]
    assert (finding["id"], finding["layer"]) == ("java-string-tensor-leak", "binding")
    assert finding["target"].startswith("java@0.3.0")
    leaked = done.on("java@0.3.0")["lifetime/leak-string-tensor/1"]["observed"]["leaked_bytes_per_iteration"]
    assert leaked == pytest.approx(32_874, rel=0.05)
    assert {result["verdict"] for result in done.on("java@0.3.1").values()} == {"match"}


def test_java_reads_a_closed_tensor_and_is_otherwise_safe(tfparity):
    done = tfparity(*LIFETIME, "--binding", "java", "-k", "closed- or threads-")
    assert done.status == 0, done.output
    results = done.on("java")
    assert results["lifetime/closed-element/made/read"]["verdict"] == "crash"
    assert "known: tensorflow/java#460" in done.output
    assert results["lifetime/closed-use/session"]["observed"]["use"].startswith("IllegalStateException")
    assert results["lifetime/threads-update"]["observed"]["counter"]["values"] == [100]


def test_dotnet_frees_strings_that_are_still_shared(tfparity, dotnet_spec):
    done = tfparity(*LIFETIME, "--binding", dotnet_spec, "-k", "copy-outlives-source")
    assert done.status == 0, done.output
    failing = [case for case, result in done.on("dotnet").items() if result["verdict"] == "violates"]
    assert failing == ["lifetime/copy-outlives-source/eager-result/strings/collected"]
