"""Lays out a chain's lines as the body of a case, without those that nothing uses."""

import itertools
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

LIVE = "<live>"
"""Stands for the values that later lines use."""

_NAME = re.compile(r"\b(?:x|held|variable|update)\d+\b")


class Line(Struct, frozen=True):
    source: str
    defines: str = ""
    """A line that defines nothing is there for its effect."""
    builds: bool = False
    """It adds to the graph."""
    steps: int = 0
    traits: frozenset[str] = frozenset()


def needed(lines: Sequence[Line]) -> list[Line]:
    kept: list[Line] = []
    live: set[str] = set()
    for line in reversed(lines):
        if line.defines and line.defines not in live:
            continue
        kept.append(structs.replace(line, source=line.source.replace(LIVE, ", ".join(sorted(live)))))
        live = (live | set(_NAME.findall(line.source))) - {line.defines}
    # Before the first value there is nothing to act on, not even a graph.
    return list(itertools.dropwhile(lambda line: not line.defines, reversed(kept)))


def laid_out(lines: Sequence[Line]) -> Iterator[str]:
    begun = building = False
    for line in lines:
        if line.builds and not building:
            yield "with g.building():" if begun else "with t.graph() as g:"
        begun, building = begun or line.builds, line.builds
        yield "    " * line.builds + (f"{line.defines} = {line.source}" if line.defines else line.source)
