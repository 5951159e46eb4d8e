"""Times whole commands, and prints rows of a Markdown table."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

ROOT = Path(__file__).parents[1]
TFPARITY = (sys.executable, "-m", "tfparity")
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", str(ROOT / "harness"))
# Otherwise every command would be timed compiling its own source.
_INHERITED = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
# A child's peak memory starts from its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
with open("output.log", "w") as log:
    start = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=log, stderr=log)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Timing(Struct, frozen=True):
    seconds: float
    megabytes: float
    """The peak of the command, or of a child that it waited for."""


def timed(
    *command: object, runs: int = 1, variables: Mapping[str, str] | None = None, statuses: tuple[int, ...] = (0,)
) -> Timing:
    """The median of `runs`, in the current folder."""
    timings = []
    for _ in range(runs):
        launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
        answer = subprocess.check_output(launch, env={**_INHERITED, **(variables or {})})
        status, seconds, kilobytes = map(float, answer.split())
        timings.append(Timing(seconds, kilobytes / 1024))
        if status not in statuses:
            sys.exit(f"{command} exited {status:g}:\n{Path('output.log').read_text()[-2000:]}")
    return sorted(timings, key=lambda timing: timing.seconds)[runs // 2]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
