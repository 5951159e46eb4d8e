"""Runs what changed again, with both sides live in fresh workers. That can clear the reference's doubts, and tell a
steady fault from a flaky one. It never takes back a wrong answer."""

import itertools
import time
from collections.abc import Iterator, Sequence

from msgspec import structs

from tfparity.cases.dataflow import draws
from tfparity.cases.records import Variant
from tfparity.engine.trials import Trial, by_variant, handed_over, killed, repeated
from tfparity.execution.lane import Lane
from tfparity.judge.verdict import VARIES, judge, judge_repeats
from tfparity.program import Outcome, Program

MORE_ROUNDS = 2
# When the reference takes back its first answer, a coin must not pass for steady.
MORE_ANSWERS = 12
DRAWS, DRAWING_SECONDS, _AT_ONCE = 400, 5.0, 20


def confirm(trials: Sequence[Trial], lane: Lane, reference: Lane, by: str, key: str) -> list[Trial]:
    """The trials of one finding, judged on all their runs."""
    rounds = {index: [again] for index, again in enumerate(_round(trials, lane, reference, by, key))}
    doubts = [index for index, trial in enumerate(trials) if not _alike(trial, rounds[index][0])]
    for _ in range(MORE_ROUNDS if doubts else 0):
        for index, again in zip(doubts, _round([trials[i] for i in doubts], lane, reference, by, None), strict=True):
            rounds[index].append(again)
    return [_decided(trial, rounds[index], reference, by) for index, trial in enumerate(trials)]


def _round(trials: Sequence[Trial], lane: Lane, reference: Lane, by: str, key: str | None) -> list[Trial]:
    variants = [trial.variant for trial in trials]
    wanted = _answers(variants, reference, key)
    observed = by_variant(variants, lane.alone(repeated(variants), key=key), lambda one: reference.alone([one])[0])
    sides = zip(variants, observed, wanted, strict=True)
    return [Trial(variant, theirs, judge_repeats(variant, ours, theirs, by), ours) for variant, ours, theirs in sides]


def _answers(variants: Sequence[Variant], reference: Lane, key: str | None) -> list[Outcome]:
    def ask(program: Program) -> Outcome:
        return reference.alone([program])[0]

    firsts = reference.alone([variant.program for variant in variants], key=key)
    return [handed_over(variant, first, ask) for variant, first in zip(variants, firsts, strict=True)]


def _alike(first: Trial, again: Trial) -> bool:
    ours, theirs = first.judgement, again.judgement
    same = theirs.repeats(ours) and ours.repeats(theirs) if ours.failing else ours.fact == theirs.fact
    return same and _steady(first.variant, again.expected, first.expected)


def _steady(variant: Variant, one: Outcome, other: Outcome) -> bool:
    return one.status == other.status and (one.status != "ran" or judge(variant, one, other).verdict != "differs")


def _draws(variant: Variant, reference: Lane) -> Iterator[Outcome]:
    """What follows from a random op may come out the same a few times by luck."""
    deadline = time.monotonic() + DRAWING_SECONDS
    for _ in range(DRAWS // _AT_ONCE if draws(variant.program) and not variant.handover else 0):
        yield from reference.alone([variant.program] * _AT_ONCE, key="draws")
        if time.monotonic() > deadline:
            return


def _decided(first: Trial, rounds: list[Trial], reference: Lane, by: str) -> Trial:
    variant = first.variant
    # A reference that died once has given no other answer.
    answers = [each.expected for each in (*rounds, first) if each.expected.status not in ("crash", "timeout")]
    expected = answers[0] if answers else first.expected
    if not _steady(variant, expected, answers[-1] if answers else expected):
        answers[-1:] = (_answers([variant], reference, None)[0] for _ in range(MORE_ANSWERS))
    if not all(_steady(variant, answer, expected) for answer in itertools.chain(answers, _draws(variant, reference))):
        expected = VARIES
    fresh = [outcome for each in rounds for outcome in each.outcomes]
    earlier = [outcome for outcome in first.outcomes if not killed(outcome)]
    judgement = judge_repeats(variant, [*fresh, *earlier], expected, by)
    only_first = judgement.failing and not judge_repeats(variant, fresh, expected, by).failing
    return structs.replace(first, expected=expected, judgement=judgement, passes_fresh=only_first)
