"""Whether the machine has room for a large case."""

import contextlib
import re
from pathlib import Path

from tfparity.worker.driver import Unsupported
from tfparity.worker.interpreter import Interpreter

SPARE = 1 << 30


def require(run: Interpreter, size: int) -> None:
    """Gives up, in a way that fails no run, unless that many bytes of memory are free."""
    free = 1024 * int(re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())[0])
    # A container's limit, where it has one.
    with contextlib.suppress(OSError, ValueError):
        limit, used = (int(Path(f"/sys/fs/cgroup/memory.{name}").read_text()) for name in ("max", "current"))
        free = min(free, limit - used)
    if free < size + SPARE:
        raise Unsupported(f"it needs {(size + SPARE) >> 20:,} MiB of memory, and {free >> 20:,} are free", "memory")
