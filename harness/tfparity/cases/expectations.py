"""The part of a scenario that says what to observe and how to judge it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from tfparity.cases.arrays import to_array
from tfparity.cases.dataflow import origins
from tfparity.cases.records import BIT_FOR_BIT, Bound, Derived, Equal, Holds, Statistic, Tolerance, Variant
from tfparity.cases.steps import Steps, Value
from tfparity.program import Array, Failure, Program, Seen

_STATISTICS: dict[Statistic, Callable[[Any], Any]] = {
    "mean": np.mean,
    "deviation": np.std,
    "least": np.min,
    "greatest": np.max,
    "growth": lambda marks: np.diff(marks).min(),
}


class Observation:
    """Something that a run will have seen, by label."""

    def __init__(self, label: str) -> None:
        self.label = label


class Expectations(Steps):
    def __init__(self) -> None:
        super().__init__()
        self.tolerance: Tolerance | None = None
        self.cause = ""
        self.title = ""
        self.remark = ""
        self.deliberate = ""
        self.repeats = 1
        self.stable = True
        self.fresh = False
        self.timeout = 30.0
        self.subject = ""
        self.bindings: tuple[str, ...] = ()
        self.handover: Callable[[Mapping[str, Seen]], Program] | None = None
        self.tolerances: dict[str, Tolerance] = {}
        self.orderings: Callable[[], Mapping[str, Sequence[Array]]] | None = None
        self.undefined: tuple[str, ...] = ()
        self._invariants: list[Equal | Holds] = []
        self._derived: list[Derived] = []
        self._uncompared: set[str] = set()
        self._labels: set[str] = set()

    def program(self) -> Program:
        return Program(tuple(self._steps), self.fresh, self.timeout, self.subject)

    def variant(self, name: str = "") -> Variant:
        program = self.program()
        drawn = (label for label, origin in origins(program).items() if origin.drawn) if self._draws else ()
        return Variant(
            name,
            program,
            tuple(self._invariants),
            tuple(self._derived),
            frozenset(self._uncompared),
            self.tolerance,
            self.cause,
            self.repeats,
            self.stable,
            self.remark,
            self.bindings,
            self.handover,
            self.title,
            tolerances=self.tolerances,
            drawn=frozenset(drawn),
            orderings=self.orderings,
            undefined=self.undefined,
            deliberate=self.deliberate,
        )

    def exact(self) -> None:
        """Compares bit for bit, for cases that move data and do no arithmetic."""
        self.tolerance = BIT_FOR_BIT

    def observe(self, label: str, value: Any, *, compare: bool = True) -> Observation:
        """Reads the value at this point. A list is seen as `label.count`, `label[0]`...; a mapping as `label.key`."""
        self.step("flow.observe", label, value)
        return self._observation(label, compare)

    @contextmanager
    def attempt(self, label: str, *, compare: bool = True) -> Iterator[Observation]:
        """Observes `ok`, or the binding's error that ended the body; the program goes on after it."""
        with self.within("flow.attempt", label):
            yield self._observation(label, compare)

    def derive(
        self, label: str, compute: Callable[..., Any], *sources: Observation | str, compare: bool = True
    ) -> Observation:
        """Observes `compute` of other observations; tensors come as NumPy arrays, and one never reached as None."""
        self._derived.append(Derived(label, compute, tuple(self._label(source) for source in sources)))
        return self._observation(label, compare)

    def expect_equal(self, actual: Observation | Value | str, expected: Any) -> None:
        """`expected` is another observation or value, a text or truth value, None, or the content of a tensor."""
        if isinstance(expected, Observation | Value):
            self._invariants.append(Equal(self._label(actual), other=self._label(expected)))
        else:
            plain = expected is None or isinstance(expected, str | bool)
            self._invariants.append(Equal(self._label(actual), expected if plain else to_array(expected)))

    def expect(
        self,
        actual: Observation | Value | str,
        test: Callable[[Any], bool],
        wanted: str,
        within: Tolerance | None = None,
        bound: Bound | None = None,
    ) -> None:
        """`wanted` completes the sentence "it should be ...". `within` is how far a measurement moves between runs."""
        self._invariants.append(Holds(self._label(actual), test, wanted, within, bound))

    def expect_within(self, bound: Bound) -> None:
        """Holds a statistic of other observations, such as the mean of a random sample, to its bounds."""
        measure = _STATISTICS[bound.statistic]

        def compute(*seen: Any) -> float | None:
            return None if any(one is None for one in seen) else float(measure(np.asarray(seen, np.float64)))

        measured = self.derive(f"{bound.statistic} of {bound.of[-1]}", compute, *bound.of, compare=False)
        self.expect(
            measured, lambda seen: seen is not None and bound.low <= seen <= bound.high, str(bound), bound=bound
        )

    def expect_refused(self, attempt: Observation) -> None:
        self.expect(attempt, lambda seen: isinstance(seen, Failure) and seen.kind != "broke", "refused with an error")

    def _label(self, subject: Observation | Value | str) -> str:
        if isinstance(subject, Value):
            subject = self.observe(f"value{len(self._labels) + 1}", subject)
        return subject if isinstance(subject, str) else subject.label

    def _observation(self, label: str, compare: bool) -> Observation:
        if label in self._labels:
            raise ValueError(f"the label {label!r} is used twice")
        self._labels.add(label)
        if not compare:
            self._uncompared.add(label)
        return Observation(label)
