"""Records a run in snapshots, and gives each of its new findings an entry. What did not run is left as it was."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec import Struct, structs

from tfparity.errors import UsageError
from tfparity.judge.delta import NOTHING, Change
from tfparity.judge.verdict import distinct
from tfparity.known import format1, snapshot
from tfparity.known.baseline import Baseline, Held, baseline
from tfparity.known.files import write_text
from tfparity.known.findings import Entry, by_id, text_of
from tfparity.known.loading import USER_FILE, Known, load_if_there, shipped
from tfparity.known.snapshot import Recorded, Row
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import FORMAT, Fact, Result

_TOLD: dict[Change, str] = {"broke": "added", "changed": "changed", "fixed": "fixed", "lost": "no longer compared:"}
_KEPT: dict[Change, str] = {"same": "did not show, and keeps its flaky entry of format 1 (see --fixed):"}

Changes = Counter[tuple[Change, str]]
"""How many variants of a finding or case changed so."""


class Accepted(Struct, frozen=True):
    path: Path
    lines: list[str]


def accept(folder: Path, given: Path | None, fixed: Collection[str] = ()) -> Accepted:
    """`fixed` names flaky findings whose passing results are to be taken as the rule."""
    run, path = load_run(folder), given or USER_FILE
    own = load_if_there(path)
    files = [own] if given else [*shipped(target.binding for target in run.targets), own]
    results: defaultdict[str, defaultdict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in read_results(folder):
        results[result.target][result.case_id].append(result)

    lines, snapshots, settled = [], {header: dict(cases) for header, cases in own.snapshots.items()}, set()
    for target in run.targets:
        held, header, changes = baseline(files, target), snapshot.header_of(target), Changes()
        sources = {finding.id: finding.source for finding in run.findings if finding.target == target.id}
        for case, ran in results[target.id].items():
            if recorded := _recorded(header, case, ran, held, fixed, changes):
                for variant, row in recorded.rows.items():
                    entry = held.entries.get(row.finding)
                    if source := sources.get(entry.id if entry else row.finding):
                        recorded.rows[variant] = structs.replace(row, source=source)
                snapshots.setdefault(header, {})[case] = recorded
                snapshots.get(structs.replace(header, core=""), {}).pop(case, None)  # Its record of format 1.
        lines += [f"{line} on {target.id}" for line in _told(changes)]
        settled |= {name for found, name in changes if found == "fixed"}
    for name in set(fixed) - settled:
        raise UsageError(f"--fixed {name}: no known failure of that finding passes in this run")

    for header, cases in snapshots.items():
        if not cases:
            (snapshot.folder_of(path) / header.file_name).unlink(missing_ok=True)
        elif own.format < FORMAT or cases != own.snapshots.get(header):
            snapshot.write(path, header, cases)
    labelled = by_id(entry for file in files for entry in file.entries)
    recorded_ids = {row.finding for cases in snapshots.values() for one in cases.values() for row in one.rows.values()}
    new = {f.id: Entry(id=f.id, title=f.title, upstream=f.upstream) for f in run.findings if f.id in recorded_ids}
    write_text(path, _with_entries(own, [new[name] for name in sorted(new.keys() - labelled)]))
    return Accepted(path, lines)


def _recorded(
    header: snapshot.Header, case: str, ran: Sequence[Result], known: Baseline, fixed: Collection[str], changes: Changes
) -> Recorded | None:
    held = known.of(case)
    if any(result.fact.kind in ("harness-error", "skipped") for result in ran):
        changes["unrun", case] += 1
        return None
    rows = {}
    by_variant = {result.variant: result for result in ran}
    for variant in dict.fromkeys([*by_variant, *held.variants]):
        found, row = _row(variant, by_variant.get(variant), held, fixed)
        if row.fact.failing or row.fact.passing:
            rows[variant] = row
        if found in _TOLD and not (known.borrowed(held) and not known.fails(found, held)):
            finding = row.finding or held.against(variant, NOTHING)[1].finding
            changes[found, case if found == "lost" else finding] += 1
        elif row.fact.format1 and row.fact.failing and variant in by_variant and by_variant[variant].fact.passing:
            changes["same", row.finding] += 1
    return Recorded(header, rows)


def _row(variant: str, result: Result | None, held: Held, fixed: Collection[str]) -> tuple[Change, Row]:
    fact = result.fact if result and result.fact.kind != "unanswered" else NOTHING
    found, old = held.against(variant, fact)
    if fact.passing and old.fact.failing and old.finding in fixed:
        return "fixed", Row(fact)
    # The old row stays, so that rounding makes no diff and a race that did not show is not forgotten.
    outdated = (old.fact.format1 and fact.failing) or old.fact.undefined != fact.undefined
    if found == "same" and old.fact.failing and not outdated:
        return found, old
    if not (result and (fact.failing or fact.undefined)):
        return found, Row(fact)
    if old.fact.kind == "flaky" and not fact.undefined and (fact.outcomes or found == "same"):
        outcomes = distinct([*old.fact.outcomes, *(fact.outcomes or [fact])])
        fact = Fact("flaky", outcomes=outcomes, symptom="flaky", format1=fact.format1)
    if found == "same" and old.fact.failing:
        return found, structs.replace(old, fact=fact)
    return found, Row(fact, result.finding or "", result.layer, result.evidence)


def _told(changes: Changes) -> Iterator[str]:
    for kind, word in (_TOLD | _KEPT).items():
        for (found, name), count in sorted(changes.items()):
            if found == kind:
                yield f"{word} {name} ({count:,} result{'s' * (count > 1)})"
    if left := sum(found == "unrun" for found, _ in changes):
        yield f"left as they were: {left:,} case{'s' * (left > 1)} with a harness error or skipped work"


def _with_entries(own: Known, entries: list[Entry]) -> str:
    # An inline array, even `finding = []`, cannot be added to.
    inline = entries and any(line.partition("=")[0].strip() == "finding" for line in own.text.splitlines())
    text = format1.rewritten(own.text, own.entries) if own.format < FORMAT or inline else own.text
    return "\n".join([text.rstrip("\n") + "\n", *map(text_of, entries)])
