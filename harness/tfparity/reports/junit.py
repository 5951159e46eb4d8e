"""junit.xml: a test suite for each target and suite, a test case for each result."""

import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from typing import IO
from xml.etree.ElementTree import Element, tostring
from xml.sax.saxutils import quoteattr

from tfparity.reports import outline, values
from tfparity.reports.markup import published
from tfparity.results.records import Kind, Result, Run

_SPOOL_BYTES = 1 << 18


def write(out: IO[str], run: Run, results: Iterable[Result]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with ExitStack() as stack:
        # A suite's counts come before its cases, and the results of different targets arrive interleaved.
        spools: dict[str, IO[str]] = {}

        def add(suite: str, name: str, outcome: Element | None) -> None:
            if suite not in spools:
                spools[suite] = stack.enter_context(tempfile.SpooledTemporaryFile(_SPOOL_BYTES, "w+", encoding="utf-8"))
            counts[suite]["passed" if outcome is None else outcome.tag] += 1
            case = _element("testcase", classname=suite, name=name)
            case.extend([] if outcome is None else [outcome])
            spools[suite].write(tostring(case, encoding="unicode") + "\n")

        for result in results:
            add(f"{result.suite} {result.target}", result.case, _outcome(result, outline.kind(run, result)))
        for entry in run.not_run:
            kind = "error" if entry.fails else "skipped"
            add("run", entry.target, _element(kind, message=f"not run: {entry.reason}"))
        if run.skipped:
            add("run", "skipped work", _element("skipped", message="; ".join(run.skipped)))
        if not run.complete:
            add("run", "complete", _element("error", message=outline.PARTIAL))

        out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{_opening("testsuites", "tfparity", counts.values())}\n')
        for suite, spool in sorted(spools.items()):
            out.write(_opening("testsuite", suite, [counts[suite]]) + "\n")
            spool.seek(0)
            shutil.copyfileobj(spool, out)
            out.write("</testsuite>\n")
        out.write("</testsuites>\n")


def _opening(element: str, name: str, counts: Iterable[Counter[str]]) -> str:
    n = sum(counts, Counter[str]())
    totals = f'tests="{n.total()}" failures="{n["failure"]}" errors="{n["error"]}"'
    if element == "testsuite":  # junit-10.xsd gives the root no such count.
        totals += f' skipped="{n["skipped"]}"'
    return f"<{element} name={quoteattr(published(name))} {totals}>"


def _element(tag: str, text: str = "", **attributes: str) -> Element:
    element = Element(tag, {name: published(value) for name, value in attributes.items()})
    element.text = published(text)
    return element


def _outcome(result: Result, kind: Kind) -> Element | None:
    if result.verdict == "match" and not result.fails:
        return _element("system-out", outline.MEANINGS[kind]) if kind == "refused" else None
    if result.fails or result.verdict == "harness-error":
        tag = "error" if result.verdict == "harness-error" else "failure"
        standing = outline.STANDINGS[result.standing or "new"]
        finding = f"{result.finding} ({standing}, layer {result.layer})" if result.finding else ""
        detail = "\n".join(
            filter(None, (result.message, finding, result.note, result.evidence, values.as_text(result), result.log))
        )
        if result.standing == "gone":
            return _element(tag, detail, type="fixed", message=f"{result.finding} is fixed here, and not yet accepted")
        return _element(tag, detail, type=result.verdict, message=result.message or result.verdict)
    # JUnit has no expected failure; like pytest, we call it skipped, so that it never counts as a pass.
    why = f"{result.verdict}, {'known as' if result.standing == 'known' else 'shown as'} {result.finding}"
    return _element("skipped", message=f"{why if result.finding else kind}: {result.message}")
