"""The seed scenarios on the real bindings, against values measured without tfparity."""

import pytest

SEEDS = ("run", "--suite", "seeds", "--no-reproducers")
UPDATES = {
    "AssignVariableOp": 2,
    "AssignAddVariableOp": 12,
    "AssignSubVariableOp": 8,
    "ResourceApplyGradientDescent": 9,
}
CHANGES = ("control-input", "attribute", "device", "input-edge")


def number(result, label, side="observed"):
    return result[side][label]["values"][0]


def assert_updates(results):
    for op, value in UPDATES.items():
        result = results[f"seeds/eager-update/{op}"]
        assert (result["observed"]["returned"], number(result, "variable")) == (None, value)
    assert results["seeds/eager-update-repeated"]["verdict"] == "match"


@pytest.mark.parametrize("spec", ["java", "java@0.3.1"])
def test_java_shows_the_known_fetched_variable(run_pytest, spec):
    done = run_pytest("--binding", spec, "--suite", "seeds", "--no-reproducers")
    assert done.status == 0, done.output
    assert "known: tensorflow/java#317" in done.output
    results = done.on("java")
    seed = results["seeds/mutableVariablesTest"]
    assert [number(seed, label) for label in ("initial", "after")] == [3, 9]
    assert [number(seed, label, "expected") for label in ("initial", "after")] == [3, 3]
    assert number(results["seeds/held-tensor/ref/plain"], "held") == 2
    assert number(results["seeds/inner-fetch-branch/dataflow/taken"], "inner") == 6
    assert results["seeds/graph-mutation/attribute"]["verdict"] == "unsupported"
    assert_updates(results)


def test_without_known_findings_the_core_is_blamed_and_the_run_fails(tfparity):
    done = tfparity("run", "--binding", "java", "--suite", "seeds", "--no-known", "-k", "mutableVariablesTest")
    assert done.status == 1
    (finding,) = done.run["findings"]
    assert (finding["id"], finding["layer"], finding["known"]) == ("java-fetched-variable", "core", False)


@pytest.mark.parametrize(("spec", "constant"), [("python", 3), ("python@2.9.3", 9)])
def test_python(tfparity, spec, constant):
    done = tfparity(*SEEDS, "--binding", spec)
    assert done.status == 0, done.output
    results = done.on(done.run["targets"][0]["id"])
    assert [number(results["seeds/mutableVariablesTest"], label) for label in ("initial", "after")] == [3, 3]
    assert number(results["seeds/fed-array/resource"], "total") == 9
    assert number(results["seeds/eager-output/tensor/raw"], "total") == 9
    assert number(results["seeds/eager-input/constant"], "total") == constant
    for change in CHANGES:
        observed = results[f"seeds/graph-mutation/{change}"]["observed"]
        assert (observed["state"], observed["new_session"]) == ("stale with a warning", "applied")
    assert {r["verdict"] for case, r in results.items() if "fetch-branch" in case or "fetch-loop" in case} == {"match"}
    assert results["seeds/inner-fetch-imported/taken"]["verdict"] == "violates"
    for container in ("bare", "list", "tuple", "dict", "extended-list"):
        for kind in ("resource", "keras"):
            assert results[f"seeds/function-returns-variable/{kind}/{container}"]["observed"]["traced.kind"] == "tensor"
        assert (
            results[f"seeds/function-returns-tensor-array/{container}"]["observed"]["traced.kind"] == "variant tensor"
        )
        assert results[f"seeds/function-takes-spec/{container}"]["observed"]["error"].startswith("ValueError")
        assert results[f"seeds/function-reads-variable/{container}"]["verdict"] == "match"
        assert results[f"seeds/function-stacks-array/{container}"]["verdict"] == "match"
    assert_updates(results)


def test_dotnet(tfparity, dotnet_spec):
    done = tfparity(*SEEDS, "--binding", dotnet_spec)
    assert done.status == 0, done.output
    results = done.on("dotnet")
    assert number(results["seeds/fetched-variable/resource/plain"], "after") == 3
    assert results["seeds/fetched-variable/resource/raw"]["verdict"] == "unsupported"
    assert number(results["seeds/eager-input/variable"], "total") == 9
    for change in ("control-input", "input-edge"):
        assert results[f"seeds/graph-mutation/{change}"]["observed"]["state"] == "stale in silence"
    assert 103 in [
        number(r, "result")
        for case, r in results.items()
        if "branch-result" in case and case.endswith("/taken") and r["verdict"] == "violates"
    ]
    assert results["seeds/eager-update-wrong-shape"]["observed"]["returned"] == "operation"
    assert_updates(results)
