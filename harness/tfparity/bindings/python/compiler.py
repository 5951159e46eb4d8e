"""A script needs no compiling."""

from pathlib import Path

from tfparity.reproduce.toolchain import Built
from tfparity.target import Install


def build(install: Install, files: list[Path]) -> list[Built]:
    return [Built((install.interpreter, str(file))) for file in files]
