"""Turns a trial into a stored result. The change against the snapshot decides if it fails; the rest only labels it."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from tfparity.bindings import BINDINGS
from tfparity.cases.records import Case, Variant
from tfparity.engine.trials import Trial
from tfparity.judge.causes import Cause, cause_of
from tfparity.judge.delta import NOTHING, Change
from tfparity.judge.impact import impact_of, is_ordinary
from tfparity.judge.showing import side_by_side, signature
from tfparity.judge.verdict import Judgement
from tfparity.known.baseline import Baseline, Held
from tfparity.known.findings import Entry
from tfparity.known.snapshot import Row
from tfparity.program import Array, Seen
from tfparity.results.records import ERROR, Fact, Result, TargetInfo


def fact_on(target: TargetInfo, variant: Variant, fact: Fact) -> Fact:
    release = f"{target.binding}@{target.version}."
    if any(release.startswith((f"{name}@", f"{name}.")) for name in variant.undefined) and (
        fact.failing or fact.passing
    ):
        return Fact(fact.kind, undefined=True, symptom=fact.symptom)
    return fact


def change_of(case: Case, trial: Trial, known: Baseline) -> tuple[Change, Row]:
    return known.of(case.id).against(trial.variant.name, fact_on(known.target, trial.variant, trial.judgement.fact))


def result_of(case: Case, trial: Trial, known: Baseline, share: float = 1.0) -> Result:
    """`share` is how many of the case's compared variants fail."""
    variant, judgement = trial.variant, trial.judgement
    fact = fact_on(known.target, variant, judgement.fact)
    in_full = judgement.failing or variant.invariants or variant.remark or variant.deliberate
    observed, expected = (
        side_by_side(variant, judgement.observed, judgement.expected)
        if in_full
        else (_short(judgement.observed), _short(judgement.expected))
    )
    result = Result(
        _id(case, variant.name),
        case.suite,
        known.target.id,
        judgement.verdict,
        observed,
        expected,
        variant.name,
        case.op,
        "; ".join(filter(None, (judgement.message, variant.remark))),
        recorded=fact if fact.failing or fact.undefined or fact.kind != judgement.verdict else None,
        deliberate=variant.deliberate if fact.passing or fact.failing else "",
    )
    if judgement.verdict == "harness-error":
        return structs.replace(result, fails=True, log=judgement.outcome.log)
    held = known.of(case.id)
    found, row = held.against(variant.name, fact)
    fails = known.fails(found, held)
    if judgement.failing:
        result = _failing(result, case, trial, known)
        result = structs.replace(
            result, impact=impact_of(variant, judgement), ordinary=is_ordinary(variant, judgement, share)
        )
    if found == "fixed" and not (known.borrowed(held) and fact.passing):
        message = f"it was `{row.fact.symptom}`, and now " + (f"only {result.message}" if fact.failing else "it passes")
        return _filed(structs.replace(result, message=message, standing="gone", fails=fails), row, known)
    if found == "lost" and fails:
        return _lost(result, case, known, held)
    if not judgement.failing:
        return result
    if found == "same":
        return _filed(structs.replace(result, standing="known"), row, known)
    result = structs.replace(result, standing="changed" if found == "changed" else "new", fails=fails)
    return _labelled(result, row.finding or result.finding or "", known)


def missing(case: Case, results: Sequence[Result], known: Baseline) -> Iterator[Result]:
    """A result for each variant that was compared before, and that the case no longer has."""
    held, present = known.of(case.id), {result.variant for result in results}
    if not known.fails("lost", held):
        return
    gone = {name: "the case no longer has this variant" for name in held.variants if name not in present}
    gone = {name: why for name, why in gone.items() if held.against(name, NOTHING)[0] == "lost"}
    compared = sum(result.fact.kind != "unsupported" for result in results)
    if compared < (before := min((record.count for record in held.records), default=0)):
        gone["(missing)"] = f"{compared:,} variants are compared now, and {before:,} were before"
    for name, why in gone.items():
        result = Result(_id(case, name), case.suite, known.target.id, "unsupported", "", "", name, case.op, why)
        yield _lost(result, case, known, held)


def joined(result: Result, on_cpu: Result) -> Result:
    filing = {name: getattr(on_cpu, name) for name in ("finding", "title", "upstream", "layer", "standing", "impact")}
    return structs.replace(result, verdict="differs", joins=on_cpu.target, **filing)


def has_values(judgement: Judgement) -> bool:
    """Whether both sides returned a value."""
    sides = judgement.observed, judgement.expected
    return all(ERROR not in side and any(type(seen) is Array for seen in side.values()) for side in sides)


def _id(case: Case, variant: str) -> str:
    return f"{case.id}/{variant}" if variant else case.id


def _short(seen: dict[str, Seen]) -> str:
    if ERROR in seen:
        return "error"
    return next((signature(value) for value in seen.values() if type(value) is Array), "ok" if seen else "")


def _failing(result: Result, case: Case, trial: Trial, known: Baseline) -> Result:
    binding = known.target.binding
    cause = cause_of(case, trial.variant, trial.judgement, binding)
    project = next((one.name for one in BINDINGS.values() if case.upstream.startswith(one.repository)), None)
    return structs.replace(
        result,
        symptom=trial.judgement.symptom,
        finding=cause.finding(binding),
        title=cause.title,
        upstream=case.upstream if project in (binding, None) else "",
        layer=trial.layer or "unknown",
        evidence=trial.evidence,
        log=trial.judgement.outcome.log,
    )


def _lost(result: Result, case: Case, known: Baseline, held: Held) -> Result:
    cause = Cause(f"lost-{case.id}", f"{case.id} is no longer compared")
    return structs.replace(
        result,
        message=result.message or "both sides refuse it now, where values were compared",
        finding=cause.finding(known.target.binding),
        title=cause.title,
        layer="unknown",
        evidence=f"it was compared on {held.records[0].header.version}",
        standing="lost",
        fails=True,
    )


def _filed(result: Result, row: Row, known: Baseline) -> Result:
    """Under the finding that the snapshot names, with what was worked out then and what people have added."""
    result = _labelled(result, row.finding or result.finding or "", known)
    entry = known.entries.get(result.finding or "") or Entry(id="")
    return structs.replace(
        result,
        layer=entry.layer or row.layer or result.layer,
        evidence=row.evidence,
        source=row.source,
        note=entry.note,
        impact=entry.impact or result.impact,
        ordinary=result.ordinary if entry.ordinary is None else entry.ordinary,
    )


def _labelled(result: Result, name: str, known: Baseline) -> Result:
    if not (entry := known.entries.get(name)):
        return structs.replace(result, finding=name, title=result.title or name)
    title, upstream = entry.title or result.title or name, entry.upstream or result.upstream
    return structs.replace(result, finding=entry.id, title=title, upstream=upstream)
