"""Writes a script's calls down as they are made, within limits, so that a killed script leaves what it did."""

import hashlib
import threading
from collections import Counter
from pathlib import Path

from tfparity.bindings.script_calls import Call, Gap, Place, framed

FIRST_CALLS = 3
"""Of each op on each line. They are kept past the limit, up to twice that, so that a loop starves no later line."""

_MIB = 1 << 20
_CALL_BYTES = 64 * _MIB
_TOTAL_BYTES = 1024 * _MIB
# Making a model's weights would use all of that up before the model is called.
_LARGE_BYTES, _THRIFT_FROM = _MIB // 4, 128 * _MIB


class Ledger:
    def __init__(self, file: Path, limit: int) -> None:
        self._file = file.open("wb", buffering=0)
        self._limit = limit
        self._lock = threading.Lock()
        self._digests: set[bytes] = set()
        self._bytes = 0
        self._forms: set[tuple[str, object]] = set()
        self._made: Counter[tuple[Place, str]] = Counter()
        self._gaps: Counter[tuple[Place, str, str]] = Counter()

    @property
    def full(self) -> bool:
        return len(self._digests) >= self._limit

    def admits(self, place: Place, op: str, shapes: object, size: int) -> bool:
        """Counts a call, and notes it as a gap if there is no room for it."""
        if not self.wants(place, op):
            self.overflow(place, op)
        elif size > _CALL_BYTES:
            self.gap(place, op, f"its tensors hold more than {_CALL_BYTES // _MIB} MiB")
        elif self._bytes + size > _TOTAL_BYTES:
            self.gap(place, op, f"past the limit of {_TOTAL_BYTES // _MIB:,} MiB of tensors")
        elif size > _LARGE_BYTES and self._bytes > _THRIFT_FROM and (op, shapes) in self._forms:
            self.gap(place, op, "it is large, and a call of the same op and shapes was recorded")
        else:
            self._made[place, op] += 1
            self._forms.add((op, shapes))
            return True
        return False

    def wants(self, place: Place, op: str) -> bool:
        return not self.full or (len(self._digests) < 2 * self._limit and self._made[place, op] < FIRST_CALLS)

    def overflow(self, place: Place, op: str) -> None:
        self.gap(place, op, "past the limit, which --calls raises")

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
