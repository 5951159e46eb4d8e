"""What each program executes of a binding's own code.

A binding's `tracing.traced(install)` gives a copy of the install with a probe on each line, and a table of those lines.
Probe N writes a rising count to the Nth 32-bit integer of the file that `PROBES` names, so a crash loses nothing.
"""

import contextlib
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from tfparity.bindings import BINDINGS
from tfparity.execution.lane import LocalLane
from tfparity.program import Outcome, Program
from tfparity.provision import inventory
from tfparity.target import PROBES, Target


class Line(NamedTuple):
    """A row of the table, whose columns are separated by tabs."""

    file: str
    """Its path in the binding's repository. Without symbols it is empty, and the row stands for the whole method."""
    number: int
    method: str
    """The full name of the class, a dot, and the method's name."""
    generated: bool
    public: bool

    def __str__(self) -> str:
        return f"{self.file}:{self.number}" if self.file else self.method


class Tracer(NamedTuple):
    lines: list[Line]
    lane: LocalLane
    counts: NDArray[np.int32]

    def run(self, program: Program) -> tuple[Outcome, NDArray[np.intp]]:
        """With the indices of the lines that it ran. The one that ran last comes last."""
        outcome = self.lane.alone([program], key="traced")[0]
        ran = np.flatnonzero(self.counts != 0)
        ran = ran[np.argsort(self.counts[ran])]
        self.counts[ran] = 0
        return outcome, ran


def traceable(target: Target) -> bool:
    return BINDINGS[target.binding].has("tracing")


@contextlib.contextmanager
def tracing(target: Target) -> Iterator[Tracer]:
    install, table = BINDINGS[target.binding].load("tracing").traced(target.install)
    inventory.in_use(table.parent)
    rows = (row.split("\t") for row in table.read_text(encoding="utf-8").splitlines())
    lines = [Line(file, int(n), method, made == "1", public == "1") for file, n, method, made, public in rows]
    with tempfile.NamedTemporaryFile(prefix="tfparity-") as file:
        counts = np.asarray(np.memmap(file, np.int32, "w+", shape=len(lines)))
        install = structs.replace(install, environment=install.environment | {PROBES: file.name})
        with contextlib.closing(LocalLane(Target(install, target.device))) as lane:
            yield Tracer(lines, lane, counts)
