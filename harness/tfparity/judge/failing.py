"""All that is wrong with a failing outcome, as a fact."""

import math
from collections.abc import Sequence

from tfparity.cases.records import Equal, Holds, Variant
from tfparity.judge.compare import agree
from tfparity.judge.marks import SAMPLE, mark_of, of_any_node, spread_of
from tfparity.judge.oracles import Fault, Observations, compared, disagree, drawn
from tfparity.judge.tolerances import tolerance_of
from tfparity.program import Array, Failure, steps_of
from tfparity.results.records import ERROR, Fact, Mark, Verdict

_IN_A_SYMPTOM = 3
_PLAIN = ("ops.", "tensors.", "variables.", "graphs.", "sessions.", "flow.")
"""Any other verb has the binding build many nodes at once."""


def fact_of(
    verdict: Verdict, variant: Variant, observed: Observations, yardstick: Observations, faults: Sequence[Fault]
) -> Fact:
    """A fault may hide behind another, so what the yardstick does not vouch for is kept as well as `faults`."""
    symptom = f"{verdict}: " + "; ".join(f"{fault.label} = {fault.symptom}" for fault in faults[:_IN_A_SYMPTOM])
    broken = {fault.label for fault in faults} if verdict == "violates" else set()
    others = [rule.other for rule in variant.invariants if isinstance(rule, Equal) and rule.label in broken]
    labels = [fault.label for fault in faults] + [label for label in others if label]
    labels += [label for label in compared(variant, observed) if disagree(variant, label, observed, yardstick)]
    if ERROR in observed and disagree(variant, ERROR, observed, yardstick):
        labels.append(ERROR)
    race = variant.orderings and all(_in_an_ordering(variant, label, observed) for label in labels)
    if race:
        return Fact(verdict, race=True, symptom=symptom)
    expected = yardstick | {label: value for fault in faults for label, value in fault.wanted.items()}
    wrong = {label: _mark(variant, label, observed, expected) for label in sorted(set(labels))}
    return Fact(verdict, wrong, race, symptom=symptom)


def _in_an_ordering(variant: Variant, label: str, observed: Observations) -> bool:
    possible = variant.orderings().get(label, ()) if variant.orderings else ()
    return any(agree(observed.get(label), one, tolerance_of(variant, label, one)) for one in possible)


def _mark(variant: Variant, label: str, observed: Observations, expected: Observations) -> Mark:
    if label not in observed:
        return "absent"
    seen = observed[label]
    if isinstance(seen, Failure) and not all(step.verb.startswith(_PLAIN) for step in steps_of(variant.program.steps)):
        seen = of_any_node(seen)
    bounds = [rule for rule in variant.invariants if isinstance(rule, Holds) and rule.label == label]
    if within := next((rule.within for rule in bounds if rule.within), None):
        return mark_of(float(seen) if type(seen) is int else seen, None, within)
    few = isinstance(seen, Array) and math.prod(seen.shape) < SAMPLE
    if drawn(variant, label, seen) or (bounds and (variant.drawn or not variant.stable) and not few):
        return spread_of(seen)
    return mark_of(seen, expected.get(label), tolerance_of(variant, label, seen))
