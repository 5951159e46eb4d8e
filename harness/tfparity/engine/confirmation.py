"""Runs new failures again, both sides live in fresh workers, before they are believed."""

from collections.abc import Sequence

from tfparity.cases.records import Variant
from tfparity.engine.trials import Trial, by_variant, handed_over, repeated
from tfparity.execution.lane import Lane
from tfparity.judge.verdict import Judgement, consensus, judge, judge_repeats
from tfparity.program import Outcome, Program

MORE_ROUNDS = 2

Round = tuple[Outcome, Judgement]


def confirm(trials: Sequence[Trial], lane: Lane, reference: Lane, by: str, key: str) -> list[Trial]:
    """Settles the trials of one finding in place. Returns those whose first worker must have been poisoned."""
    doubts: list[tuple[Trial, list[Round]]] = []
    for trial, (expected, judgement) in zip(trials, _round(trials, lane, reference, by, key), strict=True):
        if judgement.repeats(trial.judgement) and _steady(trial.variant, expected, trial.expected):
            trial.expected, trial.judgement = expected, judgement
        else:
            doubts.append((trial, [(expected, judgement)]))
    for _ in range(MORE_ROUNDS if doubts else 0):
        for (_, rounds), again in zip(doubts, _round([t for t, _ in doubts], lane, reference, by, None), strict=True):
            rounds.append(again)
    return [trial for trial, rounds in doubts if _decide(trial, rounds, by)]


def _round(trials: Sequence[Trial], lane: Lane, reference: Lane, by: str, key: str | None) -> list[Round]:
    def ask(program: Program) -> Outcome:
        return reference.alone([program])[0]

    variants = [trial.variant for trial in trials]
    firsts = reference.alone([variant.program for variant in variants], key=key)
    wanted = [handed_over(variant, first, ask) for variant, first in zip(variants, firsts, strict=True)]
    observed = by_variant(variants, lane.alone(repeated(variants), key=key), ask)
    sides = zip(variants, observed, wanted, strict=True)
    return [(expected, judge_repeats(variant, outcomes, expected, by)) for variant, outcomes, expected in sides]


def _steady(variant: Variant, one: Outcome, other: Outcome) -> bool:
    return one.status == other.status and (one.status != "ran" or judge(variant, one, other).verdict != "differs")


def _decide(trial: Trial, rounds: list[Round], by: str) -> bool:
    """Returns whether only the first worker was wrong."""
    first, trial.expected = trial.judgement.outcome, rounds[0][0]
    judgements = [judgement for _, judgement in rounds]
    if not all(_steady(trial.variant, expected, trial.expected) for expected, _ in rounds):
        reason = f"nothing to compare with: {by} differs from itself"
        trial.expected = Outcome("unsupported", detail=reason)
        judgements = [judge(trial.variant, judgement.outcome, trial.expected, by) for judgement in judgements]
    trial.judgement = consensus(judgements)
    return trial.judgement.verdict == "match" and judge(trial.variant, first, trial.expected, by).failing
