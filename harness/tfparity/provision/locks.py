"""One builder at a time for each cache entry, across threads and processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tfparity.provision.tools import progress


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f"{folder.name}.lock"))
    try:
        lock.acquire(timeout=2)
    except Timeout:
        progress(f"waiting for {folder.parent.name}/{folder.name}, which is being set up elsewhere")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
