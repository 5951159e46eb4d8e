"""report.html, junit.xml and summary.md, read back with real parsers."""

import functools
import json
import tempfile
import tracemalloc
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from stored_runs import DOTNET, JAVA, PYTHON, result, store, target

from tfparity.reports import markdown, outline
from tfparity.reports.catalogue import catalogue
from tfparity.reports.issue import issue
from tfparity.reports.markup import one_line, visible
from tfparity.reports.merge import report
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import Coverage, Fact, NotRun, Values

pytestmark = pytest.mark.fast

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"<>&\"'`*_|\\[]()#!~$-+=\n\r\t\x00\x1b\x7f\x85\u202e\uffff é😀a1.",
    *("</script>", "<!--", "]]>", "```", "&amp;", "<b>", "</details>", "[a](b)", "\n# ", "1. ", "__a__", "\\|"),
]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.blocks, self._block = [], [], {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))
        self._block = dict(attributes).get("data-block")

    def handle_data(self, data):
        if self._block:
            self.blocks.setdefault(self._block, []).extend(json.loads(data))
        self._block = None
        self.texts.append(data)


def rendered(path, results, files=None, **fields):
    report([store(path, results, files, **fields)], path)
    return path


@functools.cache
def everywhere(text):
    """Each rendering of a run that has `text` in every field that a binding or a user can fill."""
    said = f"x{text}x"
    strings = {said: Values("string", (1,), (said,))}
    fields = dict.fromkeys(("message", "title", "evidence", "log", "op", "upstream"), said)
    results = [result(f"ops/{said}", "differs", finding="java-a", observed=strings, expected=strings, **fields)]
    coverage = (Coverage(JAVA, "gradients", (said,), {said: said}, {}),)
    with tempfile.TemporaryDirectory() as name:
        extra = {"notes": (said,), "not_run": (NotRun("dotnet", said),), "coverage": coverage}
        folder = rendered(Path(name), results, {"Repro.java": said}, **extra)
        run = load_run(folder)
        written = issue(folder, run, run.findings[0], read_results(folder), None)[1]
        pages = [(folder / "summary.md").read_text(), written, catalogue(run)]
        return Page((folder / "report.html").read_text()), ElementTree.parse(folder / "junit.xml"), pages


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(awkward)
@example("</script><!--<script>]]>\x00```\n|`")
def test_any_text_stays_text_in_every_rendering(text):
    page, xml, documents = everywhere(text)
    plain_page, _, plain_documents = everywhere("")
    said = visible(f"x{text}x")
    assert page.tags == plain_page.tags
    assert said in page.texts
    assert page.blocks["rows"][0][1:4] == [f"ops/{said}", said, said]
    assert xml.find(".//failure/..").get("name") == f"ops/{said}"
    assert xml.find(".//failure").get("message") == said
    for written, plain in zip(documents, plain_documents, strict=True):
        assert Page(GITHUB.render(written)).tags == Page(GITHUB.render(plain)).tags


@settings(derandomize=True, database=None, max_examples=300)
@given(awkward.filter(str.strip))
def test_markdown_reads_back_as_the_same_text(text):
    cell = markdown.table(["head"], [[markdown.text(text)]])
    for source in (markdown.text(text), f"- {markdown.text(text)}", f"# {markdown.text(text)}", cell):
        inline = [token for token in GITHUB.parse(source) if token.type == "inline"][-1]
        assert [(child.type, child.content) for child in inline.children] == [("text", one_line(text))]
    assert [token.content for token in GITHUB.parse(markdown.fenced(text))] == [visible(text).rstrip() + "\n"]


MIXED = [
    result("ops/fine"),
    result("ops/old", "differs", standing="known", fails=False),
    result("ops/drift", "differs", layer="core-version", fails=False),
    result("ops/fresh", "crash", DOTNET),
    result("ops/absent", "unsupported", message="no int8 tensors"),
    result("seeds/own", "violates", PYTHON, fails=False),
    result("seeds/mended", finding="java-mended", standing="gone", fails=True, message="known, but it now passes"),
    result("seeds/ours", "harness-error", message="a gap in the driver"),
]


def test_findings_that_blame_no_binding_are_shown_apart(tmp_path):
    sections = outline.sections(load_run(store(tmp_path, MIXED, targets=(target(JAVA), target(DOTNET)))))
    assert [(section.key, [finding.id for finding in section.findings]) for section in sections] == [
        ("new", ["dotnet-fresh"]),
        ("fixed", ["java-mended"]),
        ("known", ["java-old"]),
        ("cores", ["java-drift"]),
        ("reference", ["python-own"]),
    ]


def test_refusals_and_skipped_work_are_told_apart_from_matches(tmp_path):
    results = [
        result("ops/a"),
        result("ops/b", recorded=Fact("refused")),
        result("ops/c", "unsupported", recorded=Fact("skipped")),
        result("ops/d", "crash"),
    ]
    rendered(tmp_path, results, skipped=("7 cases were not run",))
    page, xml, summary = ((tmp_path / name).read_text() for name in ("report.html", "junit.xml", "summary.md"))
    assert "| ops | 1 match, 1 refused, 1 crash, 1 skipped |" in summary
    assert all("1 match, 1 do not; both sides refuse 1" in text for text in (page, summary))
    assert all("7 cases were not run" in text for text in (page, xml, summary))
    assert "refuse" in ElementTree.fromstring(xml).find(".//*[@name='ops/b']/system-out").text


def test_a_fix_is_told_as_a_fix(tmp_path):
    rendered(tmp_path, [MIXED[6]])
    summary, failure = (
        (tmp_path / "summary.md").read_text(),
        ElementTree.parse(tmp_path / "junit.xml").find(".//failure"),
    )
    assert summary.startswith("# tfparity: Failed: 1 finding fixed and not yet accepted\n")
    assert "changed" not in summary
    assert failure.get("type") == "fixed"


def test_the_violations_of_a_reference_that_was_not_asked_for_are_not_counted_as_a_targets(tmp_path):
    run = load_run(
        store(
            tmp_path, [result("seeds/a"), result("seeds/a", "violates", PYTHON, fails=False)], targets=(target(JAVA),)
        )
    )
    report([tmp_path], tmp_path)
    assert "| seeds | 1 match |\n" in (tmp_path / "summary.md").read_text()
    assert outline.extent(run).startswith("1 result compared on 1 target: 1 match, 0 do not")


def test_junit_fails_what_fails_the_run_and_passes_only_matches(tmp_path):
    root = ElementTree.parse(rendered(tmp_path, MIXED, not_run=(NotRun("java@0.3.1/gpu", "no GPU"),)) / "junit.xml")
    outcomes = {case.get("name"): "".join(child.tag for child in case) for case in root.iter("testcase")}
    assert outcomes == {
        "ops/fine": "",
        **dict.fromkeys(("ops/old", "ops/drift", "ops/absent", "seeds/own"), "skipped"),
        **dict.fromkeys(("ops/fresh", "seeds/mended"), "failure"),
        **dict.fromkeys(("seeds/ours", "java@0.3.1/gpu"), "error"),
    }
    assert root.getroot().attrib == {"name": "tfparity", "tests": "9", "failures": "2", "errors": "2"}
    assert sum(int(suite.get("skipped")) for suite in root.iter("testsuite")) == 4


def test_the_summary_of_a_very_bad_run_fits_a_comment(tmp_path):
    results = [result(f"ops/{n}", "differs", message="long " * 500) for n in range(500)]
    summary = (rendered(tmp_path, results) / "summary.md").read_text()
    assert len(summary) < 65_536
    assert "500 new or changed findings" in summary
    assert "And 470 more" in summary


def test_memory_does_not_grow_with_the_results(tmp_path):
    def peak(count):
        folder = store(tmp_path / str(count), [result(f"ops/Add/float32-{n}") for n in range(count)])
        tracemalloc.start()
        report([folder], folder)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert (peak(30_000) - peak(10_000)) / 20_000 < 8  # Bytes a result: less than one pointer.


def test_a_reproducer_path_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "private.java").write_text("not for the report")
    folder = store(tmp_path / "run", [result("ops/a", "differs")], {"Repro.java": "class Repro {}"})
    stored = (folder / "run.json").read_text()
    (folder / "run.json").write_text(stored.replace("findings/java-a/Repro.java", "../private.java"))
    merged = report([folder], tmp_path / "merged")
    report([folder], folder)
    assert (merged.findings[0].reproducer, merged.findings[0].verified) == (None, False)
    assert "not for the report" not in (folder / "report.html").read_text()


def test_the_summary_which_is_posted_names_no_home_or_password(tmp_path):
    failing = result("ops/a", "crash", "java@/home/kim/jars/cpu", message="cannot open /home/kim/m.pb")
    missing = (NotRun("dotnet", "no answer from https://kim:pw@mirror.test"),)
    summary = (rendered(tmp_path, [failing], not_run=missing) / "summary.md").read_text()
    assert "/jars/cpu" in summary
    assert "kim" not in summary
