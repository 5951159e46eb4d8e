"""A page of everything that a run found, whatever was known before: the source of docs/findings.md."""

from collections import defaultdict

from tfparity.reports import outline
from tfparity.reports.markdown import document, table, text
from tfparity.reports.privacy import scrub
from tfparity.reports.summary import coverage_table, upstream_link
from tfparity.results.records import FAILING, Finding, Run, TargetInfo
from tfparity.results.tally import severity

_INTRODUCTION = (
    "Made by `tfparity findings DIR`. One finding is one cause, however many results show it. "
    "`tfparity run -k CASE` runs its case again, and `tfparity issue DIR FINDING` writes its bug report."
)


def catalogue(run: Run) -> str:
    by_target = defaultdict(list)
    layers = list(outline.LAYERS)
    for finding in sorted(run.findings, key=lambda f: (severity(f), layers.index(f.layer), f.id)):
        if finding.verdict in FAILING:
            by_target[finding.target].append(finding)
    targets = list({target.id: target for target in (*run.targets, *filter(None, [run.reference]))}.values())
    found = [layer for layer in layers if any(f.layer == layer for each in by_target.values() for f in each)]
    overview = [
        [
            _name(target),
            *(str(sum(f.layer == layer for f in by_target[target.id])) for layer in found),
            str(sum(f.verified for f in by_target[target.id])),
        ]
        for target in targets
    ]
    return document(
        "# Findings",
        _INTRODUCTION,
        *(f"> {text(scrub(warning))}" for warning in outline.warnings(run)),
        table(["Release", *found, "With a verified reproducer"], overview),
        "\n".join(f"- `{layer}`: {outline.LAYERS[layer]}" for layer in found),
        *(_section(run, target, by_target[target.id]) for target in targets if by_target[target.id]),
        coverage_table(run, {target.id: _name(target) for target in targets}),
    )


def _name(target: TargetInfo) -> str:
    return text(f"{outline.product_name(target)} (core {target.core}, {target.device})")


def _section(run: Run, target: TargetInfo, findings: list[Finding]) -> str:
    rows = [
        [
            f"**{_short(f.title or f.id)}**<br>{_short(f.id)} {upstream_link(f)}".rstrip(),
            f"{_short(f.message)}<br>{_short(''.join(f.cases[:1]))}"
            + (f" and {len(f.cases) - 1:,} more" if len(f.cases) > 1 else ""),
            outline.impact(f),
            "<br>".join(
                [f.layer, *(f"[{text(at)}]({url})" if url else text(at) for at, url in outline.places(run, f)[:1])]
            ),
            "verified" if f.verified else "unverified" if f.reproducer else "none",
        ]
        for f in findings
    ]
    titles = ["Finding", "What happens, and in which case", "Impact", "Layer and likely line", "Reproducer"]
    return f"## {_name(target)}\n\n{table(titles, rows)}"


def _short(raw: str) -> str:
    return text(outline.clipped(scrub(raw), 240))
