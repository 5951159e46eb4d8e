"""report.html: one file that works offline. Findings are plain HTML; results are data that `page.js` pages through."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from markupsafe import Markup
from msgspec import json

from tfparity.reports import outline, values
from tfparity.reports.attachments import attachments, verification
from tfparity.reports.markup import published
from tfparity.reports.templating import environment
from tfparity.results.records import Result, Run

_ROWS_PER_BLOCK = 2000


def write(out: IO[str], folder: Path, run: Run, results: Iterable[Result]) -> None:
    # Only `<` can end a script element early.
    blocks = ((name, Markup(json.encode(data).decode().replace("<", "\\u003c"))) for name, data in _blocks(results))
    page = environment(published).get_template("page.html")
    out.writelines(
        page.generate(run=run, blocks=blocks, files_of=partial(attachments, folder), verification=verification)
    )


def _blocks(results: Iterable[Result]) -> Iterator[tuple[str, object]]:
    """A row is `[kind, case, op, message]`, then `[standing, finding, layer, pairs, log]` unless it has no more."""
    kinds: dict[tuple[str, str, str], int] = {}

    def row(r: Result) -> tuple[object, ...]:
        kind = kinds.setdefault((r.suite, r.target, r.verdict), len(kinds))
        brief = kind, published(r.case), published(r.op or ""), published(r.message)
        if r.verdict == "match" and not r.finding and isinstance(r.observed, str):
            return brief
        standing = outline.STANDINGS.get(r.standing or "", "")
        return *brief, standing, published(r.finding or ""), r.layer, values.pairs(r), published(r.log)

    rows = map(row, results)
    while block := list(islice(rows, _ROWS_PER_BLOCK)):
        yield "rows", block
    yield "kinds", [list(map(published, kind)) for kind in kinds]
