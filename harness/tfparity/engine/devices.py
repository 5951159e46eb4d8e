"""Holds a target against its twin: the same install on the CPU."""

from collections.abc import Sequence

from msgspec import structs

from tfparity.engine.trials import Trial
from tfparity.judge.verdict import Judgement, judge


def across_devices(trial: Trial, twin: Trial, twin_id: str) -> Judgement | None:
    """How a trial that passed on its own device differs from its twin, if it does."""
    ours, theirs = trial.judgement.outcome, twin.judgement.outcome
    if trial.judgement.verdict != "match" or not trial.variant.stable:
        return None
    if twin.judgement.failing:
        message = f"it passes here, while on {twin_id} {twin.judgement.message}"
        return structs.replace(trial.judgement, verdict="differs", expected=twin.judgement.observed, message=message)
    # GPU kernels skip some checks of their input on purpose, so only values are compared.
    if twin.judgement.verdict != "match" or ours.failure or theirs.failure:
        return None
    judgement = judge(trial.variant, ours, theirs, twin_id)
    return judgement if judgement.failing else None


def hold_against_twin(trials: Sequence[Trial], twins: Sequence[Trial], twin_id: str) -> list[Trial]:
    """Marks what the twin's results show, and returns the trials that now fail for their device alone."""
    split = []
    for trial, twin in zip(trials, twins, strict=True):
        if trial.judgement.failing and twin.judgement.verdict == "match":
            trial.layer, trial.evidence = "device", f"it passes on {twin_id}"
        elif judgement := across_devices(trial, twin, twin_id):
            trial.judgement = judgement
            if twin.judgement.failing:
                trial.joins = twin_id
            else:
                trial.expected = twin.judgement.outcome
                trial.layer, trial.evidence = "device", f"it agrees with the reference here, but not with {twin_id}"
                split.append(trial)
    return split
