"""From what a target and its reference did to a verdict."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct, structs

from tfparity.cases.records import Variant
from tfparity.judge.delta import same_failure
from tfparity.judge.failing import fact_of
from tfparity.judge.oracles import Fault, Observations, compared, differences, drawn, observations, violations
from tfparity.judge.showing import words
from tfparity.program import Failure, Outcome
from tfparity.results.records import ERROR, FAILING, Fact, Kind, Verdict

SKIPPED = Outcome("unsupported", detail="skipped, since the run had already failed")
VARIES = Outcome("unsupported", detail="it differs from itself")
"""Takes the place of a reference's outcome."""

_PLAIN: dict[Kind, Fact] = {
    kind: Fact(kind) for kind in ("match", "refused", "unsupported", "unanswered", "skipped", "harness-error")
}
_VERDICTS: dict[Kind, Verdict] = {verdict: verdict for verdict in get_args(Verdict)}
_VERDICTS |= {"refused": "match", "unanswered": "unsupported", "skipped": "unsupported"}


class Judgement(Struct, frozen=True, gc=False):
    fact: Fact
    outcome: Outcome
    observed: Observations = {}
    expected: Observations = {}
    message: str = ""
    labels: tuple[str, ...] = ()
    """Those that the message is about."""

    @property
    def verdict(self) -> Verdict:
        return _VERDICTS[self.fact.kind]

    @property
    def symptom(self) -> str:
        return self.fact.symptom

    @property
    def failing(self) -> bool:
        return self.fact.kind in FAILING

    def repeats(self, other: "Judgement") -> bool:
        return same_failure(other.fact, self.fact)


def judge(variant: Variant, outcome: Outcome, expected: Outcome | None, by: str = "the reference") -> Judgement:
    """Holds `outcome` to the invariants and against `expected`, which `by` observed."""
    if outcome.status != "ran":
        return _unfinished(variant, outcome, expected, by)
    if expected and expected.status == "harness-error":
        return mistaken(outcome, f"on {by}: {expected.detail}")
    try:
        observed = observations(variant, outcome)
        wanted = observations(variant, expected) if expected and expected.status == "ran" else {}
        if isinstance(refusal := wanted.get(ERROR), Failure) and refusal.kind == "no-kernel":
            return Judgement(_PLAIN["unsupported"], outcome, observed, wanted, f"{by} has no kernel for this")
        faults = list(violations(variant, observed))
        # A side that is wrong itself is no yardstick.
        sound = bool(expected and expected.status == "ran") and not next(violations(variant, wanted), None)
    except Exception as error:
        return mistaken(outcome, f"the case's own check raised {error!r}")
    if faults:
        gives = f"; {by} gives {words(wanted[faults[0].label])[:120]}" if faults[0].label in wanted else ""
        # A silent reference must not make the rest look wrong.
        fact = fact_of(
            "violates", variant, observed, wanted if sound else observed if _silent(expected) else {}, faults
        )
        return _failed(fact, outcome, observed, wanted, faults, gives)
    if not sound:
        return _without_yardstick(variant, outcome, observed, expected, by)
    if observed != wanted and (faults := list(differences(variant, observed, wanted, by))):
        return _failed(fact_of("differs", variant, observed, wanted, faults), outcome, observed, wanted, faults)
    return _agreeing(variant, outcome, observed, wanted)


def judge_repeats(variant: Variant, outcomes: Sequence[Outcome], expected: Outcome, by: str) -> Judgement:
    if len(outcomes) == 1:
        return judge(variant, outcomes[0], expected, by)
    return consensus([judge(variant, outcome, expected, by) for outcome in outcomes])


def consensus(judgements: Sequence[Judgement]) -> Judgement:
    """What several runs of one variant agree on, or `flaky`. A wrong answer in any of them is never a match."""
    worst = min(judgements, key=lambda j: (j.verdict != "harness-error", not j.failing, j.fact.passing))
    if not worst.failing or (not worst.fact.race and all(worst.repeats(other) for other in judgements)):
        return worst
    outcomes = distinct([one for j in judgements if j.failing for one in j.fact.outcomes or (j.fact,)])
    said = worst.message if worst.verdict == "flaky" else f"runs disagree; in one, {worst.message}"
    return structs.replace(worst, fact=Fact("flaky", outcomes=outcomes, symptom="flaky"), message=said)


def distinct(failures: Sequence[Fact]) -> tuple[Fact, ...]:
    return tuple(one for index, one in enumerate(failures) if not any(same_failure(f, one) for f in failures[:index]))


def mistaken(outcome: Outcome, message: str) -> Judgement:
    return Judgement(_PLAIN["harness-error"], outcome, message=message)


def _unfinished(variant: Variant, outcome: Outcome, expected: Outcome | None, by: str) -> Judgement:
    assert outcome.status != "ran"
    if outcome.lacks in ("memory", "option"):  # These tell of the set-up, so nothing is lost.
        return Judgement(_PLAIN["unanswered"], outcome, message=outcome.detail)
    if outcome.status in ("unsupported", "harness-error"):
        return Judgement(_PLAIN["skipped" if outcome is SKIPPED else outcome.status], outcome, message=outcome.detail)
    message = f"the process died with {outcome.detail}" if outcome.status == "crash" else f"it hung: {outcome.detail}"
    if expected and expected.status == outcome.status:
        message += f", as {by} does"
    wanted = judge(variant, expected, None).observed if expected and expected.status == "ran" else {}
    fact = Fact(outcome.status, symptom=outcome.status)
    return Judgement(fact, outcome, {outcome.status: outcome.detail}, wanted, message)


def _silent(expected: Outcome | None) -> bool:
    return expected is VARIES or (expected is not None and expected.status in ("crash", "timeout"))


def _without_yardstick(
    variant: Variant, outcome: Outcome, observed: Observations, expected: Outcome | None, by: str
) -> Judgement:
    silent = _silent(expected)
    if expected is None or (variant.invariants and not silent):
        return Judgement(_PLAIN["match"], outcome, observed)
    trouble = expected.detail if expected is VARIES else f"{expected.status}: {expected.detail}"
    fact = _PLAIN["unanswered" if silent else "unsupported"]
    return Judgement(fact, outcome, observed, message=f"nothing to compare with: {by}: {trouble}")


def _agreeing(variant: Variant, outcome: Outcome, observed: Observations, wanted: Observations) -> Judgement:
    if outcome.failure or (observed and all(type(seen) is Failure for seen in observed.values())):
        return Judgement(_PLAIN["refused"], outcome, observed, wanted)
    if variant.drawn and not variant.invariants:
        values = (label for label in compared(variant, observed) if not label.endswith(".count"))
        if all(drawn(variant, label, observed[label]) for label in values):
            reason = "nothing to compare: the values are drawn at random, with no seed; only dtype and shape agree"
            return Judgement(_PLAIN["unsupported"], outcome, observed, message=reason)
    return Judgement(_PLAIN["match"], outcome, observed, wanted)


def _failed(
    fact: Fact, outcome: Outcome, observed: Observations, wanted: Observations, faults: list[Fault], more: str = ""
) -> Judgement:
    expected = wanted | {label: value for fault in faults for label, value in fault.wanted.items()}
    return Judgement(fact, outcome, observed, expected, faults[0].message + more, tuple(f.label for f in faults))
