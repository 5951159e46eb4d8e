"""Writes the three renderings of a result folder. Results are streamed, so memory does not grow with their number."""

import contextlib
import io
from collections.abc import Iterator
from typing import IO

from tfparity.reports import junit, page
from tfparity.reports.summary import summary
from tfparity.results.folder import ResultFolder, read_results
from tfparity.results.records import Run


def render(folder: ResultFolder, run: Run) -> None:
    """The folder must hold run.json and results.jsonl already."""
    with _text_file(folder, "report.html") as out:
        page.write(out, folder.path, run, read_results(folder.path))
    with _text_file(folder, "junit.xml") as out:
        junit.write(out, run, read_results(folder.path))
    with _text_file(folder, "summary.md") as out:
        out.write(summary(run))


@contextlib.contextmanager
def _text_file(folder: ResultFolder, name: str) -> Iterator[IO[str]]:
    with folder.replacing(name) as file, io.TextIOWrapper(file, encoding="utf-8") as text:
        yield text
