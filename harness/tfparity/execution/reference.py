"""The reference's lane behind its cache. A key holds the program and all else that could change the answer."""

import hashlib
import re
import sqlite3
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tfparity.errors import SetupError
from tfparity.execution.host import environment
from tfparity.execution.lane import Lane, cores
from tfparity.locations import cache_root
from tfparity.program import Outcome, Program, decode_outcome, encode
from tfparity.provision import store
from tfparity.target import Target

UNUSED_DAYS = 14
MAX_ENTRY_BYTES = 32 << 20


def hardware(device: str) -> str:
    processor = re.findall(r"^(?:model name|flags).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)[:2]
    cards = sorted(Path("/proc/driver/nvidia").glob("gpus/*/information")) if device == "gpu" else []
    return store.digest(processor, cores(), [card.read_text() for card in cards])


def _circumstances(target: Target) -> str:
    install, code = target.install, store.code("program.py", "worker", f"bindings/{target.driver}/driver")
    machine = target.device, hardware(target.device), sorted(environment(target).items())
    return store.digest(install.fingerprint, install.interpreter, machine, code)


def _open(target: Target) -> sqlite3.Connection:
    folder = cache_root() / "reference"
    file = folder / f"{_circumstances(target)}.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            for old in folder.glob("*.sqlite"):
                if time.time() - old.stat().st_mtime > UNUSED_DAYS * 86400:
                    old.unlink(missing_ok=True)
        file.touch()
        database = sqlite3.connect(file, timeout=60)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS outcomes (key BLOB PRIMARY KEY, outcome BLOB NOT NULL);"
        )
    except (OSError, sqlite3.Error) as error:
        raise SetupError(
            f"cannot use the reference cache {file}: {error}\nDelete it, or set TFPARITY_CACHE."
        ) from error
    return database


def _key(program: Program) -> bytes:
    return hashlib.sha256(encode(program)).digest()[:20]


def _lasting(outcome: Outcome) -> bool:
    # A timeout, or a kill for want of memory, says more about the machine's load than about the program.
    return outcome.status in ("ran", "unsupported") or (outcome.status == "crash" and outcome.detail != "SIGKILL")


class Reference:
    """Used from one thread. The lane starts its host only when something is not in the cache."""

    def __init__(self, lane: Lane, fresh: bool) -> None:
        self.lane = lane
        self.cached = 0
        self.live = 0
        self._fresh = fresh
        self._database = _open(lane.target)

    def submit(self, programs: Sequence[Program], stable: Sequence[bool], tag: str = "") -> Callable[[], list[Outcome]]:
        """Starts what is not cached, and returns the function that waits for all the outcomes."""
        keys = [_key(program) for program in programs]
        query = f"SELECT key, outcome FROM outcomes WHERE key IN ({','.join('?' * len(keys))})"
        stored = {} if self._fresh else dict(self._database.execute(query, keys))
        missing = [index for index, key in enumerate(keys) if key not in stored or not stable[index]]
        future = self.lane.submit([programs[index] for index in missing], tag) if missing else None
        if tag:
            self.live += len(missing)
            self.cached += len(keys) - len(missing)

        def wait() -> list[Outcome]:
            live = dict(zip(missing, future.result(), strict=True)) if future else {}
            self._store([(keys[index], outcome) for index, outcome in live.items() if stable[index]])
            return [live.get(index) or decode_outcome(stored[key]) for index, key in enumerate(keys)]

        return wait

    def ask(self, program: Program) -> Outcome:
        return self.submit([program], [True])()[0]

    def correct(self, program: Program, outcome: Outcome | None) -> None:
        """Replaces the entry, or with None drops it."""
        with self._database:
            self._database.execute("DELETE FROM outcomes WHERE key = ?", [_key(program)])
        self._store([(_key(program), outcome)] if outcome else [])

    def close(self) -> None:
        self._database.close()

    def _store(self, entries: list[tuple[bytes, Outcome]]) -> None:
        if rows := [(key, encode(outcome)) for key, outcome in entries if _lasting(outcome)]:
            with self._database:
                small = (row for row in rows if len(row[1]) <= MAX_ENTRY_BYTES)
                self._database.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?)", small)
