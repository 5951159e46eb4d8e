"""Makes failing programs smaller, in a few rounds that each run the trials of all of them in one worker."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import structs

from tfparity.judge.verdict import ERROR, judge
from tfparity.program import Failure, Outcome, Program, Seen
from tfparity.reproduce import rewriting
from tfparity.reproduce.records import Lane
from tfparity.reproduce.specimen import Specimen, specimen_of

MOST_DROPS = 24
TRIAL_SECONDS = 15.0
_LONG_RUNNING = ("flow.repeat", "process.resident_bytes")

Trial = tuple[Program, Outcome, Outcome]
"""A program, with the outcomes of the target and of the reference."""


def shrink(specimens: Sequence[Specimen], lane: Lane, reference: Lane) -> list[Specimen]:
    def tried(programs: list[list[Program]]) -> list[list[Trial]]:
        flat = [structs.replace(one, timeout=min(one.timeout, TRIAL_SECONDS)) for some in programs for one in some]
        with ThreadPoolExecutor(2) as pool:
            outcomes = zip(*pool.map(lambda side: side.alone(flat), (lane, reference)), strict=True)
        return [[(program, *next(outcomes)) for program in some] for some in programs]

    by = reference.target.binding
    trials = tried([list(_resizings(specimen)) for specimen in specimens])
    specimens = [_smallest(specimen, own, by) for specimen, own in zip(specimens, trials, strict=True)]

    leaves = [
        rewriting.droppable(s.program, (*s.labels, *s.twin_labels))[:MOST_DROPS] if _steady(s) else []
        for s in specimens
    ]
    trials = tried(
        [[rewriting.without(s.program, [leaf]) for leaf in own] for s, own in zip(specimens, leaves, strict=True)]
    )
    idle = [
        [leaf for leaf, trial in zip(own, results, strict=True) if _unchanged(specimen, trial)]
        for specimen, own, results in zip(specimens, leaves, trials, strict=True)
    ]
    # Steps that are idle one by one may not be so together, as when either of two causes the fault.
    choices = [list(dict.fromkeys(map(tuple, (own, own[1:], own[:-1], own[:1])))) for own in idle]
    trials = tried(
        [
            [rewriting.without(s.program, some) for some in own if some]
            for s, own in zip(specimens, choices, strict=True)
        ]
    )
    return [
        next((specimen.with_program(trial[0]) for trial in own if _unchanged(specimen, trial)), specimen)
        for specimen, own in zip(specimens, trials, strict=True)
    ]


def _steady(specimen: Specimen) -> bool:
    """Whether trials are cheap and mean something. Only a reference that is right can tell that a step is idle."""
    slow = specimen.program.fresh or any(
        step.verb in _LONG_RUNNING for step in rewriting.steps_of(specimen.program.steps)
    )
    if specimen.fatal or specimen.racing or slow or specimen.variant.handover or specimen.expected is None:
        return False
    return judge(specimen.variant, specimen.expected, None).verdict == "match"


def _resizings(specimen: Specimen) -> Iterator[Program]:
    # An invariant holds for the inputs that it was written for, and a wrong input may be wrong by its size.
    if not _steady(specimen) or specimen.variant.invariants or specimen.variant.derived or specimen.should_fail:
        return
    large = sorted((size for size in rewriting.sizes(specimen.program) if size > 2), reverse=True)
    choices = (dict.fromkeys(large, 2), {size: size // 2 + 1 for size in large}, dict.fromkeys(large[:1], 2))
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
    assert specimen.expected is not None
    labels = (*specimen.labels, *specimen.twin_labels, ERROR)
    return all(
        after.status == "ran" and all(_at(before, label) == _at(after, label) for label in labels)
        for before, after in ((specimen.outcome, trial[1]), (specimen.expected, trial[2]))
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
