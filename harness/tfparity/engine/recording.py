"""Turns a settled trial into a stored result, held against what is known."""

from collections.abc import Sequence

from msgspec import structs

from tfparity.cases.records import Case
from tfparity.engine.trials import Trial
from tfparity.judge.causes import Cause, cause_of
from tfparity.judge.showing import side_by_side, signature
from tfparity.judge.symptoms import same_symptom
from tfparity.judge.verdict import ERROR, Judgement
from tfparity.known.baseline import KnownCase
from tfparity.known.file import Entry
from tfparity.program import Array, Seen
from tfparity.results.records import Result
from tfparity.target import Target

_PROJECTS = {"tensorflow/java": "java", "SciSharp/": "dotnet", "tensorflow/tensorflow": "python"}


def known_entry(trial: Trial, known: KnownCase | None) -> Entry | None:
    """The entry that covers this failing trial, symptom and all."""
    entry, symptom = (known and known.results.get(trial.variant.name)) or (None, "")
    return entry if entry and (entry.flaky or same_symptom(symptom, trial.judgement.symptom)) else None


def result_of(case: Case, trial: Trial, target: Target, known: KnownCase | None, strict: bool) -> Result:
    variant, judgement = trial.variant, trial.judgement
    in_full = judgement.failing or variant.invariants or variant.remark
    observed, expected = (
        side_by_side(judgement.observed, judgement.expected, variant.tolerance)
        if in_full
        else (_short(judgement.observed), _short(judgement.expected))
    )
    result = Result(
        f"{case.id}/{variant.name}" if variant.name else case.id,
        case.suite,
        target.id,
        judgement.verdict,
        observed,
        expected,
        variant.name,
        case.op,
        "; ".join(filter(None, (judgement.message, variant.remark))),
    )
    listed = known.results.get(variant.name) if known else None
    if judgement.failing:
        return _failing(result, case, trial, target, listed[0] if listed else None, known_entry(trial, known), strict)
    if judgement.verdict == "harness-error":
        return structs.replace(result, fails=True, log=judgement.outcome.log)
    if listed and not listed[0].flaky:
        message = f"known as `{listed[1]}`, but now {'it passes' if result.verdict == 'match' else 'unsupported'}"
        gone = structs.replace(result, message=message, standing="gone", fails=listed[0].layer != "core-version")
        return _filed(gone, listed[0])
    return result


def with_losses(case: Case, results: Sequence[Result], target: Target, known: KnownCase | None) -> Sequence[Result]:
    """Marks a case's unsupported results when the known findings say that more of it was compared before."""
    if known is None or known.counts is None:
        return results
    unsupported = sum(result.verdict == "unsupported" for result in results)
    (compared_before, unsupported_before), compared = known.counts, len(results) - unsupported
    if compared >= compared_before or unsupported <= unsupported_before:
        return results
    cause = Cause(f"lost-{case.id}", f"{case.id} is no longer compared")
    evidence = f"{compared} variants are compared now, and {compared_before} were on {known.version}"
    loss = {"finding": cause.finding(target.binding), "title": cause.title, "evidence": evidence, "layer": "unknown"}
    return [
        structs.replace(result, standing="lost", fails=True, **loss)
        if result.verdict == "unsupported" and not result.finding
        else result
        for result in results
    ]


def has_values(judgement: Judgement) -> bool:
    """Whether both sides returned a value."""
    sides = judgement.observed, judgement.expected
    return all(ERROR not in side and any(type(seen) is Array for seen in side.values()) for side in sides)


def _short(seen: dict[str, Seen]) -> str:
    if ERROR in seen:
        return "error"
    return next((signature(value) for value in seen.values() if type(value) is Array), "ok" if seen else "")


def _failing(
    result: Result, case: Case, trial: Trial, target: Target, listed: Entry | None, covering: Entry | None, strict: bool
) -> Result:
    cause = cause_of(case, trial.variant, trial.judgement, target.binding)
    project = next((binding for prefix, binding in _PROJECTS.items() if case.upstream.startswith(prefix)), None)
    result = structs.replace(
        result,
        symptom=trial.judgement.symptom,
        finding=cause.finding(target.binding),
        title=cause.title,
        upstream=case.upstream if project in (target.binding, None) else "",
        layer=trial.layer or "unknown",
        evidence=trial.evidence,
        standing="known" if covering else "changed" if listed else "new",
        fails=not covering and (strict or trial.layer != "core-version"),
        log=trial.judgement.outcome.log,
    )
    if covering:
        return _filed(result, covering)
    return structs.replace(result, finding=listed.id, title=listed.title or result.title) if listed else result


def _filed(result: Result, entry: Entry) -> Result:
    return structs.replace(
        result,
        finding=entry.id,
        title=entry.title or result.title or entry.id,
        upstream=entry.upstream or result.upstream,
        layer=entry.layer,
        evidence="; ".join(filter(None, (entry.evidence, entry.note))),
    )
