"""summary.md: short enough for a CI job summary or a pull request comment, however bad the run."""

from collections.abc import Mapping

from tfparity.reports import gaps, outline
from tfparity.reports.markdown import document, table, text
from tfparity.reports.privacy import without_places
from tfparity.results.records import Finding, Kind, Run

ROWS = {"new": 30, "fixed": 20, "known": 20, "cores": 5, "reference": 5}


def summary(run: Run, by_kind: outline.Counts) -> str:
    targets, suites = outline.grid(run, by_kind)
    counts = [[_short(suite, 200), *map(_cell, cells)] for suite, cells in suites.items()]
    return document(
        f"# tfparity: {outline.headline(run)}",
        *(f"> **{_short(warning, 400)}**" for warning in outline.warnings(run)),
        f"{_short(outline.sides(run), 2000)} {outline.extent(run)}",
        table(["Suite", *(_short(target, 200) for target in targets)], counts) if counts else "",
        *map(_section, outline.sections(run)),
        coverage_table(run, {}),
        "\n".join(f"- {_short(note, 300)}" for note in run.notes[:10]),
        f"Values, evidence and reproducers are in report.html. {outline.caching(run)}".rstrip(),
    )


def _short(raw: str, length: int) -> str:
    return text(outline.clipped(without_places(raw), length))


def _cell(counts: Mapping[Kind, int]) -> str:
    return ", ".join(f"{counts[v]:,} {v}" for v in outline.MEANINGS if counts.get(v)) or "not run"


def _section(section: outline.Section) -> str:
    shown = section.findings[: ROWS[section.key]]
    rest = len(section.findings) - len(shown)
    listing = table(["Finding", "Target", "Impact", "Layer", "Results", "What happens"], map(_row, shown))
    listing += f"\n\nAnd {rest:,} more, in report.html." if rest else ""
    title = f"{section.title} ({len(section.findings):,})"
    if section.key in ("new", "fixed"):
        return f"## {title}\n\n{section.explanation}\n\n{listing}"
    return f"<details><summary>{title}</summary>\n\n{section.explanation}\n\n{listing}\n\n</details>"


def _row(finding: Finding) -> list[str]:
    standing = "" if finding.standing in ("new", "known") else f" ({outline.STANDINGS[finding.standing]})"
    return [
        f"{_short(finding.title, 120)}{standing}<br>{_short(finding.id, 120)} {upstream_link(finding)}".rstrip(),
        _short(finding.target, 80),
        outline.impact(finding),
        finding.layer,
        f"{len(finding.cases):,}",
        _short(finding.elsewhere or finding.message, 200),
    ]


def upstream_link(finding: Finding) -> str:
    url = outline.upstream_url(without_places(finding.upstream))
    return f"[{text(finding.upstream)}]({url})" if url else _short(finding.upstream, 100)


def coverage_table(run: Run, names: Mapping[str, str]) -> str:
    """`names` are Markdown to show in place of target ids."""
    rows = [
        [names.get(a.target) or _short(a.target, 200), text(a.subject), *(f"{len(n):,}" for n in a.names.values())]
        for a in gaps.accounts(run)
    ]
    return f"## Coverage\n\n{table(['Target', 'Subject', *gaps.STATES], rows)}" if rows else ""
