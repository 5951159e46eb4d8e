"""Whole runs on a real TensorFlow.NET build: what is found, and under which cause."""

SELECTION = (
    "ops/Concat or ops/Range or ops/AssignAddVariableOp or gradients/MatMul or dotnet-out-numpy or dotnet-in-Tensor-"
)


def test_each_fault_is_one_finding_of_the_binding(tfparity, dotnet_spec):
    run = tfparity("run", "--binding", dotnet_spec, "-k", SELECTION, "--no-known", "--no-reproducers")
    found = {finding["id"] for finding in run.run["findings"] if finding["layer"] == "binding"}
    assert run.status == 1, run.output
    assert found == {
        "dotnet-default-dtype-cast",
        "dotnet-eager-error-swallowed",
        "dotnet-empty-list-input",
        "dotnet-gradients-MatMul",
        "dotnet-list-input-first-element",
        "dotnet-mistyped-input-cast",
        "dotnet-numpy-recodes-strings",
    }
    results = run.on("dotnet")
    assert results["ops/AssignAddVariableOp/invalid:value=2/float32/eager"]["finding"] == "dotnet-eager-error-swallowed"
    # pythonnet takes a Python bool for an integer, which would pick another constructor.
    assert results["tensors/dotnet-in-Tensor-scalar/bool/rank0"]["verdict"] == "match"
