"""Ranks the lines of a binding by how likely each is to be at fault."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from tfparity.execution.tracing import Line

FILES, LINES = 3, 5
# How much likelier a line is for each of these reasons.
_GENERATED, _ON_THE_STACK, _CHANGED, _CLASS_NAMED, _METHOD_NAMED = 0.4, 3.0, 8.0, 10.0, 4.0
_ALSO_PASSING, _ONE_LINE, _OF_AN_EXCEPTION = 0.25, 0.5, 0.05


class Execution(Struct, frozen=True):
    """What one variant ran, as indices of lines."""

    ran: Sequence[int]
    stack: Sequence[int] = ()
    """Where it threw, crashed or hung, innermost first."""


class Clues(Struct, frozen=True):
    failing: Sequence[Execution]
    passing: Sequence[Execution]
    """Variants that are like the failing ones."""
    cases: int
    """How many cases show the fault."""
    reach: Mapping[str, int]
    """By method: how many of all cases run it."""
    changed: Collection[str] = ()
    """The classes in which an own build differs from the release."""
    note: str = ""


def suspects(lines: Sequence[Line], clues: Clues) -> list[Line]:
    """The best line of each of the likeliest files, and then the best of other methods."""
    scores = _scores(lines, clues)
    weight: Counter[str] = Counter()
    for index, score in scores.items():
        weight[lines[index].method] += round(score * 1000)
    # Of lines that are equally likely, take the method that does more, and there the line that ran last.
    order = {index: place for place, index in enumerate(clues.failing[0].ran)}
    ranked = sorted(scores, key=lambda i: (-round(scores[i], 6), -weight[lines[i].method], -order.get(i, 0)))
    by_file, by_method = dict[str, Line](), dict[str, Line]()
    for line in (lines[index] for index in ranked if scores[index] > scores[ranked[0]] / 50):
        by_file.setdefault(line.file or line.method, line)
        by_method.setdefault(line.method, line)
    return list(dict.fromkeys([*list(by_file.values())[:FILES], *by_method.values()]))[:LINES]


def _scores(lines: Sequence[Line], clues: Clues) -> dict[int, float]:
    """A line counts for more the more failing variants run it, and the fewer passing ones and other cases do."""
    failing = Counter(index for one in clues.failing for index in {*one.ran, *one.stack})
    passing = Counter(index for one in clues.passing for index in one.ran)
    stacked: dict[int, float] = {}
    for one in clues.failing:
        for index, depth in {index: depth for depth, index in reversed(list(enumerate(one.stack)))}.items():
            stacked[index] = stacked.get(index, 0.0) + (1 + 1 / (1 + depth)) / len(clues.failing)
    named, scores = set(re.findall(r"[^\W\d]\w*", clues.note)), {}
    lengths = Counter((line.file, line.method) for line in lines)
    for index, count in failing.items():
        line = lines[index]
        owner, _, method = line.method.rpartition(".")
        score = (count / len(clues.failing)) ** 2
        score *= math.sqrt(clues.cases / max(clues.cases, clues.reach.get(line.method, 0)))
        score *= _ALSO_PASSING ** math.sqrt(passing[index] / max(1, len(clues.passing)))
        score *= 1 + _ON_THE_STACK * stacked.get(index, 0.0)
        score *= _GENERATED if line.generated else 1.0
        score *= _ONE_LINE if line.file and lengths[line.file, line.method] == 1 else 1.0
        score *= _OF_AN_EXCEPTION if owner.endswith("Exception") else 1.0
        score *= _CHANGED if owner in clues.changed else 1.0
        if not named.isdisjoint(re.findall(r"\w+", owner.rpartition(".")[2])):
            score *= _CLASS_NAMED
        scores[index] = score * (_METHOD_NAMED if method in named else 1.0)
    return scores
