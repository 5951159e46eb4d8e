"""What a failing result means for a user. It orders the findings, and decides nothing."""

import numpy as np

from tfparity.cases.records import Variant
from tfparity.judge.verdict import Judgement
from tfparity.program import Array, Failure, parts, steps_of
from tfparity.results.records import ERROR, Impact

_MEASURING = ("leaks.", "process.resident_bytes")
_FREEING = ("memory.", "lifetime.", "references.")
_USUAL_DTYPES = ("float32", "int32", "int64", "uint8", "bool", "string")
_FAIR_SHARE = 0.2
_RARE_VERBS = ("threads.", "graphs.mutate")


def impact_of(variant: Variant, judgement: Judgement) -> Impact:
    verbs = {step.verb for step in steps_of(variant.program.steps)}
    wrong = [judgement.observed.get(label) for label in judgement.labels]
    if judgement.outcome.status != "ran":
        freed = judgement.outcome.status == "crash" and any(verb.startswith(_FREEING) for verb in verbs)
        return "unsafe-memory" if freed or variant.undefined else "crash"
    if variant.undefined:
        return "unsafe-memory"
    if _should_fail(variant, judgement):
        return "missed-error"
    if judgement.outcome.failure or any(isinstance(seen, Failure) for seen in wrong):
        return "refusal"
    if any(verb.startswith(_MEASURING) for verb in verbs):
        return "leak"
    return "unsafe-memory" if any(verb.startswith(_FREEING) for verb in verbs) else "wrong-result"


def is_ordinary(variant: Variant, judgement: Judgement, share: float) -> bool:
    """Whether the input is plain and valid, and a fair `share` of the case's variants fail."""
    steps = list(steps_of(variant.program.steps))
    unranked = any(step.verb == "graphs.placeholder" and step.arguments[1] is None for step in steps)
    if unranked or share < _FAIR_SHARE:
        return False
    if (
        _should_fail(variant, judgement)
        or variant.traits.features
        or any(s.verb.startswith(_RARE_VERBS) for s in steps)
    ):
        return False
    return all(_usual(part) for step in steps for part in parts(step.arguments) if isinstance(part, Array))


def _should_fail(variant: Variant, judgement: Judgement) -> bool:
    wanted = (judgement.expected.get(label) for label in (*judgement.labels, ERROR))
    return variant.traits.invalid or any(isinstance(seen, Failure) for seen in wanted)


def _usual(array: Array) -> bool:
    if array.dtype not in _USUAL_DTYPES or 0 in array.shape:
        return False
    # Some cases give less data than the shape needs.
    return array.dtype != "float32" or bool(
        np.isfinite(np.frombuffer(array.data, np.float32, len(array.data) // 4)).all()
    )
