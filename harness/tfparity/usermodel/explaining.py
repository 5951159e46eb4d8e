"""Adds to the engine's results what is particular to a model: where it diverges, and that a refusal is no pass."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import structs

from tfparity.engine.comparison import Comparison, LiveTarget
from tfparity.judge.verdict import VARIES
from tfparity.results.records import ERROR, NotRun, Result
from tfparity.usermodel.divergence import NotLocated, Search
from tfparity.usermodel.plans import GIVEN, Plan, why_no_pass
from tfparity.usermodel.request import Request


def explained(
    results: Sequence[Result],
    plan: Plan,
    request: Request,
    comparison: Comparison,
    on: Sequence[LiveTarget],
    scratch: Path,
) -> list[Result]:
    """The results of one signature. Each target is searched once, at the smallest batch that differs."""
    located: set[str] = set()
    final = []
    for result in results:
        if why := _why_uncompared(result, plan):
            recorded = None if result.verdict == "match" else result.recorded
            result = structs.replace(result, verdict="unsupported", message=why, recorded=recorded)
        elif _other_values(result) and result.target not in located:
            located.add(result.target)
            live = next(live for live in on if live.target.id == result.target)
            cpu = comparison.on_cpu(live) if result.layer == "device" else None
            inputs, noise = plan.inputs[result.variant], plan.samples[result.variant].noise
            search = Search(request, live, (cpu or live.reference).lane, plan.signature, inputs, noise, scratch)
            result = _located(result, search)
        if request.against and result.layer in ("core", "core-version"):
            result = structs.replace(result, layer="unknown", evidence="the reference ran another copy of the model")
        final.append(result)
    return final


def unfinished(groups: Mapping[str, Sequence[Result]]) -> tuple[list[NotRun], list[str]]:
    """Each subject of which a target compared nothing, and a note on every other result that was not compared."""
    not_run, notes = [], []
    for subject, results in groups.items():
        for target in dict.fromkeys(result.target for result in results):
            own = [result for result in results if result.target == target]
            uncompared = [result for result in own if result.verdict == "unsupported"]
            if uncompared == own:
                not_run.append(NotRun(f"{subject} on {target}", own[0].message))
            else:
                notes += [f"{result.case} on {target}: {result.message}" for result in uncompared]
    return not_run, notes


def _why_uncompared(result: Result, plan: Plan) -> str:
    if result.fact.kind == "unanswered" and result.message.endswith(VARIES.detail):
        return "nothing was compared: Python's own outputs vary from run to run"
    if result.verdict != "match":
        return ""
    if result.fact.kind != "refused":
        return why_no_pass(plan, result.variant)
    refusal = plan.samples[result.variant].refusal
    cure = "" if result.variant == GIVEN else "; give real ones with --inputs"
    return "nothing was compared: both sides refuse these inputs" + (f" ({refusal})" if refusal else "") + cure


def _other_values(result: Result) -> bool:
    return result.verdict == "differs" and result.fails and ERROR not in (*result.observed, *result.expected)


def _located(result: Result, search: Search) -> Result:
    try:
        node = search.first()
    except NotLocated as why:
        return structs.replace(result, message=f"{result.message}; no first node can be named: {why}")
    where = f"the first node that diverges is {node.name.removesuffix(':0')} ({node.op})"
    used = f", which feeds {node.user}" if node.user else ""
    return structs.replace(result, op=node.op, message=f"{where}{used}; {result.message}")
