"""The two ways to be wrong: breaking one of the case's invariants, and differing from what another target observed."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from tfparity.cases.arrays import to_array, to_numpy
from tfparity.cases.dataflow import declared
from tfparity.cases.records import Equal, Variant
from tfparity.judge.compare import agree
from tfparity.judge.refusals import same_refusal
from tfparity.judge.showing import IN_A_SENTENCE, first_difference, signature, words
from tfparity.judge.symptoms import symptom_of
from tfparity.judge.tolerances import tolerance_of
from tfparity.program import Array, Failure, Opaque, Outcome, Seen
from tfparity.results.records import ERROR

Observations = dict[str, Seen]


class Fault(Struct, frozen=True):
    label: str
    message: str
    symptom: str
    wanted: Observations = {}


def observations(variant: Variant, outcome: Outcome) -> Observations:
    """With what the case derives from them, and the error that ended the program."""
    if not (variant.derived or outcome.failure):
        return outcome.seen
    seen = dict(outcome.seen)
    for derived in variant.derived:
        if outcome.failure and not all(source in seen for source in derived.sources):
            continue
        value = derived.compute(*(_plain(seen.get(source)) for source in derived.sources))
        seen[derived.label] = to_array(value) if hasattr(value, "dtype") or isinstance(value, list) else value
    if outcome.failure:
        seen[ERROR] = outcome.failure
    return seen


def compared(variant: Variant, seen: Observations) -> list[str]:
    return [label for label in seen if label not in variant.uncompared and label != ERROR]


def drawn(variant: Variant, label: str, seen: Seen) -> bool:
    """Whether these are unseeded random values, of which only the dtype and shape can be compared."""
    return bool(variant.drawn) and isinstance(seen, Array) and declared(label, variant.drawn) is not None


def violations(variant: Variant, seen: Observations) -> Iterator[Fault]:
    if variant.invariants and isinstance(error := seen.get(ERROR), Failure):
        yield Fault(ERROR, f"it fails with {words(error)}", symptom_of(error))
        return
    for invariant in variant.invariants:
        label, actual = invariant.label, seen.get(invariant.label)
        if isinstance(invariant, Equal):
            wanted = seen.get(invariant.other) if invariant.other else invariant.value
            if label not in seen or not _agree(variant, label, actual, wanted):
                ours, theirs = _contrast(variant, label, actual, wanted)
                should = f"equal {invariant.other}, which is {theirs}" if invariant.other else f"be {theirs}"
                yield Fault(label, f"{label} is {ours}, but should {should}", symptom_of(actual), {label: wanted})
        elif not invariant.test(_plain(actual)):
            symptom = symptom_of(actual) if isinstance(actual, str | Failure | Opaque) else "out of bounds"
            yield Fault(label, f"{label} is {words(actual)}, but should be {invariant.wanted}", symptom)


def differences(variant: Variant, observed: Observations, wanted: Observations, by: str) -> Iterator[Fault]:
    labels, error, refusal = compared(variant, observed | wanted), observed.get(ERROR), wanted.get(ERROR)
    if bool(error) != bool(refusal):
        returned = wanted if error else observed
        label = next((name for name in labels if name in returned and not name.endswith(".count")), None)
        gives = f"gives {words(returned[label], typed=True)}" if label else "succeeds"
        if error:
            yield Fault(ERROR, f"it fails with {words(error)}; {by} {gives}", symptom_of(error))
        else:
            yield Fault(label or ERROR, f"it {gives}; {by} fails with {words(refusal)}", "no error")
        return
    for label in [*labels, *([ERROR] if error else [])]:
        actual, expected = observed.get(label), wanted.get(label)
        if disagree(variant, label, observed, wanted):
            ours, theirs = _contrast(variant, label, actual, expected)
            elsewhere = " at another step" * (
                type(actual) is type(expected) is Failure and agree(actual, expected, None)
            )
            yield Fault(label, f"{label} is {ours}; {by} gives {theirs}{elsewhere}", symptom_of(actual))


def disagree(variant: Variant, label: str, observed: Observations, wanted: Observations) -> bool:
    if label not in observed or label not in wanted:
        return True
    actual, expected = observed[label], wanted[label]
    if isinstance(actual, Array) and isinstance(expected, Array) and drawn(variant, label, expected):
        return signature(actual) != signature(expected)
    if isinstance(actual, Failure) and isinstance(expected, Failure):
        return not (agree(actual, expected, None) and same_refusal(variant.program, actual, expected))
    return not _agree(variant, label, actual, expected)


def _agree(variant: Variant, label: str, actual: Seen, expected: Seen) -> bool:
    if isinstance(actual, Array) and actual == expected:
        return True
    return agree(actual, expected, tolerance_of(variant, label, expected))


def _plain(seen: Seen) -> Any:
    return to_numpy(seen) if isinstance(seen, Array) else seen


def _contrast(variant: Variant, label: str, actual: Seen, wanted: Seen) -> tuple[str, str]:
    """Both in words, from where they differ, and with dtype and shape where those are the difference."""
    index = first_difference(actual, wanted, tolerance_of(variant, label, wanted))
    start = index if index and index >= IN_A_SENTENCE else 0
    ours, theirs = words(actual, index is None, start), words(wanted, index is None, start)
    bits = " (in other bits)" * (ours == theirs and isinstance(actual, Array))
    return ours + (f" from element {start}" if start else "") + bits, theirs
