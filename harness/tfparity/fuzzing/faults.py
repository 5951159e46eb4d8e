"""Tells one fault from another, and recognises those that are known."""

import re
from collections.abc import Mapping

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.cases import Case, Variant
from tfparity.fuzzing.chain import Chain
from tfparity.fuzzing.operations import OPERATIONS
from tfparity.judge.causes import Cause, cause_of
from tfparity.judge.verdict import ERROR, Judgement
from tfparity.known.baseline import KnownCase
from tfparity.known.file import Entry

_ERROR_TYPE = re.compile(rf"\b{ERROR} = (\w+)")


class Fault(Struct, frozen=True):
    chain: Chain
    judgement: Judgement
    cause: Cause
    known: Entry | None


def signature(judgement: Judgement) -> str:
    """What a chain must keep showing while it is shrunk. For an error it also tells the fault."""
    failure = judgement.outcome.failure
    if failure is None:
        return judgement.verdict
    return f"{failure.type} {failure.origin or re.split(r'[^A-Za-z ]', failure.message)[0]}"


def fault_of(
    chain: Chain, variant: Variant, judgement: Judgement, binding: str, known: Mapping[str, KnownCase]
) -> Fault:
    """`chain` is shrunk, so the fault needs all that is in it."""
    traits = sorted(chain.traits, key=lambda trait: (trait not in ("eager", "graph"), trait.lower()))
    failure = judgement.outcome.failure
    what = {"crash": "crashes", "timeout": "hangs"}.get(judgement.verdict, "gives a wrong result")
    title = f"A chain of steps {f'fails with {failure.type}' if failure else what} ({', '.join(traits)})"
    name = "-".join(trait for trait in traits if trait in chain.kinds)
    cause = cause_of(Case(name, lambda _: (), title, "fuzz"), variant, judgement, binding)
    entries = {entry.id: entry for case in known.values() for entry, _ in case.results.values()}
    declared = (finding for finding, needs in BINDINGS[binding].fuzzed if needs <= chain.traits)
    named = map(entries.get, (cause.finding(binding), *declared))
    entry = next(filter(None, named), None) or _of_an_op(chain, judgement, known)
    if entry:
        cause = Cause(entry.id.removeprefix(f"{binding}-"), entry.title or cause.title)
    return Fault(chain, judgement, cause, entry)


def _of_an_op(chain: Chain, judgement: Judgement, known: Mapping[str, KnownCase]) -> Entry | None:
    """The finding in which one of the chain's ops, or its gradient, fails in the same way and mode."""
    eager = "eager" in chain.traits and "function" not in chain.traits
    for suite in ("gradients", "ops") if "gradient" in chain.traits else ("ops",):
        for op in sorted(chain.traits & OPERATIONS.keys()):
            case = known.get(f"{suite}/{op}")
            for name, (entry, symptom) in case.results.items() if case else ():
                alike = _manner(symptom) == _manner(judgement.symptom)
                if alike and name.rpartition("/")[2].startswith("eager") == eager and not name.startswith("invalid"):
                    return entry
    return None


def _manner(symptom: str) -> str:
    if error := _ERROR_TYPE.search(symptom):
        return error[1]
    return "value" if ":" in symptom else symptom
