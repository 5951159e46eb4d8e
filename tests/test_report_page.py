"""report.html in a real browser, used as a person would."""

import base64
import io
import os
import shutil
import zipfile

import pytest
from stored_runs import DOTNET, JAVA, result, store

from tfparity.reports.merge import report
from tfparity.results.records import Coverage, Fact, NotRun, Values

DRIVER = shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(DRIVER is None, reason="there is no chromedriver on PATH")

FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
MARKUP = "<img src=x></script><b>`bold`</b>"
BIG = 2**63 - 1
SOURCE = 'class Repro { String s = "</pre>&amp;"; void f() { error.printStackTrace(); } }\n'
FILES = {"Repro.java": SOURCE, "pom.xml": "<project/>", "model/variables/data": b"\x00\xff"}
KNOWN = {"standing": "known", "fails": False}
ADAM = {"finding": "java-Adam", "title": "Adam has a race", **KNOWN}
SIDES = {
    side: {"y": Values("int64", (2,), (0, value), differing=(1,))}
    for side, value in (("expected", BIG), ("observed", BIG - 1))
}
RESULTS = [
    result("ops/Conv2D/int8", "unsupported", op="Conv2D", message="no int8 tensors"),
    *(result(f"ops/Add/float32-{n}", op="Add") for n in range(5000)),
    result("ops/Conv2D/float32", op="Conv2D"),
    result("ops/Conv2D/rank2", op="Conv2D", recorded=Fact("refused")),
    result("ops/Conv2DBackpropInput/float32", op="Conv2DBackpropInput"),
    result("ops/SegmentSum/float32", "differs", op="SegmentSum", title="No kernel", **KNOWN),
    result("api/framework.optimizers.Adam/first", "flaky", **ADAM),
    result("api/framework.optimizers.Adam/second", "crash", **ADAM),
    result("api/framework.optimizers.Adamax/first"),
    *(
        result(f"seeds/old{n}", "differs", DOTNET, message="see the StackTrace", layer="core", **KNOWN)
        for n in range(6)
    ),
    result(f"ops/{MARKUP}{'x' * 200}", "differs", finding="java-new", title=MARKUP, message=MARKUP * 9, **SIDES),
]
GAPS = {"SaveV2": "unsafe: touches files", "SegmentSum": "no call gave a value on both sides"}


class Browser:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, folder, view="", width=1200):
        size = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get("about:blank")
        self.driver.get((folder / "report.html").as_uri() + view)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """Of those that can be seen."""
        found = "[...document.querySelectorAll(arguments[0])].filter((node) => node.checkVisibility())"
        return self.run(f"return {found}.map((node) => node.textContent.trim())", selector)

    def press(self, selector):
        self.one(selector).send_keys("\n")
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def search(self, text):
        self.one("[name=text]").send_keys(text)

    def focused(self):
        """The text of the focused element, which must be on the screen and clear of the filters."""
        top, text = self.run(
            "const node = document.activeElement; return [node.getBoundingClientRect().top, node.textContent]"
        )
        assert 50 < top < 700
        return text


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    for flag in (*FLAGS.split(), "--disable-component-update", *["--no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield Browser(driver)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("page")
    report([store(path, RESULTS, FILES, coverage=(Coverage(JAVA, "ops", ("Add", "Conv2D"), {}, GAPS),))], path)
    return path


@pytest.fixture
def page(browser, folder):
    browser.open(folder)
    yield browser
    assert [entry for entry in browser.driver.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_the_first_screen_says_the_outcome_the_sides_and_the_worst_findings(page):
    assert page.texts("h1") == ["Failed: 1 new or changed finding"]
    assert all(name in page.one("header").text for name in ("tensorflow-java 1.1.0", "TensorFlow.NET", "Python 2.21.0"))
    assert page.texts(".title")[:2] == [MARKUP, "Adam has a race"]
    assert page.one("#known .finding").location["y"] < 700


def test_the_address_holds_the_view(page):
    page.search("Adam")
    page.press("#known .finding:not([hidden]) > summary")
    page.driver.refresh()
    assert page.texts(".finding[open] .title") == ["Adam has a race"]
    page.driver.back()
    assert (page.texts(".title"), page.texts(".finding[open]")) == (["Adam has a race"], [])
    page.driver.back()
    assert (page.one("[name=text]").get_property("value"), page.texts(".title")[0]) == ("", MARKUP)


@pytest.mark.parametrize(
    ("name", "said", "cases"),
    [
        ("conv2d", "1 refused by both sides. 1 not compared: no int8 tensors", ["float32", "rank2", "int8"]),
        ("Adam", "2 of 2 results fail. Adam has a race", ["first", "second"]),
        ("SaveV2", "Not tested. Not covered: unsafe: touches files", []),
        ("RestoreV2", "this run did not test it", []),
    ],
)
def test_an_op_or_a_class_gets_one_answer(page, name, said, cases):
    page.search(name)
    assert said in page.texts("#answer")[0]
    assert [case.rpartition("/")[2] for case in page.texts("#results .case")] == cases


@pytest.mark.parametrize("word", ["race", "crash"])
def test_a_word_finds_titles_and_verdicts_but_not_parts_of_words_or_source(page, word):
    page.search(word)
    assert page.texts(".title") == ["Adam has a race"]
    assert "api/framework.optimizers.Adam/second" in page.texts("#results .case")


def test_a_broken_op_is_failing_and_a_reason_comes_before_its_names(page):
    assert page.texts("#coverage td") == ["2", "1", "0", "1"]
    page.press("[data-state='Not covered'] > summary")
    assert page.texts(".names p") == ["unsafe: touches files (1): SaveV2"]


def test_a_count_leads_to_its_results_and_a_result_to_its_finding_where_the_filter_holds(page):
    page.press("#grid [data-verdict=crash]")
    assert page.focused().startswith("Results 1 of 5,015")
    page.press("#results .owner a")
    assert "Adam has a race" in page.focused()
    assert page.texts(".finding[open] .case") == ["api/framework.optimizers.Adam/second"]


def test_showing_more_moves_the_focus_to_what_it_adds(page):
    page.press("#known > .more")
    assert "dotnet@" in page.focused()
    assert len(page.texts("#known .title")) == 8
    page.press("#results .more")
    assert page.focused().startswith("match")
    assert len(page.texts("#results .case")) == 110


def test_differing_elements_are_marked_and_keep_every_digit(page):
    page.press(".finding > summary")
    assert page.texts(".finding mark") == [str(BIG), str(BIG - 1)]


def test_a_reproducer_is_copied_as_it_is_and_downloads_whole(page):
    page.press(".finding > summary")
    page.run("Object.defineProperty(navigator, 'clipboard', { value: { writeText: async (text) => (copied = text) } })")
    page.press(".copy")
    assert page.run("return copied") == SOURCE
    zipped = zipfile.ZipFile(io.BytesIO(base64.b64decode(page.one("[download]").get_attribute("href").split(",")[1])))
    assert sorted(zipped.namelist()) == [f"java-new/{name}" for name in sorted(FILES)]
    assert zipped.read("java-new/model/variables/data") == b"\x00\xff"


def test_markup_makes_no_element_and_nothing_is_wider_than_a_phone(browser, folder):
    browser.open(folder, "#open=java-new", width=360)
    browser.run("document.querySelectorAll('details').forEach((details) => (details.open = true))")
    assert browser.texts("img, .case b, .title b") == []
    widths = "[document.documentElement, ...document.querySelectorAll('table')].map((node) => node.scrollWidth)"
    assert max(browser.run(f"return {widths}")) <= 360


@pytest.mark.parametrize(
    ("results", "fields", "headline"),
    [
        ([result("ops/a"), result("ops/b", "differs", **KNOWN)], {}, "Passed: nothing got worse"),
        ([result("ops/a", "crash")], {"complete": False}, "Partial run: 1 new or changed finding so far"),
        ([], {"not_run": (NotRun("java", "no JDK"),)}, "Failed: 1 target could not run"),
        ([result("ops/a", "harness-error", message="a slip")], {}, "Failed: 1 harness error"),
    ],
)
def test_every_kind_of_run_has_a_working_page(page, tmp_path, results, fields, headline):
    report([store(tmp_path, results, **fields)], tmp_path)
    page.open(tmp_path)
    assert (page.texts("h1"), len(page.texts("#results .case"))) == ([headline], len(results))


def test_in_a_merged_report_a_result_leads_to_the_finding_of_its_own_target(page, tmp_path):
    targets = JAVA, "java@0.3.1/cpu"
    parts = [store(tmp_path / str(n), [result("ops/sum", "differs", name)]) for n, name in enumerate(targets)]
    report(parts, tmp_path / "all")
    for name in targets:
        page.open(tmp_path / "all", f"#target={name}")
        page.press("#results .owner a")
        assert name in page.focused()
