"""Times whole commands, and prints rows of a Markdown table."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

ROOT = Path(__file__).parents[1]
TFPARITY = (sys.executable, "-m", "tfparity")
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", str(ROOT / "harness"))
# Otherwise every command would be timed compiling its own source.
_INHERITED = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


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
        with Path("output.log").open("w+") as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), stdout=log, stderr=log, env={**_INHERITED, **(variables or {})}
            )
            _, status, usage = os.wait4(process.pid, 0)
            timings.append(Timing(time.perf_counter() - start, usage.ru_maxrss / 1024))
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            sys.exit(f"{command} exited {process.returncode}:\n{Path('output.log').read_text()[-2000:]}")
    return sorted(timings, key=lambda timing: timing.seconds)[runs // 2]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
