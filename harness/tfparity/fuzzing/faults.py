"""Tells one fault from another, and recognises those that are known."""

import re

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.cases import Case, Variant
from tfparity.fuzzing.chain import Chain
from tfparity.fuzzing.operations import OPERATIONS
from tfparity.judge.causes import Cause, cause_of
from tfparity.judge.verdict import Judgement
from tfparity.known.baseline import Baseline
from tfparity.known.findings import Entry
from tfparity.known.snapshot import Row
from tfparity.results.records import ERROR

_ERROR_TYPE = re.compile(rf"\b{ERROR} = (\w+)")


class Fault(Struct, frozen=True):
    chain: Chain
    judgement: Judgement
    cause: Cause
    known: Row | None
    """A result of the known finding that it resembles."""


def signature(judgement: Judgement) -> str:
    """What a chain must keep showing while it is shrunk. For an error it also tells the fault."""
    failure = judgement.outcome.failure
    if failure is None:
        return judgement.verdict
    return f"{failure.type} {failure.origin or re.split(r'[^A-Za-z ]', failure.message)[0]}"


def fault_of(chain: Chain, variant: Variant, judgement: Judgement, known: Baseline) -> Fault:
    """`chain` is shrunk, so the fault needs all that is in it."""
    binding = known.target.binding
    traits = sorted(chain.traits, key=lambda trait: (trait not in ("eager", "graph"), trait.lower()))
    failure = judgement.outcome.failure
    what = {"crash": "crashes", "timeout": "hangs"}.get(judgement.verdict, "gives a wrong result")
    title = f"A chain of steps {f'fails with {failure.type}' if failure else what} ({', '.join(traits)})"
    name = "-".join(trait for trait in traits if trait in chain.kinds)
    cause = cause_of(Case(name, lambda _: (), title, "fuzz"), variant, judgement, binding)
    rows = {row.finding: row for held in known.cases.values() for _, row in held.failing()}
    declared = (finding for finding, needs in BINDINGS[binding].fuzzed if needs <= chain.traits)
    named = map(rows.get, (cause.finding(binding), *declared))
    row = next(filter(None, named), None) or _of_an_op(chain, judgement, known)
    if row:
        entry = known.entries.get(row.finding) or Entry(id=row.finding)
        cause = Cause(entry.id.removeprefix(f"{binding}-"), entry.title or cause.title)
    return Fault(chain, judgement, cause, row)


def _of_an_op(chain: Chain, judgement: Judgement, known: Baseline) -> Row | None:
    """The finding in which one of the chain's ops, or its gradient, fails in the same way and mode."""
    eager = "eager" in chain.traits and "function" not in chain.traits
    for suite in ("gradients", "ops") if "gradient" in chain.traits else ("ops",):
        for op in sorted(chain.traits & OPERATIONS.keys()):
            for name, row in known.of(f"{suite}/{op}").failing():
                alike = _manner(row.fact.symptom) == _manner(judgement.symptom)
                if alike and name.rpartition("/")[2].startswith("eager") == eager and not name.startswith("invalid"):
                    return row
    return None


def _manner(symptom: str) -> str:
    if error := _ERROR_TYPE.search(symptom):
        return error[1]
    return "value" if ":" in symptom else symptom
