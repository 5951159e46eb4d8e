"""One variant on one target: what it did, and what was made of that."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct, structs

from tfparity.cases.records import Variant
from tfparity.judge.verdict import Judgement
from tfparity.program import Outcome, Program
from tfparity.results.records import Layer


class Trial(Struct, frozen=True, gc=False):
    variant: Variant
    expected: Outcome
    judgement: Judgement
    outcomes: Sequence[Outcome] = ()
    """One for each of the variant's repeats."""
    layer: Layer | None = None
    evidence: str = ""
    passes_fresh: bool = False
    """It failed only in the worker that had run other cases before."""
    joins: str = ""
    """The same install on the CPU, where this fails."""


def killed(outcome: Outcome) -> bool:
    """From outside, such as for want of memory. Once, that says nothing of the binding."""
    return (outcome.status, outcome.detail) == ("crash", "SIGKILL")


def repeated(variants: Sequence[Variant]) -> list[Program]:
    return [variant.program for variant in variants for _ in range(variant.repeats)]


def by_variant(
    variants: Sequence[Variant], outcomes: Sequence[Outcome], reference: Callable[[Program], Outcome]
) -> Iterator[list[Outcome]]:
    """Groups the outcomes of `repeated(variants)`, each completed by its handover."""
    remaining = iter(outcomes)
    for variant in variants:
        yield [handed_over(variant, next(remaining), reference) for _ in range(variant.repeats)]


def handed_over(variant: Variant, outcome: Outcome, reference: Callable[[Program], Outcome]) -> Outcome:
    if variant.handover is None or outcome.status != "ran" or outcome.failure:
        return outcome
    second = reference(variant.handover(outcome.seen))
    return structs.replace(second, seen=outcome.seen | second.seen, log=outcome.log + second.log)
