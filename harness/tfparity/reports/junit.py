"""junit.xml: a test suite for each target and suite, a test case for each result."""

import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from typing import IO

from tfparity.reports import outline, values
from tfparity.reports.markup import attribute, opening, tag
from tfparity.results.records import Result, Run

_SPOOL_BYTES = 1 << 18


def write(out: IO[str], run: Run, results: Iterable[Result]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with ExitStack() as stack:
        # A suite's counts come before its cases, and the results of different targets arrive interleaved.
        spools: dict[str, tuple[IO[str], str]] = {}

        def add(suite: str, name: str, kind: str, body: str) -> None:
            if suite not in spools:
                spooled = stack.enter_context(tempfile.SpooledTemporaryFile(_SPOOL_BYTES, "w+", encoding="utf-8"))
                spools[suite] = spooled, attribute(suite)
            spool, classname = spools[suite]
            counts[suite][kind] += 1
            spool.write(f'<testcase classname="{classname}" name="{attribute(name)}">{body}</testcase>\n')

        for result in results:
            add(f"{result.suite} {result.target}", result.case, *_outcome(result))
        for entry in run.not_run:
            kind = "error" if entry.fails else "skipped"
            add("run", entry.target, kind, tag(kind, message=f"not run: {entry.reason}"))
        if not run.complete:
            add("run", "complete", "error", tag("error", message=outline.PARTIAL))

        out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{_opening("testsuites", "tfparity", counts.values())}\n')
        for suite, (spool, _) in sorted(spools.items()):
            out.write(_opening("testsuite", suite, [counts[suite]]) + "\n")
            spool.seek(0)
            shutil.copyfileobj(spool, out)
            out.write("</testsuite>\n")
        out.write("</testsuites>\n")


def _opening(element: str, name: str, counts: Iterable[Counter[str]]) -> str:
    n = sum(counts, Counter[str]())
    return opening(element, name=name, tests=n.total(), failures=n["failure"], errors=n["error"], skipped=n["skipped"])


def _outcome(result: Result) -> tuple[str, str]:
    if result.verdict == "match" and not result.fails:
        return "passed", ""
    if result.fails or result.verdict == "harness-error":
        kind = "error" if result.verdict == "harness-error" else "failure"
        finding = f"{result.finding} ({result.standing}, layer {result.layer})" if result.finding else ""
        detail = "\n".join(filter(None, (result.message, finding, result.evidence, values.as_text(result), result.log)))
        return kind, tag(kind, detail, type=result.verdict, message=result.message or result.verdict)
    # JUnit has no expected failure; like pytest, we call it skipped, so that it never counts as a pass.
    why = f"{result.verdict}, {'known as' if result.standing == 'known' else 'shown as'} {result.finding}"
    return "skipped", tag("skipped", message=f"{why if result.finding else result.verdict}: {result.message}")
