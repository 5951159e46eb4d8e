"""The two oracles: a variant's invariants, and the diff against what another target observed."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, structs

from tfparity.cases.arrays import to_array, to_numpy
from tfparity.cases.records import Equal, Variant
from tfparity.judge.compare import agree
from tfparity.judge.showing import IN_A_SENTENCE, first_difference, words
from tfparity.judge.symptoms import same_symptom, symptom_of
from tfparity.program import Array, Failure, Opaque, Outcome, Seen
from tfparity.results.records import FAILING, Verdict

ERROR = "error"
"""The label under which an error that ended the program is shown."""
_IN_A_SYMPTOM = 3


class Judgement(Struct, frozen=True, gc=False):
    verdict: Verdict
    outcome: Outcome
    observed: dict[str, Seen] = {}
    expected: dict[str, Seen] = {}
    message: str = ""
    symptom: str = ""
    labels: tuple[str, ...] = ()
    """Those that are wrong."""

    @property
    def failing(self) -> bool:
        return self.verdict in FAILING

    def repeats(self, other: "Judgement") -> bool:
        return self.verdict == other.verdict and same_symptom(self.symptom, other.symptom)


class _Fault(Struct, frozen=True):
    label: str
    message: str
    symptom: str
    wanted: dict[str, Seen] = {}


def judge(variant: Variant, outcome: Outcome, expected: Outcome | None, by: str = "python") -> Judgement:
    """Holds `outcome` to the invariants and against `expected`, which `by` observed."""
    if outcome.status != "ran":
        return _judge_unfinished(variant, outcome, expected, by)
    if expected and expected.status == "harness-error":
        return Judgement("harness-error", outcome, message=f"on {by}: {expected.detail}")
    try:
        observed = _observations(variant, outcome)
        wanted = _observations(variant, expected) if expected and expected.status == "ran" else None
        if wanted and isinstance(refusal := wanted.get(ERROR), Failure) and refusal.kind == "no-kernel":
            return Judgement("unsupported", outcome, observed, wanted, f"{by} has no kernel for this")
        if faults := list(_violations(variant, observed)):
            return _failed("violates", outcome, observed, wanted or {}, faults, by)
        # A side that is wrong itself is no yardstick.
        if wanted is None or next(_violations(variant, wanted), None):
            if variant.invariants or expected is None:
                return Judgement("match", outcome, observed)
            reason = f"nothing to compare with: {by}: {expected.status}: {expected.detail}"
            return Judgement("unsupported", outcome, observed, message=reason)
    except Exception as error:
        return Judgement("harness-error", outcome, message=f"the case's own check raised {error!r}")
    if observed != wanted and (faults := list(_differences(variant, observed, wanted, by))):
        return _failed("differs", outcome, observed, wanted, faults, "")
    return Judgement("match", outcome, observed, wanted)


def judge_repeats(variant: Variant, outcomes: Sequence[Outcome], expected: Outcome, by: str) -> Judgement:
    if len(outcomes) == 1:
        return judge(variant, outcomes[0], expected, by)
    return consensus([judge(variant, outcome, expected, by) for outcome in outcomes])


def consensus(judgements: Sequence[Judgement]) -> Judgement:
    """What several runs of one variant agree on, or `flaky`."""
    worst = min(judgements, key=lambda j: (j.verdict != "harness-error", j.verdict != "flaky", not j.failing))
    if not worst.failing or worst.verdict == "flaky" or all(worst.repeats(other) for other in judgements):
        return worst
    return structs.replace(worst, verdict="flaky", symptom="flaky", message=f"runs disagree; in one, {worst.message}")


def _judge_unfinished(variant: Variant, outcome: Outcome, expected: Outcome | None, by: str) -> Judgement:
    assert outcome.status != "ran"
    if outcome.status in ("unsupported", "harness-error"):
        return Judgement(outcome.status, outcome, message=outcome.detail)
    message = f"the process died with {outcome.detail}" if outcome.status == "crash" else f"it hung: {outcome.detail}"
    if expected and expected.status == outcome.status:
        message += f", as {by} does"
    wanted = judge(variant, expected, None).observed if expected and expected.status == "ran" else {}
    return Judgement(outcome.status, outcome, {outcome.status: outcome.detail}, wanted, message, outcome.status)


def _observations(variant: Variant, outcome: Outcome) -> dict[str, Seen]:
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


def _plain(seen: Seen) -> Any:
    return to_numpy(seen) if isinstance(seen, Array) else seen


def _violations(variant: Variant, seen: dict[str, Seen]) -> Iterator[_Fault]:
    if variant.invariants and isinstance(error := seen.get(ERROR), Failure):
        yield _Fault(ERROR, f"it fails with {words(error)}", symptom_of(error))
        return
    for invariant in variant.invariants:
        label, actual = invariant.label, seen.get(invariant.label)
        if isinstance(invariant, Equal):
            wanted = seen.get(invariant.other) if invariant.other else invariant.value
            if label not in seen or not agree(actual, wanted, variant.tolerance):
                ours, theirs = _contrast(actual, wanted, variant)
                should = f"equal {invariant.other}, which is {theirs}" if invariant.other else f"be {theirs}"
                yield _Fault(label, f"{label} is {ours}, but should {should}", symptom_of(actual), {label: wanted})
        elif not invariant.test(_plain(actual)):
            # What a free-form test refuses is often random, such as a sample or a memory size.
            symptom = symptom_of(actual) if isinstance(actual, str | Failure | Opaque) else "out of bounds"
            yield _Fault(label, f"{label} is {words(actual)}, but should be {invariant.wanted}", symptom)


def _differences(variant: Variant, observed: dict[str, Seen], wanted: dict[str, Seen], by: str) -> Iterator[_Fault]:
    compared = [label for label in observed | wanted if label not in variant.uncompared and label != ERROR]
    failed, should_fail = (isinstance(side.get(ERROR), Failure) for side in (observed, wanted))
    if failed != should_fail:
        returned = wanted if failed else observed
        label = next((name for name in compared if name in returned and not name.endswith(".count")), None)
        gives = f"gives {words(returned[label], typed=True)}" if label else "succeeds"
        if failed:
            yield _Fault(ERROR, f"it fails with {words(observed[ERROR])}; {by} {gives}", symptom_of(observed[ERROR]))
        else:
            yield _Fault(label or ERROR, f"it {gives}; {by} fails with {words(wanted[ERROR])}", "no error")
        return
    for label in [*compared, *([ERROR] if ERROR in observed or ERROR in wanted else [])]:
        actual = observed.get(label)
        if (label in observed) != (label in wanted) or not agree(actual, wanted[label], variant.tolerance):
            ours, theirs = _contrast(actual, wanted.get(label), variant)
            yield _Fault(label, f"{label} is {ours}; {by} gives {theirs}", symptom_of(actual))


def _contrast(actual: Seen, wanted: Seen, variant: Variant) -> tuple[str, str]:
    """Both in words, from where they differ, and with dtype and shape where those are the difference."""
    index = first_difference(actual, wanted, variant.tolerance)
    start = index if index and index >= IN_A_SENTENCE else 0
    ours, theirs = words(actual, index is None, start), words(wanted, index is None, start)
    return ours + (f" from element {start}" if start else "") + (" (in other bits)" if ours == theirs else ""), theirs


def _failed(
    verdict: Verdict,
    outcome: Outcome,
    observed: dict[str, Seen],
    wanted: dict[str, Seen],
    faults: list[_Fault],
    by: str,
) -> Judgement:
    first = faults[0]
    message = first.message + (
        f"; {by} gives {words(wanted[first.label])[:120]}" if by and first.label in wanted else ""
    )
    expected = wanted | {label: value for fault in faults for label, value in fault.wanted.items()}
    symptom = f"{verdict}: " + "; ".join(f"{fault.label} = {fault.symptom}" for fault in faults[:_IN_A_SYMPTOM])
    return Judgement(verdict, outcome, observed, expected, message, symptom, tuple(fault.label for fault in faults))
