"""Runs a command to its end or its time limit, and leaves none of its processes behind."""

import contextlib
import os
import re
import resource
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from tfparity.execution.host import inherited
from tfparity.worker.channel import log_tail

OUTPUT_LIMIT = 1 << 20


class Ran(Struct, frozen=True):
    status: int | None
    """The exit status; None after a crash or a timeout."""
    stdout: str
    stderr: str
    signal: str = ""
    """What it crashed with, such as `SIGSEGV`, also when its runtime caught that and left by itself."""

    @property
    def timed_out(self) -> bool:
        return self.status is None and not self.signal


def execute(
    command: Sequence[str | Path],
    folder: str | None,
    variables: dict[str, str],
    timeout: float,
    caught_signal: str = "",
) -> Ran:
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=inherited() | variables,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
        status = None
        try:
            with contextlib.suppress(ProcessLookupError):
                resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
            with _guard(process.pid), contextlib.suppress(subprocess.TimeoutExpired):
                status = process.wait(timeout)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        stdout, stderr = log_tail(out.fileno(), OUTPUT_LIMIT), log_tail(err.fileno(), OUTPUT_LIMIT)
    if status and caught_signal and (caught := re.search(caught_signal, stdout)):
        return Ran(None, stdout, stderr, caught[1])
    if status is not None and status < 0:
        return Ran(None, stdout, stderr, signal.Signals(-status).name)
    return Ran(status, stdout, stderr)


def _guard(group: int) -> "subprocess.Popen[bytes]":
    """Kills the group when we are killed, or at Ctrl-C, which reaches neither a new session nor a waiting thread."""
    script = f'trap "kill -9 -{group}" EXIT; trap exit INT TERM HUP; read line'
    return subprocess.Popen(["/bin/sh", "-c", script], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
