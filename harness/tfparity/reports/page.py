"""report.html: one file that works offline. Findings are plain HTML; results are data that `page.js` pages through."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import IO

from msgspec import json

from tfparity.reports import outline, values
from tfparity.reports.attachments import Attachment, attachments, verification
from tfparity.reports.markup import Markup, join, opening, published, tag
from tfparity.results.records import FAILING, Coverage, Finding, Result, Run, Verdict

_ASSETS = Path(__file__).parent
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_ROWS_PER_BLOCK = 2000
_LINKS = {"new": "New", "known": "Known", "cores": "Core versions", "reference": "Reference"}
_ROLES = {"reproducer": "Reproducer", "project": "Its project file", "twin": "The same in Python"}


def write(out: IO[str], folder: Path, run: Run, results: Iterable[Result]) -> None:
    head = tag(
        "head",
        opening("meta", charset="utf-8"),
        opening("meta", name="viewport", content="width=device-width, initial-scale=1"),
        opening("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", f"tfparity: {outline.headline(run)}"),
        tag("style", _asset("page.css")),
    )
    out.write(f'<!doctype html>\n<html lang="en">{head}\n<body>{_header(run)}\n<main>{_grid(run)}\n{_filters(run)}\n')
    for section in outline.sections(run):
        out.write(opening("section", id=section.key, class_="findings") + _heading(section))
        out.writelines(_finding(folder, finding) + "\n" for finding in section.findings)
        out.write("</section>\n")
    out.write(f"{_results()}\n{_coverage(run)}\n{_setting(run)}</main>\n")
    _write_rows(out, results)
    out.write(f"{tag('script', _asset('page.js'))}</body></html>\n")


def _asset(name: str) -> Markup:
    return Markup((_ASSETS / name).read_text(encoding="utf-8"))


def _header(run: Run) -> Markup:
    links = {section.key: f"{_LINKS[section.key]} ({len(section.findings):,})" for section in outline.sections(run)}
    links |= {"results": "Results"} | ({"coverage": "Coverage"} if run.coverage else {})
    return tag(
        "header",
        tag("p", "tfparity report", class_="product"),
        tag("h1", outline.headline(run)),
        tag("p", outline.extent(run), class_="quiet"),
        *(tag("p", warning, class_="warning", role="alert") for warning in outline.warnings(run)),
        tag("nav", *(tag("a", title, href=f"#{key}") for key, title in links.items())),
    )


def _table(head: Iterable[str], rows: Iterable[Iterable[str]], **attributes: object) -> Markup:
    body = (tag("tr", tag("th", first, scope="row"), *(tag("td", c) for c in rest)) for first, *rest in rows)
    titles = tag("tr", *(tag("th", title, scope="col") for title in head))
    return tag("div", tag("table", tag("thead", titles), tag("tbody", *body), **attributes), class_="scroll")


def _grid(run: Run) -> Markup:
    def cell(suite: str, target: str, counts: Mapping[Verdict, int]) -> Markup:
        place = {"data_suite": published(suite), "data_target": published(target)}
        buttons = [
            tag("button", tag("b", f"{counts[v]:,}"), f" {v}", class_=_tone(v), data_verdict=v, **place)
            for v in outline.VERDICTS
            if counts.get(v)
        ]
        # A phone stacks the cells, so each names its column.
        counted = tag("span", join(*buttons) or "not run")
        return join(tag("span", target, class_="column"), counted)

    targets, suites = outline.grid(run)
    rows = ([suite, *(cell(suite, t, c) for t, c in zip(targets, cs, strict=True))] for suite, cs in suites.items())
    return _table(["Suite", *targets], rows, id="grid") if suites else Markup()


def _tone(verdict: Verdict) -> str:
    return "bad" if verdict in FAILING or verdict == "harness-error" else verdict


def _filters(run: Run) -> Markup:
    def choice(name: str, options: Iterable[str]) -> Markup:
        listed = (tag("option", option, value=option) for option in options)
        return tag("select", tag("option", f"Any {name}", value=""), *listed, name=name, aria_label=name)

    verdicts = {verdict for suites in run.counts.values() for counts in suites.values() for verdict in counts}
    return tag(
        "form",
        opening("input", type="search", name="text", placeholder="Search cases, ops, messages", aria_label="search"),
        choice("target", run.counts),
        choice("suite", outline.grid(run)[1]),
        choice("verdict", [verdict for verdict in outline.VERDICTS if verdict in verdicts]),
        choice("layer", [layer for layer in outline.LAYERS if any(f.layer == layer for f in run.findings)]),
        tag("button", "Clear", type="reset"),
        id="filters",
        role="search",
        autocomplete="off",
        hidden="",
    )


def _heading(section: outline.Section) -> Markup:
    count = tag("span", f"{len(section.findings):,}", class_="count")
    return join(tag("h2", section.title, " ", count), tag("p", section.explanation, class_="quiet"))


def _finding(folder: Path, finding: Finding) -> Markup:
    url = outline.upstream_url(finding.upstream)
    files = attachments(folder, finding)
    facts = {
        "Finding": tag("code", finding.id),
        "Layer": join(tag("b", finding.layer), f": {finding.evidence or outline.LAYERS[finding.layer]}"),
        "Upstream": tag("a", finding.upstream, href=url, rel="noreferrer") if url else finding.upstream,
        "Reproducer": verification(finding) if files or finding.unverified_because else "",
    }
    about = [
        finding.target,
        finding.verdict,
        outline.LAYERS[finding.layer],
        outline.plural(len(finding.cases), "result"),
    ]
    return tag(
        "details",
        tag(
            "summary",
            tag("span", outline.STANDINGS[finding.standing], class_="mark urgent" if finding.fails else "mark"),
            tag("span", finding.title or finding.id, class_="title"),
            tag("span", " · ".join(about), class_="about"),
            tag("span", finding.message, class_="message"),
        ),
        tag(
            "div",
            tag("dl", *(join(tag("dt", name), tag("dd", fact)) for name, fact in facts.items() if fact)),
            tag("div", class_="rows"),
            *map(_attachment, files),
            class_="body",
        ),
        class_="finding",
        data_id=finding.id,
        data_target=finding.target,
    )


def _attachment(file: Attachment) -> Markup:
    return tag(
        "details",
        tag("summary", f"{_ROLES[file.role]} ", tag("code", file.path)),
        tag("button", "Copy", class_="copy", type="button"),
        tag("pre", tag("code", file.text)),
        class_="source",
        open="" if file.role == "reproducer" else None,
    )


def _results() -> Markup:
    return tag(
        "section",
        tag("h2", "Results ", tag("span", class_="count", role="status")),
        tag("noscript", tag("p", "Listing the results needs JavaScript. They are all in results.jsonl too.")),
        tag("div", class_="rows"),
        id="results",
    )


def _coverage(run: Run) -> Markup:
    def names(entry: Coverage, title: str, reasons: Mapping[str, str]) -> Markup | None:
        by_reason = defaultdict(list)
        for name, reason in sorted(reasons.items()):
            by_reason[reason].append(name)
        groups = sorted(by_reason.items(), key=lambda group: -len(group[1]))
        listed = (tag("p", tag("code", ", ".join(group)), reason and f": {reason}") for reason, group in groups)
        label = f"{entry.target}, {entry.subject}: {len(reasons):,} {title}"
        return tag("details", tag("summary", label), *listed, class_="names") if reasons else None

    if not run.coverage:
        return Markup()
    lists = []
    for entry in run.coverage:
        lists += [
            names(entry, "compared", dict.fromkeys(entry.compared, "")),
            names(entry, "unsupported", entry.unsupported),
            names(entry, "not covered", entry.not_covered),
        ]
    explanation = "Unsupported is what the binding lacks; not covered is what it has and this run did not compare."
    return tag(
        "section",
        tag("h2", "Coverage and gaps"),
        tag("p", explanation, class_="quiet"),
        _table(outline.COVERAGE_COLUMNS, outline.coverage_rows(run)),
        *lists,
        id="coverage",
    )


def _setting(run: Run) -> Markup:
    targets = [(target.id, target) for target in run.targets]
    targets += [(f"{run.reference.id} (reference)", run.reference)] if run.reference else []
    rows = ([name, t.version, t.core, t.placement or t.device, t.runtime] for name, t in targets)
    return tag(
        "section",
        tag("h2", "This run"),
        _table(["Target", "Release", "Core", "Ran on", "Runtime"], rows),
        *(tag("p", note) for note in run.notes),
        tag("p", f"tfparity {run.tfparity} on {run.platform}, started {run.started}.", class_="quiet"),
    )


def _write_rows(out: IO[str], results: Iterable[Result]) -> None:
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
        out.write(_data("rows", block))
    out.write(_data("kinds", [list(map(published, kind)) for kind in kinds]))


def _data(name: str, value: object) -> str:
    # Only `<` can end a script element early.
    encoded = json.encode(value).decode().replace("<", "\\u003c")
    return tag("script", Markup(encoded), type="application/json", data_block=name) + "\n"
