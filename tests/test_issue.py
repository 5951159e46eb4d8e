"""`tfparity issue` and `tfparity findings`."""

import re
import socket

import pytest
from stored_runs import DOTNET, JAVA, PYTHON, result, store

from tfparity.errors import UsageError
from tfparity.reports.catalogue import catalogue
from tfparity.reports.issue import choose, issue
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import Values

pytestmark = pytest.mark.fast

FILES = {"Repro.java": "session.runner().run();", "pom.xml": "<project/>", "repro.py": "import tensorflow"}


def written(folder, finding, target=None, to=None):
    run = load_run(folder)
    return issue(folder, run, choose(run, finding, target), read_results(folder), to)


def test_a_java_finding_fills_that_projects_template(tmp_path):
    results = [
        result("ops/sum", "differs", evidence="the C API gives 3.0", log="W kernel.cc: odd"),
        result("ops/sum", target=DOTNET),
    ]
    repository, text = written(store(tmp_path, results, FILES), "java-sum")
    parts = [
        "# A sum is wrong",
        "**System information**",
        "tensorflow-java 1.1.0, core 2.18.0",
        "Java command line flags: \\-Xrs",
        "**Describe the current behavior**",
        "after is [1.0, 9.0]",
        "**Describe the expected behavior**",
        "after should be [1.0, 3.0]\n```\n\n**Code to reproduce the issue**",
        *FILES.values(),
        "**Other info / logs**",
        "the C API gives 3.0",
        "| ops/sum | differs | match |",
        "W kernel.cc: odd",
    ]
    assert repository == "tensorflow/java"
    assert sorted(parts, key=text.index) == parts


def test_the_cause_comes_first_and_the_values_once(tmp_path):
    failing = result("ops/sum", "differs", evidence="the C API gives 4.0", note="Sum.java adds twice.")
    text = written(store(tmp_path, [failing]), "java-sum")[1]
    assert "current behavior**\n\nSum.java adds twice.\n" in text
    assert [text.count(said) for said in ("1.0, 9.0", "1.0, 3.0", "adds twice", "gives 4.0")] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("header", "told"),
    [
        ("y is 'a\\\\b'; python\n// gives 2.", ["the case ops/b/sum", "y is 'a\\b'\n", "python gives 2\n"]),
        ("y is 'a\\\\b'; [...]", ["the case ops/b/sum", "python gives 2\n"]),
        ("y is 7; python gives 8.", ["the program below", "y is 7\n", "python gives 8\n"]),
    ],
)
def test_the_text_tells_of_the_case_that_the_reproducer_shows(tmp_path, header, told):
    messages = {"ops/a/sum": "it fails with Oops; python gives 1", "ops/b/sum": "y is 'a\\b'; python gives 2"}
    results = [result(case, "differs", message=message) for case, message in messages.items()]
    files = {"Repro.java": f"// A sum is wrong.\n// With tensorflow-java 1.1.0: {header}\n// Run: mvn\n"}
    text = written(store(tmp_path, results, files), "java-sum")[1]
    assert all(part in text for part in told)
    assert "Oops" not in text


def test_a_dotnet_finding_fills_that_projects_form(tmp_path):
    repository, text = written(store(tmp_path, [result("ops/sum", "differs", DOTNET)]), "dotnet-sum")
    assert repository == "SciSharp/TensorFlow.NET"
    assert [line for line in text.splitlines() if line.startswith("#")] == [
        "# [BUG Report]: A sum is wrong",
        "### Description",
        "### Reproduction Steps",
        "### Known Workarounds",
        "### Configuration and Other Information",
    ]


def test_the_fields_that_tensorflows_form_shows_as_code_hold_no_markdown(tmp_path):
    store(tmp_path, [result("ops/a", "crash", layer="core", log="F kernel.cc: odd")], FILES)
    fields = dict(part.split("\n\n", 1) for part in written(tmp_path, "java-a")[1].split("\n### ")[1:])
    assert fields["Standalone code to reproduce the issue"] == f"```java\n{FILES['Repro.java']}\n```\n"
    assert fields["Relevant log output"] == "```text\nF kernel.cc: odd\n```\n"
    assert FILES["pom.xml"] in fields["Current behavior?"]


@pytest.mark.parametrize(
    ("results", "repository"),
    [
        ([result("seeds/a", "violates", layer="core", upstream="tensorflow/java#317")], "tensorflow/java"),
        ([result("seeds/a", "violates", layer="core")], "tensorflow/java"),
        ([result("seeds/a", "violates", layer="core"), result("seeds/a", "violates", PYTHON)], "tensorflow/tensorflow"),
        ([result("gradients/a", "differs", layer="core")], "tensorflow/tensorflow"),
        ([result("ops/a", "crash", layer="core")], "tensorflow/tensorflow"),
        ([result("gradients/a", "crash")], "tensorflow/java"),
    ],
)
def test_a_core_fault_goes_to_the_core_only_where_the_binding_cannot_mend_it(tmp_path, results, repository):
    assert written(store(tmp_path, results), "java-a")[0] == repository
    assert written(tmp_path, "java-a", to="binding")[0] == "tensorflow/java"


def test_the_newest_release_is_reported_unless_another_is_named(tmp_path):
    store(tmp_path, [result("ops/sum", "differs", target) for target in (JAVA, "java@0.3.1/cpu")])
    assert "version: tensorflow-java 1.1.0" in written(tmp_path, "java-sum")[1]
    assert "version: tensorflow-java 0.3.1" in written(tmp_path, "java-sum", "java@0.3.1")[1]
    with pytest.raises(UsageError, match="did you mean java-sum"):
        written(tmp_path, "java-sun")


def test_nothing_about_the_person_or_the_machine_is_printed(tfparity, tmp_path, monkeypatch):
    home, host = tmp_path / "people/runner", socket.gethostname()
    private = f"{home}/m.pb /home/elsewhere/x runner@{host} s3cr3t_value https://me:pw@mirror.test CI_TOKEN=older"
    failing = result("ops/sum", "crash", f"java@{home}/jars/cpu", message=private, log=private, evidence=private)
    folder = store(tmp_path / "run", [failing], {"Repro.java": f'session.runner().feed("{private}");'})
    for name, value in {"HOME": str(home), "USER": "runner", "MY_TOKEN": "s3cr3t_value"}.items():
        monkeypatch.setenv(name, value)
    done = tfparity("issue", folder, "java-sum")
    assert "session.runner().feed(" in done.output
    for secret in (str(home), "elsewhere", "runner@", f"@{host}", "s3cr3t", "me:pw", "older", "jars"):
        assert secret not in done.output


def test_nothing_of_a_users_model_is_printed(tmp_path):
    said = dict.fromkeys(("message", "title", "evidence", "log", "symptom"), "salary is 8675.309")
    sides = {side: {"salary": Values("float32", (1, 4), (8675.309,))} for side in ("observed", "expected")}
    failing = result("model/salary", "differs", op="MatMul", **said, **sides)
    _, text = written(store(tmp_path, [failing], {"Repro.java": "feed(8675.309)"}), "java-salary")
    assert "8675" not in text
    assert "salary" not in text
    assert "MatMul" in text


def test_the_findings_page_lists_known_and_new_alike_and_no_path(tmp_path):
    own = "dotnet@/srv/build/cpu"
    results = [result("ops/old", "differs", standing="known", fails=False), result("ops/new", "crash", own)]
    page = catalogue(load_run(store(tmp_path, results, FILES)))
    assert page.index("## tensorflow-java 1.1.0") < page.index("java-old") < page.index("## TensorFlow.NET")
    assert "dotnet-new" in page
    assert "/srv" not in page


def test_what_building_the_reproducer_left_is_not_asked_for(tmp_path):
    store(tmp_path, [result("ops/sum", "differs")], FILES | {"model/saved_model.pb": "graph"})
    (tmp_path / "findings/java-sum/target").mkdir()
    assert re.findall(r"the folder (\w+)", written(tmp_path, "java-sum")[1]) == ["model"]
