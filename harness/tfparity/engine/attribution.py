"""Settles whose fault a failure is, by running the same program through the bare C API."""

from collections.abc import Sequence

from msgspec import structs

from tfparity.bindings import BINDINGS
from tfparity.cases.records import Case
from tfparity.engine.targets import LiveTarget, Targets
from tfparity.engine.trials import Trial
from tfparity.errors import SetupError
from tfparity.execution.lane import Lane
from tfparity.judge.compare import agree
from tfparity.judge.showing import words
from tfparity.judge.verdict import Judgement, judge
from tfparity.program import Array, Failure, Outcome, steps_of
from tfparity.results.records import Layer


def attribute(case: Case, trials: Sequence[Trial], live: LiveTarget, targets: Targets, key: str) -> None:
    """Sets each trial's layer and evidence."""
    # Verbs that the binding implements itself, where the C API's own way of doing the same proves nothing.
    own_verbs = BINDINGS[live.target.binding].own_verbs
    witnessed = []
    for trial in trials:
        verbs = {step.verb for step in steps_of(trial.variant.program.steps)}
        if verb := next((verb for verb in own_verbs if verb in verbs), None):
            trial.layer, trial.evidence = "binding", f"the binding implements {verb.partition('.')[0]} itself"
        else:
            witnessed.append(trial)
    suspects = []
    for trial, own in zip(witnessed, _testimony(witnessed, targets.witness(live.target, live.about), key), strict=True):
        trial.layer, trial.evidence = _by_own_library(case, trial, own)
        if trial.layer == "core" and live.about.library != live.reference_about.library:
            suspects.append(trial)
    witness = targets.witness(live.reference.lane.target, live.reference_about) if suspects else None
    for trial, theirs in zip(suspects, _testimony(suspects, witness, key), strict=True):
        # A core that lacks only the gradient has accepted the op that the other refused.
        failure = trial.judgement.outcome.failure
        accepted = failure and failure.verb == "ops.call" and theirs.outcome.lacks == "gradient"
        if theirs.verdict == "match" or accepted:
            trial.layer = "core-version"
            trial.evidence += f"; that of the reference's core, {live.reference_about.core}, does not"


def _testimony(trials: Sequence[Trial], witness: Lane | None, key: str) -> list[Judgement]:
    try:
        if witness is None:
            raise SetupError("its native library was not found")
        outcomes = witness.alone([trial.variant.program for trial in trials], key=key)
    except SetupError as error:
        outcomes = [Outcome("unsupported", detail=str(error))] * len(trials)
    return [
        judge(trial.variant, _without_handover(trial, outcome), trial.expected)
        for trial, outcome in zip(trials, outcomes, strict=True)
    ]


def _without_handover(trial: Trial, outcome: Outcome) -> Outcome:
    if trial.variant.handover:
        return structs.replace(outcome, status="unsupported", detail="the case spans two processes")
    return outcome


def _by_own_library(case: Case, trial: Trial, witness: Judgement) -> tuple[Layer, str]:
    api, accused = "the C API of the same library", trial.judgement
    if witness.verdict in ("unsupported", "harness-error"):
        thrown = (seen for seen in accused.observed.values() if isinstance(seen, Failure) and seen.origin)
        if failure := next(thrown, None):
            return "binding", f"the error comes from the binding's own {failure.origin}"
        if case.handwritten:
            return "binding", "this is hand-written code of the binding, with no counterpart in the C API"
        return "unknown", f"no witness: {witness.message.strip().splitlines()[-1]}"
    label = next((label for label in accused.labels if isinstance(witness.observed.get(label), Array)), None)
    gives = f"gives {words(witness.observed[label])[:120]}" if label else None
    if not witness.failing:
        # A race may well pass once.
        layer: Layer = "unknown" if accused.verdict == "flaky" else "binding"
        return layer, f"{api} {gives or 'behaves'}, as it should"
    if _same(trial, witness):
        return "core", f"{api} {f'{gives} too' if gives else 'does the same'}"
    return "unknown", f"{api} is wrong in another way: {witness.message}"


def _same(trial: Trial, witness: Judgement) -> bool:
    accused = trial.judgement
    if accused.verdict == "flaky" or witness.repeats(accused):
        return True
    pairs = ((witness.observed.get(label), accused.observed.get(label)) for label in accused.labels)
    return (witness.verdict, witness.labels) == (accused.verdict, accused.labels) and all(
        # Bindings wrap the core's statuses in classes of their own, and some drop the code.
        not ours.origin
        if isinstance(ours, Failure) and isinstance(bare, Failure)
        else agree(bare, ours, trial.variant.tolerance)
        for bare, ours in pairs
    )
