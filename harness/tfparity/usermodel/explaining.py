"""Adds to the engine's results what is particular to a model: where it diverges, and that a refusal is no pass."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from tfparity.engine.bench import Bench
from tfparity.judge.verdict import ERROR
from tfparity.results.records import Result
from tfparity.usermodel.divergence import NotLocated, Search
from tfparity.usermodel.plans import GIVEN, Plan
from tfparity.usermodel.request import Request


def explained(results: Sequence[Result], plan: Plan, request: Request, bench: Bench, scratch: Path) -> list[Result]:
    """The results of one signature. Each target is searched once, at the smallest batch that differs."""
    located: set[str] = set()
    final = []
    for result in results:
        if result.verdict == "match" and result.observed == ERROR:
            why = f" ({plan.refusal})" if plan.refusal else ""
            cure = "" if result.variant == GIVEN else "; give real ones with --inputs"
            message = f"nothing was compared: both sides refuse these inputs{why}{cure}"
            result = structs.replace(result, verdict="unsupported", message=message)
        elif result.verdict == "unsupported" and result.message.endswith("differs from itself"):
            result = structs.replace(result, message="nothing was compared: Python's own outputs vary from run to run")
        elif _other_values(result) and result.target not in located:
            located.add(result.target)
            result = _located(result, plan, request, bench, scratch)
        if request.against and result.layer in ("core", "core-version"):
            result = structs.replace(result, layer="unknown", evidence="the reference ran another copy of the model")
        final.append(result)
    return final


def _other_values(result: Result) -> bool:
    return result.verdict == "differs" and result.fails and ERROR not in (*result.observed, *result.expected)


def _located(result: Result, plan: Plan, request: Request, bench: Bench, scratch: Path) -> Result:
    seat = next(seat for seat in bench.seats if seat.target.id == result.target)
    twin = bench.twin(seat) if result.layer == "device" else None
    other = twin.lane if twin else seat.reference.lane
    try:
        node = Search(request, seat, other, plan.signature, plan.inputs[result.variant], scratch).first()
    except NotLocated as why:
        return structs.replace(result, message=f"{result.message}; no first node can be named: {why}")
    where = f"the first node that diverges is {node.name.removesuffix(':0')} ({node.op})"
    used = f", which feeds {node.user}" if node.user else ""
    return structs.replace(result, op=node.op, message=f"{where}{used}; {result.message}")
