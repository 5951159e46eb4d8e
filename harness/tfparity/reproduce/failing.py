"""One failing program, and which of its observations tell the fault."""

from msgspec import Struct, structs

from tfparity.cases.records import Bound, Equal, Holds, Variant
from tfparity.judge.verdict import Judgement, judge
from tfparity.program import Failure, Outcome, Program, steps_of
from tfparity.results.records import ERROR

_UP_TO_LUCK = ("memory.", "references.", "leaks.", "process.", "threads.", "lifetime.")


class Failing(Struct, frozen=True):
    variant: Variant
    """Its program may have lost steps that change nothing of `labels`."""
    expected: Outcome | None
    judgement: Judgement
    racing: bool
    """It does not fail every time, or not in the same way."""

    @property
    def program(self) -> Program:
        return self.variant.program

    @property
    def outcome(self) -> Outcome:
        return self.judgement.outcome

    @property
    def fatal(self) -> bool:
        return self.outcome.status != "ran"

    @property
    def fickle(self) -> bool:
        """Whether it can pass by luck: of timing, of a collector, or of what lies in freed memory."""
        return self.racing or any(step.verb.startswith(_UP_TO_LUCK) for step in steps_of(self.program.steps))

    @property
    def culprit(self) -> str:
        """The label that is wrong; of a list with the wrong length and wrong items, an item that is there."""
        labels = self.judgement.labels or (ERROR,)
        present = (label for label in labels if label in self.judgement.observed and not label.endswith(".count"))
        return next(present, labels[0])

    @property
    def invariant(self) -> Equal | Holds | None:
        broken = self.variant.invariants if self.judgement.verdict == "violates" else ()
        return next((invariant for invariant in broken if invariant.label == self.culprit), None)

    @property
    def bound(self) -> Bound | None:
        return self.invariant.bound if isinstance(self.invariant, Holds) else None

    @property
    def should_fail(self) -> bool:
        return isinstance(self.judgement.expected.get(ERROR), Failure) and self.judgement.verdict == "differs"

    @property
    def labels(self) -> tuple[str, ...]:
        """What a reproducer prints: the culprit or what that is derived from, and whatever it should equal."""
        if self.bound:
            return self.bound.of
        other = self.invariant.other if isinstance(self.invariant, Equal) else None
        return () if self.fatal else self._sources((other, self.culprit) if other else (self.culprit,))

    @property
    def reference_labels(self) -> tuple[str, ...]:
        """The same for the reference, which may get further or less far."""
        if self.should_fail:
            return (ERROR,)
        if self.fatal or self.culprit == ERROR:
            reached = self.expected.seen if self.expected else {}
            later = [label for label in reached if label not in self.outcome.seen and not label.endswith(".count")]
            return tuple(later[:1]) or (ERROR,)
        return self.labels

    def with_program(self, program: Program) -> "Failing":
        return structs.replace(self, variant=structs.replace(self.variant, program=program))

    def _sources(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        derived = {each.label: each.sources for each in self.variant.derived}
        found = (self._sources(derived[label]) if label in derived else (label,) for label in labels)
        return tuple(dict.fromkeys(source for sources in found for source in sources))


def failing_of(variant: Variant, outcome: Outcome, expected: Outcome | None, by: str, racing: bool) -> Failing | None:
    """None when the outcome is not a failing one."""
    judgement = judge(variant, outcome, expected, by)
    return Failing(variant, expected, judgement, racing) if judgement.failing else None
