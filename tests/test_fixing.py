"""What takes a maintainer from a finding to its fix: the impact, the likely lines, and a test to commit."""

import subprocess

import pytest
from stored_runs import DOTNET, result, store

from tfparity.bindings.java import jdk
from tfparity.execution.tracing import Line
from tfparity.judge.suspects import Clues, Execution, suspects
from tfparity.reports import outline
from tfparity.reports.issue import choose
from tfparity.results.folder import load_run

LINES = [
    Line(f"a/{name}.java", 10 + n, f"a.{name}.run", False, True) for n, name in enumerate(["Session", "Loss", "Mean"])
]


def ranked(failing, passing=(), reach=None, **more):
    clues = Clues(failing, [Execution(ran) for ran in passing], 1, reach or {}, **more)
    return [line.file[2:-5] for line in suspects(LINES, clues)]


@pytest.mark.fast
def test_each_clue_moves_a_line_up():
    every = [Execution([0, 1, 2])]
    assert ranked([Execution([0, 1]), Execution([0, 2])])[0] == "Session"
    assert ranked(every, passing=[[0, 2]])[0] == "Loss"
    assert ranked(every, reach={"a.Session.run": 900, "a.Mean.run": 40, "a.Loss.run": 3}) == ["Loss", "Mean", "Session"]
    assert ranked([Execution([0, 1, 2], stack=[0, 1])]) == ["Session", "Loss", "Mean"]
    assert ranked(every, changed={"a.Loss"})[0] == "Loss"
    assert ranked(every, note="Session.run forgets it.")[0] == "Session"


@pytest.mark.fast
def test_every_list_has_the_worst_first(tmp_path):
    order = [
        ("wrong-result", True),
        ("wrong-result", False),
        ("unsafe-memory", False),
        ("crash", True),
        ("refusal", True),
    ]
    results = [result(f"ops/{-n}", "differs", impact=kind, ordinary=usual) for n, (kind, usual) in enumerate(order)]
    run = load_run(store(tmp_path, results[::-1]))
    for findings in (run.findings, outline.sections(run)[0].findings):
        assert [(finding.impact, finding.ordinary) for finding in findings] == order


@pytest.mark.fast
def test_lines_are_linked_at_the_tag_and_odd_ones_are_not(tmp_path):
    source = ("ndarray/src/main/java/A.java:7", "tensorflow-framework/B.java:9", 'x"><b>.java:1')
    results = [
        result("ops/a", "differs", source=source),
        result("ops/a", "differs", DOTNET, source=("Tensorflow.A.b",)),
    ]
    run = load_run(store(tmp_path, results))
    assert outline.places(run, choose(run, "java-a", None)) == [
        ("A.java:7", "https://github.com/tensorflow/java-ndarray/blob/v1.0.0/ndarray/src/main/java/A.java#L7"),
        ("B.java:9", "https://github.com/tensorflow/java/blob/v1.1.0/tensorflow-framework/B.java#L9"),
        ('x"><b>.java:1', None),
    ]
    assert outline.places(run, choose(run, "dotnet-a", None)) == [("Tensorflow.A.b", None)]


def test_a_new_finding_has_its_impact_lines_trace_and_a_test_that_maven_fails(tfparity, tmp_path):
    cases = "activations.Softmax or initializers.Glorot or initializers.Orthogonal"
    done = tfparity("run", "--binding", "java", "--suite", "api", "-k", cases, "--no-known")
    found = {finding["id"].removeprefix("java-"): finding for finding in done.run["findings"]}
    wanted = {
        "activations.Softmax": ("wrong-result", "/Softmax.java:", "assertShows("),
        "variance-scaling-uniform": ("wrong-result", "/VarianceScaling.java:", "assertWithin("),
        "orthogonal-wide": ("refusal", "/Orthogonal.java:", "assertDoesNotThrow("),
    }
    for name, (impact, file, assertion) in wanted.items():
        finding = found[name]
        assert (finding["impact"], finding["verified"]) == (impact, True)
        assert any(file in place for place in finding["source"][:3]), finding["source"]
        assert assertion in (done.out / finding["test"]).read_text()
        assert (done.out / finding["twin"]).exists()
    assert "at org.tensorflow.framework.initializers.Orthogonal.call" in found["orthogonal-wide"]["trace"]
    assert "/blob/v1.1.0/tensorflow-framework/src/main/" in tfparity("issue", done.out, "java-orthogonal-wide").output

    maven, _ = jdk.maven(tmp_path)
    folder = (done.out / found["activations.Softmax"]["test"]).parent
    ran = subprocess.run([maven, "-B", "-q", "test"], cwd=folder, capture_output=True, text=True)
    assert "Tests run: 1, Failures: 1, Errors: 0" in ran.stdout

    assert tfparity("accept", done.out).status == 0
    again = tfparity("run", "--binding", "java", "--suite", "api", "-k", cases, "--no-reproducers")
    assert "looking for the lines" not in again.output
    assert len(again.output.splitlines()) <= 24
    assert all(finding["source"] for finding in again.run["findings"] if finding["layer"] == "binding")


def test_a_dotnet_finding_has_lines_and_a_test(tfparity, dotnet_spec):
    done = tfparity("run", "--binding", dotnet_spec, "--suite", "api", "-k", "api/tf.nn.softmax/", "--no-known")
    finding = next(one for one in done.run["findings"] if one["id"] == "dotnet-api-tf.nn.softmax")
    assert any("APIs/tf.nn.cs:" in place for place in finding["source"][:3])
    assert "[TestMethod]" in (done.out / finding["test"]).read_text()
