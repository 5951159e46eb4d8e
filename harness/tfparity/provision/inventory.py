"""What the cache holds. Only files named as we name them count, for TFPARITY_CACHE may be a folder with other uses."""

import contextlib
import os
import re
import shutil
import time
from pathlib import Path

from msgspec import Struct

from tfparity.locations import cache_root
from tfparity.provision.locks import lock_of, locked
from tfparity.provision.store import RECORD, UNUSED_DAYS

_LAST_USED = "last-used"
ENTRY = re.compile(r"(.+)-[0-9a-f]{10}")
# Folders of loose files, each named by a digest.
LOOSE = ("reference", "known", "digests")
LOOSE_FILE = re.compile(r"[0-9a-f]{16,32}(\.sqlite(-wal|-shm)?)?")


class Item(Struct, frozen=True):
    name: str
    paths: tuple[Path, ...]

    def matches(self, wanted: str) -> bool:
        return wanted in (self.name, self.name.partition("/")[0])

    def size(self) -> int:
        files = [*self.paths]
        files += (Path(folder, name) for path in self.paths for folder, _, names in os.walk(path) for name in names)
        total = 0
        for file in files:
            with contextlib.suppress(FileNotFoundError):  # A run may be at work here.
                total += file.lstat().st_size
        return total


def items() -> list[Item]:
    root = cache_root()
    found: dict[str, list[Path]] = {}
    for folder in sorted(root.glob("*/*/")):
        entry = ENTRY.fullmatch(folder.name)
        if entry and lock_of(folder).exists():
            found.setdefault(f"{folder.parent.name}/{entry[1]}", []).append(folder)
    for name in LOOSE:
        if files := [file for file in (root / name).glob("*") if LOOSE_FILE.fullmatch(file.name) and file.is_file()]:
            found[name] = files
    return [Item(name, tuple(paths)) for name, paths in found.items()]


def remove(item: Item) -> None:
    for path in item.paths:
        if path.is_dir():
            with locked(path):
                # First, so that an interrupted removal leaves nothing that looks whole.
                (path / RECORD).unlink(missing_ok=True)
                shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def in_use(*folders: str | Path) -> None:
    """Marks entries that go by themselves once unused for long, and removes those that are."""
    with contextlib.suppress(OSError):
        for folder in folders:
            Path(folder, _LAST_USED).touch()
        for mark in cache_root().glob(f"*/*/{_LAST_USED}"):
            if time.time() - mark.stat().st_mtime > UNUSED_DAYS * 86400 and mark.with_name(RECORD).exists():
                remove(Item("", (mark.parent,)))
