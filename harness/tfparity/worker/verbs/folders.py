"""Carries a small folder between workers as data, so that they need share no disk.

A folder's content is a string tensor with a row for each file: its relative path, and its bytes.
"""

import tempfile
from pathlib import Path

from tfparity.program import Array
from tfparity.worker.interpreter import Interpreter


def new(run: Interpreter) -> str:
    """An empty folder within the working directory, which goes when the run ends."""
    return Path(tempfile.mkdtemp(prefix="saved-", dir=".")).name


def pack(run: Interpreter, folder: str) -> Array:
    """The folder's content."""
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    cells = tuple(cell for file in files for cell in (bytes(file.relative_to(folder)), file.read_bytes()))
    return Array("string", (len(files), 2), strings=cells)


def unpack(run: Interpreter, content: Array) -> str:
    """A new folder with that content."""
    folder = Path(new(run))
    for name, data in zip(content.strings[::2], content.strings[1::2], strict=True):
        file = (folder / name.decode()).resolve()
        if not file.is_relative_to(folder.resolve()):
            raise ValueError(f"the file {name!r} lies outside its folder")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    return str(folder)
