"""What changed between two runs: what an upgrade broke, fixed and changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from tfparity.bindings.record import numbers
from tfparity.errors import UsageError
from tfparity.judge.delta import WORSE, delta
from tfparity.reports.markup import one_line
from tfparity.reports.outline import plural
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import Fact, Run, TargetInfo, Verdict

BROKE, LOST, FIXED, GAINED, CHANGED = "Broke", "No longer supported", "Fixed", "Newly supported", "Changed"
ADDED, UNRUN, UNCHANGED = "Failing, with no earlier result", "Not run in the new run", "Unchanged"
_KINDS = {"broke": BROKE, "lost": LOST, "changed": CHANGED, "fixed": FIXED, "gained": GAINED}
REGRESSIONS = [kind for found, kind in _KINDS.items() if found in WORSE]
_LISTED = (*_KINDS.values(), ADDED, UNRUN)


class Brief(Struct, frozen=True, gc=False):
    """What is kept of a result while the other run is read."""

    case_id: str
    verdict: Verdict
    fact: Fact
    message: str
    about: str


class Change(Struct, frozen=True, gc=False):
    case: str
    old: Brief | None
    new: Brief | None


class Pairing(Struct, frozen=True):
    old: str
    new: str
    changes: dict[str, list[Change]]
    counts: Counter[str]


class Comparison(Struct, frozen=True):
    pairings: list[Pairing]
    notes: list[str]
    exit_status: int


def compare(old_folder: Path, new_folder: Path) -> Comparison:
    old, new = load_run(old_folder), load_run(new_folder)
    pairs = _pairs(old, new)
    if not pairs:
        held = (", ".join(target.id for target in run.targets) or "no target" for run in (old, new))
        raise UsageError("the runs have no binding and device in common: one has {}, the other {}".format(*held))
    before, after = _briefs(old_folder), _briefs(new_folder)
    pairings = {name: Pairing(was, name, defaultdict(list), Counter()) for name, was in pairs.items()}
    for name, pairing in pairings.items():
        for case in after[name] | before[pairing.old]:
            for kind, change in _changes(before[pairing.old].get(case, {}), after[name].get(case, {})):
                pairing.counts[kind] += 1
                if kind != UNCHANGED:
                    pairing.changes[kind].append(change)

    kinds = {kind for pairing in pairings.values() for kind in pairing.counts}
    if kinds <= {ADDED, UNRUN}:
        raise UsageError("the runs have no case in common, so there is nothing to compare")
    notes = [f"The {age} run is partial." for age, run in (("old", old), ("new", new)) if not run.complete]
    notes += [f"In the new run, {what}." for what in new.skipped]
    if min(old.format, new.format) == 1:
        notes.append("A run of format 1 tells a failure only by an error's class or a few values.")
    notes += [f"Only in the old run: {t.id}" for t in old.targets if t.id not in pairs.values()]
    notes += [f"Only in the new run: {t.id}" for t in new.targets if t.id not in pairs]
    notes += [f"The new run could not run {entry.target}: {entry.reason}" for entry in new.not_run]
    if old.reference and new.reference and old.reference.id != new.reference.id:
        notes.append(f"The reference changed too, from {old.reference.id} to {new.reference.id}.")
    unfinished = not new.complete or new.exit_status == 3 or bool(new.skipped)
    return Comparison(list(pairings.values()), notes, 1 if kinds & set(REGRESSIONS) else 3 if unfinished else 0)


def _pairs(old: Run, new: Run) -> dict[str, str]:
    """For each new target the same one of the old run, or else its newest of that binding and device."""

    def likeness(was: TargetInfo, target: TargetInfo) -> tuple[object, ...]:
        return was.id == target.id, all(was.id != other.id for other in new.targets), numbers(was.version)

    pairs = {}
    for target in new.targets:
        if kin := [was for was in old.targets if (was.binding, was.device) == (target.binding, target.device)]:
            pairs[target.id] = max((likeness(was, target), was.id) for was in kin)[1]
    return pairs


def _briefs(folder: Path) -> defaultdict[str, dict[str, dict[str, Brief]]]:
    """By target, case and result."""
    found: defaultdict[str, dict[str, dict[str, Brief]]] = defaultdict(dict)
    for result in read_results(folder):
        about = ", ".join(filter(None, (result.finding, result.upstream, result.layer and f"layer {result.layer}")))
        brief = Brief(result.case_id, result.verdict, result.fact, result.message, about)
        found[result.target].setdefault(result.case_id, {})[result.case] = brief
    return found


def _changes(old: dict[str, Brief], new: dict[str, Brief]) -> Iterator[tuple[str, Change]]:
    """Of one case, which either run may lack."""
    for name, found in delta(*({name: brief.fact for name, brief in side.items()} for side in (old, new))).items():
        was, now = old.get(name), new.get(name)
        if not old or (was and was.fact.kind in ("harness-error", "skipped", "unanswered")):
            kind = ADDED if now and now.fact.failing else None
        elif not new or found == "unrun":
            kind = UNRUN if was else None
        else:
            kind = _KINDS.get(found, UNCHANGED)
        if kind:
            yield kind, Change(name, was, now)


def describe(comparison: Comparison, limit: int | None) -> Iterator[str]:
    """`limit` is the number of cases to list of each kind."""
    for pairing in comparison.pairings:
        counted = ", ".join(f"{n:,} {kind.lower()}" for kind in (*_LISTED, UNCHANGED) if (n := pairing.counts[kind]))
        yield one_line(f"{pairing.old} -> {pairing.new}: {counted}")
        for kind in _LISTED:
            yield from _listing(kind, pairing.changes.get(kind, []), limit)
        yield ""
    yield from map(one_line, comparison.notes)
    regressions = sum(pairing.counts[kind] for pairing in comparison.pairings for kind in REGRESSIONS)
    yield f"{plural(regressions, 'regression')}." if regressions else "No regression in what both runs compared."


def _listing(kind: str, changes: list[Change], limit: int | None) -> Iterator[str]:
    """The variants of a case that changed alike take one entry."""
    groups = defaultdict(list)
    for change in changes:
        step = " -> ".join(side.verdict if side else "not run" for side in (change.old, change.new))
        telling = next((side for side in (change.new, change.old) if side and side.verdict != "match"), None)
        case_id = next(side.case_id for side in (change.new, change.old) if side)
        groups[case_id, step, telling.about if telling else ""].append(change)
    if groups:
        yield f"\n{kind}"
    # What fails matters most, and must not be the part that is cut.
    shown = sorted(groups, key=lambda key: (not key[2], key))[:limit]
    for key in shown:
        first, *alike = groups[key]
        more = f" (and {plural(len(alike), 'more variant')})" if alike else ""
        yield "  " + "   ".join(map(one_line, filter(None, (first.case + more, *key[1:]))))
        for when, side in (("was", first.old), ("now", first.new)):
            if side and side.verdict != "match" and side.message:
                yield f"      {when}: {one_line(side.message)}"
    if len(groups) > len(shown):
        yield f"  and {plural(len(groups) - len(shown), 'more case')}; --all lists them"
