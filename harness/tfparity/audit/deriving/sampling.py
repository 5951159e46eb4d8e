"""Chooses variants that a snapshot knows, failing and passing, and records their calls."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct, structs

from tfparity.cases.records import Variant
from tfparity.engine.options import SUITES
from tfparity.engine.selection import suite_cases
from tfparity.engine.targets import Targets
from tfparity.known.snapshot import Recorded
from tfparity.program import Outcome, Program, encode
from tfparity.reproduce.rewriting import with_literals

UNRECORDED = ("harness-error", "unsupported")
FAILING_PER_CASE = 12
PASSING_PER_CASE = 10
_LARGEST_PROGRAM = 4 << 20
_SECONDS = 20.0
_PER_WORKER = 200
"""Each recording wraps the driver's way of reading once more, so a worker must not make too many."""

T = TypeVar("T")


class Sample(Struct):
    case: str
    op: str
    """The op that the case is about, if any."""
    variant: Variant
    finding: str
    """Empty if it passes."""
    outcome: Outcome = Outcome("unsupported")


def recorded(targets: Targets, snapshot: Mapping[str, Recorded], name_of: Callable[[str], str]) -> list[Sample]:
    """In the order of their recording. `name_of` gives the id under which a finding is listed."""
    samples = sorted(_chosen(targets, snapshot, name_of), key=lambda sample: sample.variant.program.fresh)
    _record(targets, samples, with_literals)
    # Some tensors can be made only in the driver's own way.
    again = [Sample(one.case, one.op, one.variant, one.finding) for one in samples if one.outcome.status in UNRECORDED]
    _record(targets, again, lambda program: program)
    return samples + again


def _record(targets: Targets, samples: Sequence[Sample], rewritten: Callable[[Program], Program]) -> None:
    for start in range(0, len(samples), _PER_WORKER):
        batch = samples[start : start + _PER_WORKER]
        programs = [_unobserved(rewritten(sample.variant.program)) for sample in batch]
        for sample, outcome in zip(batch, targets.live[0].lane.alone(programs, record=True), strict=True):
            sample.outcome = outcome


def _unobserved(program: Program) -> Program:
    """The calls by which we read a result are no part of a fault."""
    steps = tuple(step for step in program.steps if step.verb != "flow.observe")
    return structs.replace(program, steps=steps, timeout=_SECONDS)


def _chosen(targets: Targets, snapshot: Mapping[str, Recorded], name_of: Callable[[str], str]) -> Iterator[Sample]:
    cases = [case for suite in SUITES for case in suite_cases(suite, targets) if case.id in snapshot]
    faulty = {case.id for case in cases if any(_counts(*row) for row in _failures(snapshot[case.id]))}
    subjects = {(case.suite, case.op) for case in cases if case.id in faulty}
    for case in cases:
        # The thousands of cases about other ops would show nothing new of which calls are common.
        if case.op and (case.suite, case.op) not in subjects:
            continue
        rows, groups = snapshot[case.id].rows, defaultdict(list)
        for variant in case.variants(targets):
            row = rows.get(variant.name)
            if row and (row.fact.failing or row.fact.kind == "match") and _usable(variant):
                groups[name_of(row.finding) if row.fact.failing else ""].append(variant)
                if case.id not in faulty and not variant.program.fresh:
                    break
        passing = [variant for variant in groups.pop("", []) if not variant.program.fresh or groups]
        failing = {finding: _spread(variants, FAILING_PER_CASE) for finding, variants in groups.items()}
        nearest = [near for variants in failing.values() for one in variants for near in _nearest(one, passing)]
        nearest += sorted(passing, key=lambda variant: ("default" not in variant.name, len(variant.name)))[:4]
        chosen = {"": list({one.name: one for one in (*nearest, *_spread(passing, PASSING_PER_CASE))}.values())}
        for finding, variants in (chosen | failing).items():
            yield from (Sample(case.id, case.op or "", variant, finding) for variant in variants)


def _failures(case: Recorded) -> Iterator[tuple[str, bool]]:
    return ((name, row.fact.failing) for name, row in case.rows.items())


def _counts(name: str, failing: bool) -> bool:
    return failing and not name.startswith("invalid")


def _usable(variant: Variant) -> bool:
    """Invalid input is not what a working program gives."""
    invalid = variant.traits.invalid or variant.traits.move == "short" or variant.name.startswith("invalid")
    return not invalid and len(encode(variant.program)) < _LARGEST_PROGRAM


def _spread(items: Sequence[T], count: int) -> Sequence[T]:
    return items if len(items) <= count else [items[at * (len(items) - 1) // (count - 1)] for at in range(count)]


def _nearest(variant: Variant, others: Sequence[Variant]) -> list[Variant]:
    words = set(re.split(r"[/,]", variant.name))
    return sorted(others, key=lambda other: len(words ^ set(re.split(r"[/,]", other.name))))[:3]
