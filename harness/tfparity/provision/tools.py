"""Runs Maven, uv and the like, with progress on stderr and failures as short errors."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from tfparity.errors import SetupError

HEARTBEAT = 20
TELLING = re.compile(r"error|exception|cause|×|╰", re.IGNORECASE)  # noqa: RUF001


class ToolError(SetupError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


def progress(text: str) -> None:
    sys.stderr.write(f"tfparity: {text}\n")
    sys.stderr.flush()


def run(
    doing: str, command: Sequence[str | Path], folder: Path, cure: str, environment: Mapping[str, str] | None = None
) -> str:
    """The output of a command that must succeed. `doing` is shown as progress, and names the step if it fails."""
    progress(doing)
    started = time.monotonic()
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        try:
            while True:
                try:
                    output: str = process.communicate(timeout=HEARTBEAT)[0]
                    break
                except subprocess.TimeoutExpired:
                    progress(f"still {doing} ({time.monotonic() - started:.0f} s)")
        finally:
            process.kill()
    if process.returncode:
        raise ToolError(f"{doing} failed: {_cause(output) or f'exit status {process.returncode}'}\n{cure}", output)
    return output


def ask(*command: str | Path) -> str:
    """What a program on this machine says about itself; nothing when it is absent or broken."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=120)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else done.stdout + done.stderr


def _cause(output: str) -> str:
    lines = [" ".join(line.split()) for line in output.splitlines() if line.strip()]
    first = next((index for index, line in enumerate(lines) if TELLING.search(line)), max(0, len(lines) - 3))
    return " ".join(dict.fromkeys(lines[first : first + 3]))[:700]
