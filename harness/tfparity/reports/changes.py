"""What changed between two runs: what an upgrade broke, fixed and changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from tfparity.bindings.record import numbers
from tfparity.errors import UsageError
from tfparity.reports.markup import one_line
from tfparity.reports.outline import plural
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import FAILING, Result, Run, TargetInfo, Verdict

BROKE, LOST, FIXED, GAINED, CHANGED = "Broke", "No longer supported", "Fixed", "Newly supported", "Changed"
ADDED, UNRUN, UNCHANGED = "Failing, with no earlier result", "Not run in the new run", "Unchanged"
REGRESSIONS = (BROKE, LOST)
_LISTED = (BROKE, LOST, FIXED, GAINED, CHANGED, ADDED, UNRUN)
_FATAL = ("crash", "timeout")

SameSymptom = Callable[[str, str], bool]


class Brief(Struct, frozen=True, gc=False):
    """What is kept of a result while the other run is read."""

    case_id: str
    verdict: Verdict
    symptom: str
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


def compare(old_folder: Path, new_folder: Path, same_symptom: SameSymptom) -> Comparison:
    old, new = load_run(old_folder), load_run(new_folder)
    pairs = _pairs(old, new)
    if not pairs:
        held = (", ".join(target.id for target in run.targets) or "no target" for run in (old, new))
        raise UsageError("the runs have no binding and device in common: one has {}, the other {}".format(*held))
    earlier: dict[str, dict[str, Brief]] = {name: {} for name in pairs.values()}
    for result in read_results(old_folder):
        if result.target in earlier:
            earlier[result.target][result.case] = _brief(result)

    pairings = {name: Pairing(was, name, defaultdict(list), Counter()) for name, was in pairs.items()}
    waiting = {name: dict(earlier[was]) for name, was in pairs.items()}

    def note(target: str, change: Change) -> None:
        if kind := _kind(change, same_symptom):
            pairings[target].counts[kind] += 1
            if kind != UNCHANGED:
                pairings[target].changes[kind].append(change)

    for result in read_results(new_folder):
        if result.target in pairs:
            note(result.target, Change(result.case, waiting[result.target].pop(result.case, None), _brief(result)))
    for target, unrun in waiting.items():
        for case, brief in unrun.items():
            note(target, Change(case, brief, None))

    kinds = {kind for pairing in pairings.values() for kind in pairing.counts}
    if kinds <= {ADDED, UNRUN}:
        raise UsageError("the runs have no case in common, so there is nothing to compare")
    notes = [f"The {age} run is partial." for age, run in (("old", old), ("new", new)) if not run.complete]
    notes += [f"Only in the old run: {t.id}" for t in old.targets if t.id not in pairs.values()]
    notes += [f"Only in the new run: {t.id}" for t in new.targets if t.id not in pairs]
    notes += [f"The new run could not run {entry.target}: {entry.reason}" for entry in new.not_run]
    if old.reference and new.reference and old.reference.id != new.reference.id:
        notes.append(f"The reference changed too, from {old.reference.id} to {new.reference.id}.")
    unfinished = not new.complete or new.exit_status == 3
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


def _brief(result: Result) -> Brief:
    about = ", ".join(filter(None, (result.finding, result.upstream, result.layer and f"layer {result.layer}")))
    return Brief(result.case_id, result.verdict, result.symptom, result.message, about)


def _kind(change: Change, same_symptom: SameSymptom) -> str | None:
    old, new = change.old, change.new
    if new is None or new.verdict == "harness-error":
        return UNRUN if old else None
    if old is None or old.verdict == "harness-error":
        return ADDED if new.verdict in FAILING else None
    if old.verdict == new.verdict:
        return UNCHANGED if new.verdict == "flaky" or same_symptom(old.symptom, new.symptom) else CHANGED
    if new.verdict == "unsupported":
        return LOST
    if old.verdict == "unsupported":
        return GAINED if new.verdict == "match" else CHANGED
    if new.verdict == "match":
        return CHANGED if old.verdict == "flaky" else FIXED  # A race can pass by luck.
    return BROKE if old.verdict == "match" or (new.verdict in _FATAL and old.verdict not in _FATAL) else CHANGED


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
