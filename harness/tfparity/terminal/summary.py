"""The closing summary of a run, for the command line and pytest alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from tfparity.results.records import Finding, Result, Run, Verdict

IN_FULL = 25
FEW = 8

_STANDINGS = {
    "new": "NEW",
    "changed": "CHANGED from the known finding",
    "gone": "GONE: a known finding no longer shows",
    "lost": "LOST: compared before, unsupported now",
    "known": "known",
}
_MEANINGS = {
    "match": "agrees with the reference",
    "differs": "another answer than the reference's",
    "violates": "breaks a rule of the case",
    "crash": "the process died",
    "timeout": "it hung",
    "flaky": "varies from run to run",
    "unsupported": "the binding has no such API, so nothing was compared",
    "harness-error": "tfparity's own fault",
}


def summary(run: Run, out: Path, harness_errors: Sequence[Result] = ()) -> list[str]:
    sections = (_findings(run, out), _errors(harness_errors), _table(run), _remarks(run), _closing(run, out))
    return [printable(line) for section in map(list, sections) if section for line in ("", *section)]


def printable(text: str) -> str:
    """Keeps a binding's or a user's text from steering the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def result_lines(result: Result) -> Iterator[str]:
    standing = f"   ({_STANDINGS[result.standing]})" if result.standing else ""
    yield f"{result.case}   {result.target}   {result.verdict}{standing}"
    yield from (f"  {line}" for line in result.message.strip().splitlines())
    if result.layer:
        yield f"  layer: {result.layer}" + (f" ({result.evidence})" if result.evidence else "")


def _findings(run: Run, out: Path) -> Iterator[str]:
    asked = {target.id for target in run.targets}
    held = [f for f in run.findings if f.target in asked and (f.fails or f.layer != "core-version")]
    known = [f for f in held if not f.fails]
    groups = {
        "The reference's own faults (not asked for, so they fail nothing)": [
            f for f in run.findings if f.target not in asked
        ],
        "Differences between core versions (not held against the binding)": [
            f for f in run.findings if f.target in asked and f not in held
        ],
        "Known findings (they do not fail the run)": sorted(known, key=lambda f: bool(f.upstream)),
        "Findings that fail the run": [f for f in held if f.fails],
    }
    for heading, findings in groups.items():
        if findings:
            yield f"{heading}:"
        for index, finding in enumerate(findings):
            in_full = index < IN_FULL if finding.fails else finding in known and (finding.upstream or len(known) <= FEW)
            yield from _finding(finding, out) if in_full else [f"  {finding.id} on {finding.target}: {finding.title}"]
        if findings:
            yield ""


def _finding(finding: Finding, out: Path) -> Iterator[str]:
    standing = ": ".join(filter(None, (_STANDINGS[finding.standing], finding.upstream)))
    more = f" and {len(finding.cases) - 1} more" if len(finding.cases) > 1 else ""
    yield f"  {finding.id}   {finding.target}   {finding.verdict}   ({standing})"
    yield f"    {finding.title}"
    yield f"    {finding.cases[0]}{more}: {finding.message}"
    yield f"    layer: {finding.layer}" + (f" ({finding.evidence})" if finding.evidence else "")
    if finding.reproducer:
        yield f"    reproduce: {out / finding.reproducer}{'' if finding.verified else ' (not verified)'}"


def _errors(harness_errors: Sequence[Result]) -> Iterator[str]:
    if harness_errors:
        yield "Errors of tfparity or of a case, not of a binding:"
    yield from (f"  {line}" for result in harness_errors for line in result_lines(result))


def _table(run: Run) -> Iterator[str]:
    totals = {
        target.id: sum(map(Counter, run.counts.get(target.id, {}).values()), Counter[str]()) for target in run.targets
    }
    verdicts = [verdict for verdict in get_args(Verdict) if any(counts[verdict] for counts in totals.values())]
    if not verdicts:
        return
    rows = [["target", "core", *verdicts]]
    rows += [[t.id, t.core, *(f"{totals[t.id][verdict]:,}" for verdict in verdicts)] for t in run.targets]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        yield "   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
    yield ""
    yield from (f"  {verdict}: {_MEANINGS[verdict]}" for verdict in verdicts)


def _remarks(run: Run) -> Iterator[str]:
    for coverage in run.coverage:
        compared, unsupported, uncovered = map(len, (coverage.compared, coverage.unsupported, coverage.not_covered))
        yield (
            f"{coverage.target}: of {compared + unsupported + uncovered:,} {coverage.subject} exposed, {compared:,} "
            f"compared, {unsupported:,} unsupported, {uncovered:,} not covered (the report says why)"
        )
    if run.reference and (asked := run.reference_cached + run.reference_live):
        yield f"Reference {run.reference.id}: {run.reference_cached:,} of {asked:,} answers came from the cache."
    yield from (f"Note: {note}." for note in run.notes)
    for entry in run.not_run:
        yield f"NOT RUN: {entry.target}: " + entry.reason.replace("\n", "\n  ")


def _closing(run: Run, out: Path) -> Iterator[str]:
    failing = sum(finding.fails for finding in run.findings)
    known = sum(f.known and any(f.target == target.id for target in run.targets) for f in run.findings)
    if not run.complete:
        yield "PARTIAL: the run was stopped early. The results so far are kept."
    if run.exit_status == 3:
        yield "FAILED: something that was asked for could not run; see above."
    elif run.complete and {suite for suites in run.counts.values() for suite in suites} == {"model"}:
        yield "FAILED: the model does not behave alike everywhere." if failing else "PASSED: the answers agree."
    elif failing:
        yield f"FAILED: {failing} new or changed finding(s). `tfparity accept {out}` records them as known."
    elif run.complete:
        yield "PASSED: nothing new." + f" {known} finding(s) are known already, so they do not fail the run." * bool(
            known
        )
    yield f"Report: {out / 'report.html'}"
