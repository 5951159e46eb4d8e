"""The reference's lane behind its cache. A key holds the program and all else that could change the answer."""

import contextlib
import hashlib
import itertools
import re
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tfparity.execution.host import environment
from tfparity.execution.lane import Lane, cores
from tfparity.locations import cache_root
from tfparity.program import Array, Bytes, Outcome, Program, decode_outcome, encode, parts, steps_of
from tfparity.provision import store
from tfparity.target import Target

MAX_ENTRY_BYTES = 32 << 20
_DIED = ("crash", "timeout")


def hardware(device: str) -> str:
    processor = re.findall(r"^(?:model name|flags).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)[:2]
    cards = sorted(Path("/proc/driver/nvidia").glob("gpus/*/information")) if device == "gpu" else []
    return store.digest(processor, cores(), [card.read_text() for card in cards])


def _circumstances(target: Target) -> str:
    install, code = (
        target.install,
        store.code("program.py", "execution/reference.py", "worker", f"bindings/{target.driver}/driver"),
    )
    machine = target.device, hardware(target.device), sorted(environment(target).items())
    return store.digest(install.fingerprint, install.interpreter, machine, code)


def _open(target: Target) -> sqlite3.Connection:
    folder = cache_root() / "reference"
    file = folder / f"{_circumstances(target)}.sqlite"
    folder.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        for old in folder.glob("*.sqlite"):
            if time.time() - old.stat().st_mtime > store.UNUSED_DAYS * 86400:
                old.unlink(missing_ok=True)
    file.touch()
    database = sqlite3.connect(file, timeout=60)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "CREATE TABLE IF NOT EXISTS outcomes (key BLOB PRIMARY KEY, outcome BLOB NOT NULL);"
    )
    return database


def _key(program: Program) -> bytes:
    return hashlib.sha256(encode(program)).digest()[:20]


def names_a_path(program: Program) -> bool:
    """Whether a step may read a file that the key knows nothing of. A worker's own folder starts empty."""
    for step in steps_of(program.steps):
        for part in parts(step.arguments):
            texts = part.strings if isinstance(part, Array) else (part.data,) if isinstance(part, Bytes) else ()
            if any(b"/" in text for text in texts) or (isinstance(part, str) and "/" in part):
                return True
    return False


class Reference:
    """Used from one thread. The lane starts its host only when something is not in the cache."""

    def __init__(self, lane: Lane, fresh: bool) -> None:
        self.lane = lane
        self.cached = 0
        self.live = 0
        self.trouble = ""
        """Why the cache was given up. The run goes on without it."""
        self._fresh = fresh
        self._database: sqlite3.Connection | None = None
        with self._giving_up():
            self._database = _open(lane.target)

    def submit(self, programs: Sequence[Program], stable: Sequence[bool], tag: str = "") -> Callable[[], list[Outcome]]:
        """Starts what is not cached, and returns the function that waits for all the outcomes."""
        keys = [_key(program) for program in programs]
        stored = {} if self._fresh else self._stored(list(itertools.compress(keys, stable)))
        missing = [index for index, key in enumerate(keys) if key not in stored or not stable[index]]
        future = self.lane.submit([programs[index] for index in missing], tag) if missing else None
        if tag:
            self.live += len(missing)
            self.cached += len(keys) - len(missing)

        def wait() -> list[Outcome]:
            answers = zip(missing, future.result() if future else (), strict=True)
            # A crash or a hang may come from the machine, or from an earlier program. It gets a second try.
            live = {i: self.lane.alone([programs[i]])[0] if one.status in _DIED else one for i, one in answers}
            self._store([(keys[index], outcome) for index, outcome in live.items() if stable[index]])
            return [live.get(index) or stored[key] for index, key in enumerate(keys)]

        return wait

    def ask(self, program: Program) -> Outcome:
        return self.submit([program], [True])()[0]

    def correct(self, program: Program, outcome: Outcome | None) -> None:
        """Replaces the entry if there is one, or with None drops it."""
        with self._giving_up():
            if self._database:
                with self._database:
                    dropped = self._database.execute("DELETE FROM outcomes WHERE key = ?", [_key(program)]).rowcount
                self._store([(_key(program), outcome)] if outcome and dropped else [])

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _stored(self, keys: list[bytes]) -> dict[bytes, Outcome]:
        with self._giving_up():
            query = f"SELECT key, outcome FROM outcomes WHERE key IN ({','.join('?' * len(keys))})"
            rows = self._database.execute(query, keys) if self._database else ()
            # SQLite does not notice damage within a value.
            return {key: decode_outcome(kept[4:]) for key, kept in rows if kept == _sealed(kept[4:])}
        return {}

    def _store(self, entries: list[tuple[bytes, Outcome]]) -> None:
        rows = [(key, encode(outcome)) for key, outcome in entries if _worth_keeping(outcome)]
        if rows and self._database:
            with self._giving_up(), self._database:
                sealed = ((key, _sealed(content)) for key, content in rows)
                self._database.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?)", sealed)

    @contextlib.contextmanager
    def _giving_up(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, TypeError) as error:
            self.trouble = f"the reference cache was not used ({error}); `tfparity cache clear reference` empties it"
            self.close()


def _worth_keeping(outcome: Outcome) -> bool:
    size = sum(len(seen.data) + sum(map(len, seen.strings)) for seen in outcome.seen.values() if type(seen) is Array)
    return outcome.status in ("ran", "unsupported") and size <= MAX_ENTRY_BYTES


def _sealed(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4) + content
