"""The closing summary of a run, for the command line and pytest alike."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfparity.engine.options import Options
from tfparity.errors import SetupError
from tfparity.reports import outline
from tfparity.reports.markup import visible
from tfparity.results.records import Finding, Result, Run

IN_FULL = 25
FEW = 4
_WIDTH = 150

_HEADINGS = {
    "new": "Findings that fail the run",
    "fixed": "Fixed",
    "known": "Known findings (they do not fail the run)",
    "cores": "Differences between core versions (not held against the binding)",
    "reference": "The reference's own faults (they do not fail the run)",
}
_STANDINGS = {
    "new": "NEW",
    "changed": "CHANGED from the known finding",
    "gone": "FIXED",
    "lost": "LOST: compared before, and not now",
    "known": "known",
}


def summary_lines(run: Run, options: Options, harness_errors: Sequence[Result]) -> list[str]:
    findings = (_findings(section, options.out) for section in reversed(outline.sections(run)))
    parts = (*findings, _errors(harness_errors), _table(run), _remarks(run), _closing(run, options))
    return [visible(line) for part in map(list, parts) if part for line in ("", *part)]


def result_lines(result: Result) -> Iterator[str]:
    standing = f"   ({_STANDINGS[result.standing]})" if result.standing else ""
    yield f"{result.case}   {result.target}   {result.verdict}{standing}"
    yield from (f"  {line}" for line in result.message.strip().splitlines())
    if result.layer:
        yield f"  layer: {result.layer}" + (f" ({result.evidence})" if result.evidence else "")
    if result.note:
        yield f"  cause: {result.note}"


def _findings(section: outline.Section, out: Path) -> Iterator[str]:
    """The worst first. What fails the run is told in full; the rest must leave a passing run on one screen."""
    findings, heading = section.findings, _HEADINGS[section.key]
    if section.key in ("cores", "reference"):
        yield f"{heading}: {len(findings):,}, in the report."
        return
    yield f"{heading}:"
    failing = [finding for finding in findings if finding.fails]
    listed = failing or findings[:FEW]
    for index, finding in enumerate(listed):
        if index < IN_FULL and (failing or len(findings) == 1):
            yield from _finding(finding, out)
            continue
        link = f" ({_STANDINGS[finding.standing]}: {finding.upstream})" * bool(finding.upstream)
        yield f"  {finding.id} on {finding.target}: {finding.title}{link}"
        if not failing:
            yield f"    {outline.clipped(finding.elsewhere or finding.message, _WIDTH)}"
    if len(findings) > len(listed):
        yield f"  and {len(findings) - len(listed):,} more, in the report"


def _finding(finding: Finding, out: Path) -> Iterator[str]:
    standing = ": ".join(filter(None, (_STANDINGS[finding.standing], finding.upstream)))
    more = f" and {len(finding.cases) - 1} more" if len(finding.cases) > 1 else ""
    yield f"  {finding.id}   {finding.target}   {finding.verdict}   ({standing})"
    yield f"    {finding.title}"
    yield f"    {finding.cases[0]}{more}: {finding.message}"
    details = {
        "": finding.elsewhere,
        "cause: ": finding.note,
        "likely at: ": ", ".join(place.rpartition("/")[2] for place in finding.source[:3]),
        "impact: ": outline.impact(finding),
        "layer: ": finding.layer + (f" ({finding.evidence})" if finding.evidence else ""),
        "reproduce: ": finding.reproducer and f"{out / finding.reproducer}{' (not verified)' * (not finding.verified)}",
        "test: ": finding.test and out / finding.test,
    }
    yield from (f"    {caption}{detail}" for caption, detail in details.items() if detail)


def _errors(harness_errors: Sequence[Result]) -> Iterator[str]:
    if harness_errors:
        yield "Errors of tfparity or of a case, not of a binding:"
    yield from (f"  {line}" for result in harness_errors for line in result_lines(result))


def _table(run: Run) -> Iterator[str]:
    totals = {target.id: Counter[str]() for target in run.targets}
    for name, counts in totals.items():
        for suite in run.counts.get(name, {}).values():
            counts.update(suite)
        counts.update({"refused": run.refused.get(name, 0), "match": -run.refused.get(name, 0)})
    verdicts = [verdict for verdict in outline.MEANINGS if any(counts[verdict] for counts in totals.values())]
    if not verdicts:
        return
    rows = [["target", "core", *verdicts]]
    rows += [[t.id, t.core, *(f"{totals[t.id][verdict]:,}" for verdict in verdicts)] for t in run.targets]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        yield "   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
    if run.exit_status:
        yield from ("", *(f"  {verdict}: {outline.MEANINGS[verdict]}" for verdict in verdicts))


def _remarks(run: Run) -> Iterator[str]:
    for target in dict.fromkeys(coverage.target for coverage in run.coverage):
        shares = (
            f"{len(c.compared):,} of {len(c.compared) + len(c.unsupported) + len(c.not_covered):,} {c.subject}"
            for c in run.coverage
            if c.target == target
        )
        yield f"{target}: compared {' and '.join(shares)}; the report says why not the rest"
    if run.reference and (asked := run.reference_cached + run.reference_live):
        yield f"Reference {run.reference.id}: {run.reference_cached:,} of {asked:,} answers came from the cache."
    yield from (f"Note: {note.removesuffix('.')}." for note in run.notes)
    if run.skipped:
        yield f"SKIPPED, since the run had already failed: {'; '.join(run.skipped)}. --keep-going skips nothing."
    for entry in run.not_run:
        yield f"NOT RUN: {entry.target}: " + entry.reason.replace("\n", "\n  ")


def _closing(run: Run, options: Options) -> Iterator[str]:
    failing = sum(finding.fails and finding.standing != "gone" for finding in run.findings)
    fixed = sum(finding.fails and finding.standing == "gone" for finding in run.findings)
    known = sum(f.known and any(f.target == target.id for target in run.targets) for f in run.findings)
    file = ["--known", str(options.known)] if options.known else []
    accept = shlex.join(["tfparity", "accept", str(options.out), *file])
    if not run.complete:
        yield "PARTIAL: the run was stopped early. The results so far are kept."
    if run.exit_status == SetupError.exit_status:
        yield "FAILED: something that was asked for could not run; see above."
    elif options.any_difference_fails:
        yield "FAILED: the model does not behave alike everywhere." if failing else "PASSED: the answers agree."
    elif failing and options.no_known:
        yield f"FAILED: {outline.plural(failing, 'finding')}; with --no-known, each counts as new."
    elif failing:
        also = f", and {fixed:,} fixed" * bool(fixed)
        yield f"FAILED: {outline.plural(failing, 'new or changed finding')}{also}. To record as known: {accept}"
    elif fixed:
        told = f"FIXED: {outline.plural(fixed, 'known finding')}, and nothing got worse."
        yield f"{told} The run fails until that is recorded, so that no fault comes back unseen: {accept}"
    elif run.complete:
        yield "PASSED: nothing new" + (f", and {outline.plural(known, 'known finding')}." if known else ".")
    yield f"Report: {options.out / 'report.html'}"
