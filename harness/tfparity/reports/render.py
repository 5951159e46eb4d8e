"""Writes the three renderings of a result folder. Results are streamed, so memory does not grow with their number."""

import contextlib
import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import IO

from msgspec import structs

from tfparity.reports import junit, outline, page
from tfparity.reports.summary import summary
from tfparity.results.folder import ResultFolder, read_results
from tfparity.results.records import Kind, Run


def render(folder: ResultFolder, run: Run) -> None:
    """The folder must hold run.json and results.jsonl already."""
    counts: defaultdict[tuple[str, str], Counter[Kind]] = defaultdict(Counter)
    for result in read_results(folder.path):
        counts[result.target, result.suite][outline.kind(run, result)] += 1
    refused = {name: sum(n["refused"] for (target, _), n in counts.items() if target == name) for name in run.counts}
    run = structs.replace(run, refused=refused)
    with _text_file(folder, "report.html") as out:
        page.write(out, folder.path, run, counts, read_results(folder.path))
    with _text_file(folder, "junit.xml") as out:
        junit.write(out, run, read_results(folder.path))
    with _text_file(folder, "summary.md") as out:
        out.write(summary(run, counts))


@contextlib.contextmanager
def _text_file(folder: ResultFolder, name: str) -> Iterator[IO[str]]:
    with folder.replacing(name) as file, io.TextIOWrapper(file, encoding="utf-8") as text:
        yield text
