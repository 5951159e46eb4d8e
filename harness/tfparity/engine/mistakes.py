"""Slips in a user's case that would let it pass while it tests nothing."""

from difflib import get_close_matches

from tfparity import verbs
from tfparity.bindings import NAMES, WITNESS
from tfparity.cases.dataflow import declared
from tfparity.cases.records import Case, Equal, Variant
from tfparity.engine.trials import Trial
from tfparity.judge.oracles import compared
from tfparity.judge.showing import words
from tfparity.program import OBSERVING, Array, Fields, Outcome, steps_of


def mistake(case: Case, trial: Trial) -> str | None:
    variant = trial.variant
    return _in_names(case, variant) or _in_labels(variant, trial.expected) or _in_the_work(trial)


def _in_names(case: Case, variant: Variant) -> str | None:
    for name in {*case.bindings, *variant.bindings, *(one.partition("@")[0] for one in variant.undefined)} - {*NAMES}:
        return f"{name!r} is no binding; choose from {', '.join(NAMES)}"
    for step in steps_of(variant.program.steps):
        if step.verb not in verbs.declared():
            return f"{step.verb!r} is no verb{_hint(step.verb, list(verbs.declared()))}"
        if step.verb == "flow.by_binding" and isinstance(bodies := step.arguments[0], Fields):
            for name in bodies.fields.keys() - {*NAMES, WITNESS, "others"}:
                return f"by_binding has a body for {name!r}, which is none of {', '.join(NAMES)} and others"
    return None


def _in_labels(variant: Variant, expected: Outcome) -> str | None:
    labels = [str(step.arguments[0]) for step in steps_of(variant.program.steps) if step.verb in OBSERVING]
    labels += [derived.label for derived in variant.derived]
    if not variant.invariants and variant.uncompared.issuperset(labels):
        return "it compares nothing: every observation has compare=False, and there is no invariant"
    used = [rule.label for rule in variant.invariants] + [one for each in variant.derived for one in each.sources]
    used += [rule.other for rule in variant.invariants if isinstance(rule, Equal) and rule.other]
    finished = expected.status == "ran" and not expected.failure
    for label in used:
        # Only a run tells which parts a list or a mapping has.
        a_part = label in expected.seen if finished else variant.handover or declared(label, labels)
        if label not in labels and not a_part:
            return f"it checks {label!r}, which is never observed{_hint(label, [*labels, *expected.seen])}"
    return None


def _in_the_work(trial: Trial) -> str | None:
    expected, judgement = trial.expected, trial.judgement
    if expected.lacks == "op":
        return f"{expected.detail}; use the names of `tf.raw_ops`"
    values = (label for label in compared(trial.variant, expected.seen) if isinstance(expected.seen[label], Array))
    if (failure := expected.failure) and failure.kind != "no-kernel" and not next(values, None):
        neither = judgement.fact.kind in ("refused", "unsupported")
        if neither or (judgement.verdict == "violates" and judgement.outcome.failure):
            advice = "if the error is meant, put the call in `with t.attempt(...)`"
            return f"it works on neither side, so no value was compared ({words(failure)}); {advice}"
    return None


def _hint(name: str, known: list[str]) -> str:
    return "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, known, 1))
