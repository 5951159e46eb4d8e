"""Writes a script's calls down as they are made, within limits, so that a killed script leaves what it did."""

import hashlib
import threading
from collections import Counter
from pathlib import Path

from tfparity.bindings.script_calls import Call, Gap, Place, framed

CALL_BYTES = 128 << 20
TOTAL_BYTES = 512 << 20
FIRST_CALLS = 3
"""Of each op on each line. They are kept past the limits, up to twice those, so that a loop starves no later line."""

PAST_THE_LIMIT = "past the limit, which --calls raises"
PAST_THE_BYTES = f"past the limit of {TOTAL_BYTES >> 20} MiB of tensors"
TOO_LARGE = f"its tensors hold more than {CALL_BYTES >> 20} MiB"


class Ledger:
    def __init__(self, file: Path, limit: int) -> None:
        self._file = file.open("wb", buffering=0)
        self._limit = limit
        self._lock = threading.Lock()
        self._digests: set[bytes] = set()
        self._bytes = 0
        self._made: Counter[tuple[Place, str]] = Counter()
        self._gaps: Counter[tuple[Place, str, str]] = Counter()

    @property
    def full(self) -> bool:
        return len(self._digests) >= self._limit or self._bytes >= TOTAL_BYTES

    def admits(self, place: Place, op: str) -> bool:
        """Counts a call that is about to be made, and notes it as a gap if there is no room for it."""
        self._made[place, op] += 1
        if self.wants(place, op, FIRST_CALLS + 1):
            return True
        self.overflow(place, op)
        return False

    def wants(self, place: Place, op: str, first: int = FIRST_CALLS) -> bool:
        spare = len(self._digests) < 2 * self._limit and self._bytes < 2 * TOTAL_BYTES
        return not self.full or (spare and self._made[place, op] < first)

    def overflow(self, place: Place, op: str) -> None:
        self.gap(place, op, PAST_THE_BYTES if self._bytes >= TOTAL_BYTES else PAST_THE_LIMIT)

    def add(self, call: Call) -> None:
        """A call that is the very same as an earlier one is kept once."""
        content = framed(call)
        digest = hashlib.sha256(content).digest()
        with self._lock:
            if digest not in self._digests:
                self._digests.add(digest)
                self._bytes += len(content)
                self._file.write(content)

    def gap(self, place: Place, op: str, reason: str) -> None:
        with self._lock:
            count = self._gaps[place, op, reason] = self._gaps[place, op, reason] + 1
            if count.bit_count() == 1:
                self._file.write(framed(Gap(place, op, reason, count)))

    def finish(self) -> None:
        with self._lock:
            self._file.write(b"".join(framed(Gap(*key, count)) for key, count in self._gaps.items()))
