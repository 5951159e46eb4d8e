"""report.html in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from stored_runs import DOTNET, JAVA, result, store

from tfparity.reports.merge import report
from tfparity.results.records import Values

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")

FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
MARKUP = "<img src=x></script><b>`bold`</b>"
BIG = 2**63 - 1
SOURCE = 'class Repro { String s = "</pre>&amp;"; }\n'

# The page sits in a frame as wide as a phone, since a headless window cannot be that narrow.
FRAME = """<iframe src="probed.html" width="360" height="700"></iframe><pre></pre>
<script>onmessage = (event) => (document.querySelector("pre").textContent = JSON.stringify(event.data))</script>"""
PROBE = """<script>(async () => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  const one = (selector) => document.querySelector(selector);
  const state = () => ({ count: texts("#results .count")[0], findings: texts(".finding:not([hidden]) .title") });
  const set = (name, value) => {
    one(`[name=${name}]`).value = value;
    one(`[name=${name}]`).dispatchEvent(new Event("input", { bubbles: true }));
    return state();
  };
  const seen = { start: state(), listed: texts("#results .case"), marked: texts(".finding[open] mark") };
  one("#results > .rows > .more").click();
  seen.extended = texts("#results .case").length;
  document.querySelectorAll("details").forEach((details) => (details.open = true));
  seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  seen.foreign = texts("img, .case b, .title b").length;
  Object.defineProperty(navigator, "clipboard", { value: { writeText: async (text) => (seen.copied = text) } });
  one(".copy").click();
  seen.searched = set("text", "FLOAT32-99999 add");
  seen.by_title = set("text", "wrong way");
  set("text", "");
  seen.by_layer = set("layer", "core");
  one("#grid [data-verdict=unsupported]").click();
  seen.by_cell = state();
  parent.postMessage(seen, "*");
})()</script>"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    path = tmp_path_factory.mktemp("page")
    sides = {
        side: {"y": Values("int64", (2,), (0, value), differing=(1,))}
        for side, value in (("expected", BIG), ("observed", BIG - 1))
    }
    results = [
        *(result(f"ops/Add/float32-{n}", target=JAVA) for n in range(100_000)),
        result("ops/old", "differs", DOTNET, title="Rounds the wrong way", layer="core", standing="known", fails=False),
        result("ops/absent", "unsupported", DOTNET),
        result(f"ops/{MARKUP}{'x' * 200}", "differs", finding="java-new", title=MARKUP, message=MARKUP * 9, **sides),
    ]
    report([store(path, results, {"Repro.java": SOURCE})], path)
    (path / "probed.html").write_text((path / "report.html").read_text().replace("</body>", PROBE + "</body>"))
    (path / "frame.html").write_text(FRAME)
    flags = [*FLAGS.split(), "--disable-component-update", f"--user-data-dir={path / 'profile'}"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [CHROMIUM, *flags, "--virtual-time-budget=5000", "--dump-dom", (path / "frame.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom)[1]))


def test_new_findings_and_their_results_come_first(seen):
    assert seen["start"] == {"count": "100,003", "findings": [MARKUP, "Rounds the wrong way"]}
    assert seen["listed"][:3] == [f"ops/{MARKUP}{'x' * 200}", "ops/old", "ops/absent"]


def test_only_a_page_of_results_is_drawn_at_a_time(seen):
    assert (len(seen["listed"]), seen["extended"]) == (50, 150)


def test_differing_elements_are_marked_and_keep_every_digit(seen):
    assert seen["marked"] == [str(BIG), str(BIG - 1)]


def test_search_and_filters_narrow_findings_and_results(seen):
    assert seen["searched"] == {"count": "1 of 100,003", "findings": []}
    assert seen["by_title"]["findings"] == ["Rounds the wrong way"]
    assert seen["by_layer"] == {"count": "1 of 100,003", "findings": ["Rounds the wrong way"]}
    assert seen["by_cell"] == {"count": "1 of 100,003", "findings": []}


def test_the_copy_button_gives_the_reproducer_as_it_is(seen):
    assert seen["copied"] == SOURCE


def test_markup_makes_no_element_and_nothing_is_wider_than_a_phone(seen):
    assert (seen["foreign"], seen["overflow"]) == (0, 0)
