"""Holds a target on another device against the same install on the CPU."""

from msgspec import structs

from tfparity.engine.trials import Trial
from tfparity.judge.devices import same_on_every_device
from tfparity.judge.showing import words
from tfparity.judge.verdict import Judgement, judge
from tfparity.results.records import Layer, TargetInfo

_LABELS_SHOWN = 4


def against_cpu(trial: Trial, on_cpu: Trial, target: TargetInfo, cpu: TargetInfo) -> Trial:
    ours, theirs = trial.judgement, on_cpu.judgement
    layer: Layer = "device" if target.core == cpu.core else "unknown"
    cores = f", whose core is {cpu.core} and not {target.core}" * (target.core != cpu.core)
    if ours.failing and theirs.verdict == "match":
        return structs.replace(trial, layer=layer, evidence=f"it passes on {cpu.id}{cores}")
    if ours.verdict != "match" or not trial.variant.stable or not same_on_every_device(trial.variant.program):
        return trial
    if theirs.failing and theirs.verdict != "flaky" and not trial.variant.undefined:
        message = f"{_what_came(theirs)} on {cpu.id}{cores}, but {_what_came(ours)} on {target.id}"
        return structs.replace(trial, judgement=structs.replace(ours, message=message), joins=cpu.id)
    # GPU kernels skip some checks of their input on purpose, so only values are compared.
    if theirs.verdict != "match" or ours.outcome.failure or theirs.outcome.failure:
        return trial
    across = judge(trial.variant, ours.outcome, theirs.outcome, cpu.id)
    if not across.failing:
        return trial
    evidence = f"it agrees with the reference here, but not with {cpu.id}{cores}"
    return structs.replace(trial, expected=theirs.outcome, judgement=across, layer=layer, evidence=evidence)


def _what_came(judgement: Judgement) -> str:
    shown = [(label, seen) for label, seen in judgement.observed.items() if not label.endswith(".count")]
    return ", then ".join(f"{label} {words(seen)[:80]}" for label, seen in shown[-_LABELS_SHOWN:])
