"""report.html: one file that works offline. Findings are plain HTML; results are data that `page.js` pages through."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from markupsafe import Markup
from msgspec import json

from tfparity.reports import gaps, outline, values
from tfparity.reports.attachments import attachments, verification
from tfparity.reports.download import download
from tfparity.reports.markup import published
from tfparity.reports.templating import environment
from tfparity.results.records import Result, Run

SUITES = {
    "seeds": "faults reported upstream, and their variants",
    "tensors": "data in and out by every public route",
    "ops": "every op that is safe to call",
    "api": "the binding's hand-written functions and classes",
    "gradients": "the gradient of every differentiable op",
    "lifetime": "memory freed too early, twice or never",
    "models": "saving, loading and training small models",
    "keras": "the layers, losses, metrics, optimizers and models of Keras",
}

_ROWS_PER_BLOCK = 2000


def write(out: IO[str], folder: Path, run: Run, counts: outline.Counts, results: Iterable[Result]) -> None:
    page = environment(published).get_template("page.html")
    parts = page.generate(
        run=run,
        # Only `<` can end a script element early.
        blocks=(
            (name, Markup(json.encode(data).decode().replace("<", "\\u003c"))) for name, data in _blocks(run, results)
        ),
        accounts=gaps.accounts(run),
        grid=outline.grid(run, counts),
        verdicts=[kind for kind in outline.MEANINGS if any(cell.get(kind) for cell in counts.values())],
        states=gaps.STATES,
        about_suites=SUITES,
        files_of=partial(attachments, folder),
        download_of=partial(download, folder),
        verification=verification,
    )
    out.writelines(parts)


def _blocks(run: Run, results: Iterable[Result]) -> Iterator[tuple[str, object]]:
    """A row is `[kind, case, op, message]`, then `[standing, finding, pairs, log]` unless it has no more.

    `kind` is an index into the block `kinds`, and `finding` into the findings of the page.
    """
    kinds: dict[tuple[str, str, str, str], int] = {}
    findings = (finding for section in outline.sections(run) for finding in section.findings)
    places = {(finding.target, finding.id): place for place, finding in enumerate(findings)}

    def row(r: Result) -> tuple[object, ...]:
        kind = kinds.setdefault((r.suite, r.target, outline.kind(run, r), r.layer or ""), len(kinds))
        brief = kind, published(r.case), published(r.op or ""), published(r.message)
        if r.verdict in ("match", "unsupported") and not (r.finding or r.log) and isinstance(r.observed, str):
            return brief
        place = places.get((r.joins or r.target, r.finding or ""))
        return *brief, outline.STANDINGS.get(r.standing or "", ""), place, values.pairs(r), published(r.log)

    rows = map(row, results)
    while block := list(islice(rows, _ROWS_PER_BLOCK)):
        yield "rows", block
    yield "kinds", [list(map(published, kind)) for kind in kinds]
