"""Makes failing programs smaller, in a few rounds that each run the reruns of all of them in one worker."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import structs

from tfparity.execution.lane import Lane
from tfparity.judge.verdict import judge
from tfparity.program import Failure, Outcome, Program, Seen, steps_of
from tfparity.reproduce import rewriting
from tfparity.reproduce.failing import Failing, failing_of
from tfparity.results.records import ERROR

MOST_DROPS = 24
RERUN_SECONDS = 15.0
_LONG_RUNNING = ("flow.repeat", "threads.together")

Rerun = tuple[Program, Outcome, Outcome]
"""A program, with the outcomes of the target and of the reference."""


def shrink(failings: Sequence[Failing], lane: Lane, reference: Lane) -> list[Failing]:
    def tried(programs: list[list[Program]]) -> list[list[Rerun]]:
        flat = [structs.replace(one, timeout=min(one.timeout, RERUN_SECONDS)) for some in programs for one in some]
        with ThreadPoolExecutor(2) as pool:
            ours, theirs = pool.map(lambda side: side.alone(flat), (lane, reference))
        outcomes = zip(ours, theirs, strict=True)
        return [[(program, *next(outcomes)) for program in some] for some in programs]

    by = reference.target.binding
    reruns = tried([list(_resizings(failing)) for failing in failings])
    failings = [_smallest(failing, own, by) for failing, own in zip(failings, reruns, strict=True)]

    def dropping(groups: list[list[tuple[int, ...]]]) -> list[list[Rerun]]:
        return tried([[rewriting.without(s.program, g) for g in own] for s, own in zip(failings, groups, strict=True)])

    singles = [_droppable(failing)[:MOST_DROPS] for failing in failings]
    idle = [
        [(group, rerun[0]) for group, rerun in zip(own, results, strict=True) if _unchanged(failing, rerun)]
        for failing, own, results in zip(failings, singles, dropping(singles), strict=True)
    ]
    # Steps that are idle one by one may not be so together, as when either of two causes the fault.
    unions = [[sum((g for g, _ in some), ()) for some in (own, own[1:], own[:-1]) if len(some) > 1] for own in idle]
    smallest = [
        [*(rerun[0] for rerun in results if _unchanged(failing, rerun)), *(p for _, p in own), failing.program][0]
        for failing, own, results in zip(failings, idle, dropping(unions), strict=True)
    ]
    return [failing.with_program(program) for failing, program in zip(failings, smallest, strict=True)]


def _steady(failing: Failing) -> bool:
    """Whether reruns are cheap and mean something."""
    slow = any(step.verb in _LONG_RUNNING for step in steps_of(failing.program.steps))
    return not (failing.fatal or failing.fickle or slow or failing.program.fresh or failing.variant.handover)


def _has_yardstick(failing: Failing) -> bool:
    return failing.expected is not None and judge(failing.variant, failing.expected, None).verdict == "match"


def _droppable(failing: Failing) -> list[tuple[int, ...]]:
    """A lost update looks just like one never made, so only a reference that is right can tell that a step is idle."""
    if not _steady(failing):
        return []
    find = rewriting.leaves if _has_yardstick(failing) else rewriting.islands
    return find(failing.program, (*failing.labels, *failing.reference_labels))


def _resizings(failing: Failing) -> Iterator[Program]:
    # An invariant holds for the inputs that it was written for, and a wrong input may be wrong by its size.
    if not _steady(failing) or failing.variant.invariants or failing.variant.derived or failing.should_fail:
        return
    large = sorted((size for size in rewriting.sizes(failing.program) if size > 2), reverse=True)
    largest = dict.fromkeys(large[:1], 2)
    choices = (dict.fromkeys(large, 2), dict.fromkeys(large, 1) | largest, {n: n // 2 + 1 for n in large}, largest)
    for index, new_sizes in enumerate(choices):
        if new_sizes and new_sizes not in choices[:index]:
            yield rewriting.resized(failing.program, new_sizes)


def _smallest(failing: Failing, reruns: list[Rerun], by: str) -> Failing:
    for program, outcome, expected in reruns:
        variant = structs.replace(failing.variant, program=program)
        smaller = failing_of(variant, outcome, expected, by, racing=False)
        if smaller and not smaller.fatal and expected.status == "ran" and _nature(smaller) == _nature(failing):
            return smaller
    return failing


def _nature(failing: Failing) -> tuple[object, ...]:
    """What is wrong, whatever the numbers."""
    sides = (failing.judgement.observed.get(failing.culprit), failing.judgement.expected.get(failing.culprit))
    layouts = [(getattr(side, "dtype", None), getattr(side, "shape", None)) for side in sides]
    errors = (_gist(failing.outcome.failure), failing.should_fail)
    return failing.culprit, *map(type, sides), *(one == other for one, other in zip(*layouts, strict=True)), *errors


def _unchanged(failing: Failing, rerun: Rerun) -> bool:
    labels = (*failing.labels, *failing.reference_labels, ERROR)
    sides = [(failing.outcome, rerun[1])]
    if failing.expected is not None and _has_yardstick(failing):
        sides.append((failing.expected, rerun[2]))
    return all(
        after.status == "ran" and all(_at(before, label) == _at(after, label) for label in labels)
        for before, after in sides
    )


def _at(outcome: Outcome, label: str) -> object:
    return _gist(outcome.failure if label == ERROR else outcome.seen.get(label))


def _gist(seen: Seen) -> object:
    """An error's message names nodes, whose numbers change with the program."""
    return (
        (seen.type, seen.origin, seen.verb, "".join(filter(str.isalpha, seen.message))[:40])
        if isinstance(seen, Failure)
        else seen
    )
