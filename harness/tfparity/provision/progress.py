"""Tells the user, on stderr, what a slow first use is doing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

HEARTBEAT = 20
ERROR_PREFIX = "tfparity: error: "
"""How our own code reports a failure from inside an image."""


def progress(text: str) -> None:
    sys.stderr.write(f"tfparity: {text}\n")
    sys.stderr.flush()


@contextmanager
def busy(doing: str) -> Iterator[None]:
    started = time.monotonic()
    done = threading.Event()

    def beat() -> None:
        while not done.wait(HEARTBEAT):
            progress(f"still {doing} ({time.monotonic() - started:.0f} s)")

    progress(doing)
    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
