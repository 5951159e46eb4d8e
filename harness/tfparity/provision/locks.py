"""One builder at a time for each cache entry, across threads and processes."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from tfparity.provision.progress import progress

HELD: ContextVar[tuple[int, ...]] = ContextVar("held", default=())
"""Tools inherit these locks, so that one which outlives a killed run keeps the next run out until it is done."""


def lock_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with lock_of(folder).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress(f"waiting for {folder.parent.name}/{folder.name}, which is being set up elsewhere")
            fcntl.flock(lock, fcntl.LOCK_EX)
        before = HELD.set((*HELD.get(), lock.fileno()))
        try:
            yield
        finally:
            HELD.reset(before)
            fcntl.flock(lock, fcntl.LOCK_UN)
