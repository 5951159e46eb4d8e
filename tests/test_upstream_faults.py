"""Faults from the bindings' trackers that no suite's own tests hold: found where they are, and not once fixed."""

OLD, NEW = "java@0.3.1", "java@1.1.0"
FIXED = {
    "api/framework.optimizers.Optimizer/stopped-variable": "tensorflow/java#482",
    "models/load/odd-tags/empty-tag": "tensorflow/java#379",
    "models/load/odd-tags/no-tags": "tensorflow/java#609",
    "models/export/again": "tensorflow/java#387",
}


def test_faults_that_java_has_fixed(tfparity):
    chosen = (
        "optimizers.Optimizer or odd-tags or export/again or gradients/path or gradients/SelectV2 or imported-nodes"
    )
    done = tfparity("run", "--binding", OLD, "--binding", NEW, "-k", chosen, "--no-reproducers")
    assert done.status == 0, done.output
    old, new = done.on(OLD), done.on(NEW)
    reports = {case: f["upstream"] for f in done.run["findings"] if OLD in f["target"] for case in f["cases"]}

    assert {case: reports[case] for case in FIXED} == FIXED
    assert {new[case]["verdict"] for case in FIXED} == {"match"}
    for path, op in (("joined", "ConcatV2"), ("chosen", "SelectV2")):
        case = f"gradients/path/two-paths-{path}/graph"
        assert old[case]["message"].endswith(f"No gradient defined for op: {op}")
        assert new[case]["verdict"] == "match"
    gaps = {entry["target"]: entry["unsupported"] for entry in done.run["coverage"] if entry["subject"] == "gradients"}
    assert ["SelectV2" in gaps[f"{release}/cpu"] for release in (OLD, NEW)] == [True, False]
    # This one came with automatic initialisation, in 0.4.0.
    case = "tensors/names-of-imported-nodes/InitialState"
    assert [old[case]["verdict"], new[case]["verdict"]] == ["match", "violates"]


def test_faults_that_dotnet_still_has(tfparity, dotnet_spec):
    chosen = "dotnet-operand- or dotnet-short-np or assign-slice or tf.data"
    done = tfparity("run", "--binding", dotnet_spec, "-k", chosen, "--no-reproducers")
    assert done.status == 0, done.output
    verdicts = {case: result["verdict"] for case, result in done.on("dotnet").items()}
    assert verdicts["tensors/dotnet-operand-Tensor-flat-array/float32/rank2"] == "violates"
    assert verdicts["tensors/dotnet-operand-np.array/float32/rank2"] == "match"
    assert verdicts["tensors/dotnet-short-np.frombuffer/float32"] == "crash"
    assert [verdicts[f"api/ResourceVariable.assign-slice/{part}"] for part in ("[1::]", "[:1:]")] == [
        "differs",
        "match",
    ]
    assert [verdicts[f"api/tf.data.Dataset/{stage}"] for stage in ("filter", "map")] == ["violates", "match"]
