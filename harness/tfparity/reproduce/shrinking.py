"""Makes failing programs smaller, in a few rounds that each run the trials of all of them in one worker."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import structs

from tfparity.judge.verdict import ERROR, judge
from tfparity.program import Failure, Outcome, Program, Seen, steps_of
from tfparity.reproduce import rewriting
from tfparity.reproduce.records import Lane
from tfparity.reproduce.specimen import Specimen, specimen_of

MOST_DROPS = 24
TRIAL_SECONDS = 15.0
_LONG_RUNNING = ("flow.repeat", "threads.together")

Trial = tuple[Program, Outcome, Outcome]
"""A program, with the outcomes of the target and of the reference."""


def shrink(specimens: Sequence[Specimen], lane: Lane, reference: Lane) -> list[Specimen]:
    def tried(programs: list[list[Program]]) -> list[list[Trial]]:
        flat = [structs.replace(one, timeout=min(one.timeout, TRIAL_SECONDS)) for some in programs for one in some]
        with ThreadPoolExecutor(2) as pool:
            ours, theirs = pool.map(lambda side: side.alone(flat), (lane, reference))
        outcomes = zip(ours, theirs, strict=True)
        return [[(program, *next(outcomes)) for program in some] for some in programs]

    by = reference.target.binding
    trials = tried([list(_resizings(specimen)) for specimen in specimens])
    specimens = [_smallest(specimen, own, by) for specimen, own in zip(specimens, trials, strict=True)]

    def dropping(groups: list[list[tuple[int, ...]]]) -> list[list[Trial]]:
        return tried([[rewriting.without(s.program, g) for g in own] for s, own in zip(specimens, groups, strict=True)])

    singles = [_droppable(specimen)[:MOST_DROPS] for specimen in specimens]
    idle = [
        [(group, trial[0]) for group, trial in zip(own, results, strict=True) if _unchanged(specimen, trial)]
        for specimen, own, results in zip(specimens, singles, dropping(singles), strict=True)
    ]
    # Steps that are idle one by one may not be so together, as when either of two causes the fault.
    unions = [[sum((g for g, _ in some), ()) for some in (own, own[1:], own[:-1]) if len(some) > 1] for own in idle]
    smallest = [
        [*(trial[0] for trial in results if _unchanged(specimen, trial)), *(p for _, p in own), specimen.program][0]
        for specimen, own, results in zip(specimens, idle, dropping(unions), strict=True)
    ]
    return [specimen.with_program(program) for specimen, program in zip(specimens, smallest, strict=True)]


def _steady(specimen: Specimen) -> bool:
    """Whether trials are cheap and mean something."""
    slow = any(step.verb in _LONG_RUNNING for step in steps_of(specimen.program.steps))
    return not (specimen.fatal or specimen.fickle or slow or specimen.program.fresh or specimen.variant.handover)


def _has_yardstick(specimen: Specimen) -> bool:
    return specimen.expected is not None and judge(specimen.variant, specimen.expected, None).verdict == "match"


def _droppable(specimen: Specimen) -> list[tuple[int, ...]]:
    """A lost update looks just like one never made, so only a reference that is right can tell that a step is idle."""
    if not _steady(specimen):
        return []
    find = rewriting.leaves if _has_yardstick(specimen) else rewriting.islands
    return find(specimen.program, (*specimen.labels, *specimen.twin_labels))


def _resizings(specimen: Specimen) -> Iterator[Program]:
    # An invariant holds for the inputs that it was written for, and a wrong input may be wrong by its size.
    if not _steady(specimen) or specimen.variant.invariants or specimen.variant.derived or specimen.should_fail:
        return
    large = sorted((size for size in rewriting.sizes(specimen.program) if size > 2), reverse=True)
    largest = dict.fromkeys(large[:1], 2)
    choices = (dict.fromkeys(large, 2), dict.fromkeys(large, 1) | largest, {n: n // 2 + 1 for n in large}, largest)
    for index, new_sizes in enumerate(choices):
        if new_sizes and new_sizes not in choices[:index]:
            yield rewriting.resized(specimen.program, new_sizes)


def _smallest(specimen: Specimen, trials: list[Trial], by: str) -> Specimen:
    for program, outcome, expected in trials:
        variant = structs.replace(specimen.variant, program=program)
        smaller = specimen_of(variant, outcome, expected, by, racing=False)
        if smaller and not smaller.fatal and expected.status == "ran" and _nature(smaller) == _nature(specimen):
            return smaller
    return specimen


def _nature(specimen: Specimen) -> tuple[object, ...]:
    """What is wrong, whatever the numbers."""
    sides = (specimen.judgement.observed.get(specimen.culprit), specimen.judgement.expected.get(specimen.culprit))
    layouts = [(getattr(side, "dtype", None), getattr(side, "shape", None)) for side in sides]
    errors = (_gist(specimen.outcome.failure), specimen.should_fail)
    return specimen.culprit, *map(type, sides), *(one == other for one, other in zip(*layouts, strict=True)), *errors


def _unchanged(specimen: Specimen, trial: Trial) -> bool:
    labels = (*specimen.labels, *specimen.twin_labels, ERROR)
    sides = [(specimen.outcome, trial[1])]
    if specimen.expected is not None and _has_yardstick(specimen):
        sides.append((specimen.expected, trial[2]))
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
