"""Settles whose fault a failure is, by running the same program through the bare C API."""

from collections.abc import Sequence

from msgspec import structs

from tfparity.bindings import BINDINGS, WITNESS
from tfparity.cases.dataflow import branch
from tfparity.cases.records import Case
from tfparity.engine.targets import LiveTarget, Targets
from tfparity.engine.trials import Trial
from tfparity.errors import SetupError
from tfparity.execution.lane import Lane
from tfparity.judge.compare import agree
from tfparity.judge.showing import words
from tfparity.judge.verdict import Judgement, judge
from tfparity.program import Argument, Array, Block, Failure, Fields, Items, Outcome, Step, steps_of
from tfparity.results.records import Layer

_TWO_PROCESSES = Outcome("unsupported", detail="the case spans two processes")


def attribute(case: Case, trials: Sequence[Trial], live: LiveTarget, targets: Targets, key: str) -> list[Trial]:
    """The trials, each with its layer and evidence."""
    binding, found = live.target.binding, dict[int, tuple[Layer, str]]()
    for index, trial in enumerate(trials):
        verbs = {step.verb for step in steps_of(trial.variant.program.steps)}
        if verb := next((verb for verb in BINDINGS[binding].own_verbs if verb in verbs), None):
            found[index] = "binding", f"the binding implements {verb.partition('.')[0]} itself"
    witnessed = {index: trial for index, trial in enumerate(trials) if index not in found}
    witness = targets.witness(live.target, live.about) if witnessed else None
    for index, own in _testimony(witnessed, witness, binding, key).items():
        found[index] = _by_own_library(case, trials[index], own)
    another = live.about.library != live.reference_about.library
    suspects = {index: trial for index, trial in witnessed.items() if found[index][0] == "core" and another}
    witness = targets.witness(live.reference.lane.target, live.reference_about) if suspects else None
    for index, theirs in _testimony(suspects, witness, binding, key).items():
        # A core that lacks only the gradient has accepted the op that the other refused.
        failure = trials[index].judgement.outcome.failure
        if theirs.verdict == "match" or (failure and failure.verb == "ops.call" and theirs.outcome.lacks == "gradient"):
            told = f"{found[index][1]}; that of the reference's core, {live.reference_about.core}, does not"
            found[index] = "core-version", told
    return [structs.replace(trial, layer=found[i][0], evidence=found[i][1]) for i, trial in enumerate(trials)]


def _testimony(trials: dict[int, Trial], witness: Lane | None, binding: str, key: str) -> dict[int, Judgement]:
    programs = [trial.variant.program for trial in trials.values()]
    try:
        if witness is None:
            raise SetupError("its native library was not found")
        outcomes = witness.alone([structs.replace(p, steps=_as_run_by(binding, p.steps)) for p in programs], key=key)
    except SetupError as error:
        outcomes = [Outcome("unsupported", detail=str(error))] * len(trials)
    return {
        index: judge(trial.variant, _TWO_PROCESSES if trial.variant.handover else outcome, trial.expected)
        for (index, trial), outcome in zip(trials.items(), outcomes, strict=True)
    }


def _as_run_by(binding: str, steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """A witness speaks only of the steps that the accused ran, or of those that the case names as their equal."""

    def within(argument: Argument) -> Argument:
        if isinstance(argument, Block):
            return structs.replace(argument, steps=_as_run_by(binding, argument.steps))
        return Items(tuple(map(within, argument.items))) if isinstance(argument, Items) else argument

    def arguments(step: Step) -> tuple[Argument, ...]:
        if step.verb == "flow.by_binding" and (body := branch(step, WITNESS, binding)):
            return (Fields({"others": within(body)}),)
        return tuple(map(within, step.arguments))

    return tuple(structs.replace(step, arguments=arguments(step)) for step in steps)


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
    if not witness.failing and trial.passes_fresh:
        return "unknown", "it passes in a fresh process, so the C API is no witness"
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
