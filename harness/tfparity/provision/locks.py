"""One builder at a time for each cache entry, across threads and processes."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from tfparity.provision.progress import progress

HELD: ContextVar[tuple[int, ...]] = ContextVar("held", default=())
"""Tools inherit these locks, so that one which outlives a killed run keeps the next run out until it is done."""


def lock_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _acquired(folder) as lock:
        before = HELD.set((*HELD.get(), lock.fileno()))
        try:
            yield
        finally:
            HELD.reset(before)
            if not folder.exists():
                lock_of(folder).unlink(missing_ok=True)
            fcntl.flock(lock, fcntl.LOCK_UN)


def _acquired(folder: Path) -> IO[str]:
    while True:
        lock = lock_of(folder).open("a")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress(f"waiting for {folder.parent.name}/{folder.name}, which is being set up elsewhere")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if os.fstat(lock.fileno()).st_nlink:
            return lock
        lock.close()  # Its holder removed it, with the entry.
