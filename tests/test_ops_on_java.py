"""The ops and gradients suites find the faults that tensorflow-java 1.1.0 is known to have, and no others nearby."""

CASES = "ops/ParseSingleExample or ops/SegmentProd or ops/BlockLSTM or gradients/LogSoftmax or gradients/Mean"


def test_faults_of_each_kind_are_found_and_known(tfparity):
    done = tfparity(
        "run", "--binding", "java@1.1.0", "--suite", "ops", "--suite", "gradients", "-k", CASES, "--no-reproducers"
    )
    results = done.on("java")

    def verdicts(*parts):
        return {result["verdict"] for case, result in results.items() if all(part in case for part in parts)}

    assert done.status == 0, done.output
    assert verdicts("ops/ParseSingleExample/num_sparse=0", "/eager") == {"differs"}
    assert verdicts("ops/ParseSingleExample/", "/graph") == {"match"}
    assert verdicts("ops/SegmentProd/plain/") - {"unsupported"} == {"differs"}
    assert verdicts("ops/BlockLSTM/plain/float32/") == {"differs"}
    assert verdicts("ops/BlockLSTMV2/plain/float32/") == {"match"}
    assert verdicts("gradients/LogSoftmax/2x2x3/float32/graph") == {"differs"}
    assert verdicts("gradients/LogSoftmax/plain/float32/graph") == {"match"}
    assert verdicts("gradients/Mean/plain/Tidx=int64/graph") == {"crash"}
    assert verdicts("gradients/Mean/plain/float32/graph") == {"match"}
    compared = {entry["subject"]: entry["compared"] for entry in done.run["coverage"]}
    assert compared["gradients"] == ["LogSoftmax", "Mean"]
    assert "SegmentProd" in compared["ops"]
