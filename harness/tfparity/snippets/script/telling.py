"""What the terminal shows of a script's check."""

import linecache
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from textwrap import indent

from tfparity.bindings.script_calls import Place
from tfparity.judge.showing import words
from tfparity.known.baseline import Baseline, baseline
from tfparity.known.loading import shipped
from tfparity.reports.markup import visible
from tfparity.reports.outline import clipped, plural
from tfparity.results.records import Finding, Run
from tfparity.snippets.script.comparing import Compared, Difference
from tfparity.snippets.script.replaying import arrays

_LISTED = 6


def show(lines: Iterable[str]) -> None:
    print(visible("\n".join(lines)), flush=True)


def printed(script: Path, text: str) -> Iterator[str]:
    yield f"{script} printed:"
    yield indent(text, "  ")


def summary(run: Run, every: Sequence[Compared], trouble: str, out: Path) -> Iterator[str]:
    findings = {(finding.target, finding.id): finding for finding in run.findings}
    for each in every:
        target = each.live.target.id
        differing = sum(1 + len(difference.others) for difference in each.differences.values())
        counts = {"agree": each.agreeing, "differ": differing, "not compared": each.gaps.total()}
        counts |= {"refused by both sides": each.refused, "random, with the same dtype and shape": each.random}
        told = "; ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        yield ""
        yield f"{target}: " + (
            f"of {plural(sum(counts.values()), 'call')}, {told}" if told else "the script made no call"
        )
        known = baseline(shipped([each.live.target.binding]), each.live.info) if each.differences else None
        for number, difference in enumerate(each.differences.values()):
            if known and (finding := findings.get((target, difference.result.finding or ""))):
                yield indent("\n".join(_difference(difference, not number, finding, known, out)), "  ")
        yield from (f"  {line}" for line in gaps(each))
        for name, why in run.withdrawn.get(target, {}).items():
            yield f"  {name} does not show without tfparity, so the error is ours: {why}"
    yield ""
    started = {each.live.target.id for each in every}
    missing = (entry for entry in run.not_run if entry.target not in started and entry.reason != trouble)
    yield from (f"NOT RUN: {entry.target}: {entry.reason}" for entry in missing)
    if trouble:
        yield f"The script did not finish: {trouble}"
    if run.exit_status == 0:
        yield "PASSED: the calls agree."
    elif any(finding.fails for finding in run.findings):
        yield "FAILED: a call does not give what it gives in Python."
    elif every and all(each.agreeing for each in every):
        yield "INCOMPLETE: no call differs, but not all could be compared."
    else:
        yield "FAILED: nothing was compared" + (" on some target." if any(e.agreeing for e in every) else ".")
    yield f"Report: {out / 'report.html'}"


def gaps(compared: Compared) -> Iterator[str]:
    """A line for each reason."""
    ops, places = defaultdict[str, Counter[str]](Counter), defaultdict[str, list[Place]](list)
    for (place, op, reason), count in compared.gaps.items():
        ops[reason][op] += count
        places[reason].append(place)
    for reason, counts in ops.items():
        named = _some(op + f" ({count:,} calls)" * (count > 1) for op, count in counts.items())
        yield f"could not carry over {named}, at {_some(map(_where, places[reason]))}: {reason}"


def _difference(difference: Difference, first: bool, finding: Finding, known: Baseline, out: Path) -> Iterator[str]:
    made, result = difference.first, difference.result
    call = made.call
    run_by = f", from the script's line {call.place.script_line}" if call.place.script_line else ""
    run_by += f", in a graph that {_where(call.caller)} runs" if call.caller else ""
    yield f"{'the first call that differs is' if first else 'then'} {made.subject}, at {_where(call.place)}{run_by}"
    if source := linecache.getline(call.place.file, call.place.line).strip():
        yield f"    {clipped(source, 200)}"
    given = [*(words(each, typed=True) for each in arrays(call)), *(f"{k}={v!r}" for k, v in call.attributes.items())]
    yield f"  made as {call.op}({_some(given)})"
    yield f"  {result.message}"
    yield f"  layer: {result.layer} ({result.evidence})"
    if difference.others:
        yield f"  {plural(len(difference.others), 'later call')} of it too, at {_some(map(_where, difference.others))}"
    filed = {row.finding for _, row in known.of(made.case.id).failing()}
    entry = known.entries.get(finding.id)
    if entry and (entry.id in filed or finding.id in filed):
        yield f"  see the known finding {entry.id}: {entry.title}"
    if finding.reproducer:
        yield f"  reproduce: {out / finding.reproducer}{'' if finding.verified else ' (not verified)'}"


def _where(place: Place) -> str:
    return os.path.relpath(place.file) + f":{place.line}" * bool(place.line)


def _some(items: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(items))
    return ", ".join(distinct[:_LISTED]) + f" and {len(distinct) - _LISTED} more" * (len(distinct) > _LISTED)
