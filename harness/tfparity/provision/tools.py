"""Runs package managers and compilers, and turns their failures into short errors."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from tfparity.errors import SetupError
from tfparity.provision.locks import HELD
from tfparity.provision.progress import busy

ANSWER_SECONDS = 120
TELLING = re.compile(r"error|exception", re.IGNORECASE)
LOCALE = {"LC_ALL": "C.UTF-8"}


class ToolError(SetupError):
    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


def run(
    doing: str, command: Sequence[str | Path], folder: Path, cure: str, environment: Mapping[str, str] | None = None
) -> str:
    """The output of a command that must succeed. `doing` is shown as progress, and names the step if it fails."""
    with busy(doing):
        status, output = _finish(command, folder, environment)
    if status:
        raise ToolError(f"{doing} failed: {cause(output) or f'exit status {status}'}\n{cure}", output)
    return output


def ask(*command: str | Path, folder: Path | None = None, environment: Mapping[str, str] | None = None) -> str:
    """What a program on this machine says; nothing when it is absent or broken."""
    try:
        status, output = _finish(command, folder, environment, ANSWER_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if status else output


def cause(output: str) -> str:
    """The few lines of a tool's output that say what went wrong."""
    lines = [" ".join(line.split()) for line in output.splitlines() if line.strip()]
    first = next((index for index, line in enumerate(lines) if TELLING.search(line)), max(0, len(lines) - 3))
    telling = [line for line in lines[first : first + 4] if not re.match(r"at |\[ERROR\]($| To see| Re-run)", line)]
    return " ".join(dict.fromkeys(telling))[:700]


def _finish(
    command: Sequence[str | Path],
    folder: Path | None,
    environment: Mapping[str, str] | None,
    seconds: int | None = None,
) -> tuple[int, str]:
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **LOCALE, **(environment or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=HELD.get(),
        encoding="utf-8",
        errors="replace",
        timeout=seconds,
    )
    return done.returncode, re.sub(r"\x1b\[[\d;]*m", "", done.stdout)
