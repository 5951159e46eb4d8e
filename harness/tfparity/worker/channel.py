"""Length-prefixed frames on a socket, and the log file that stands in for a worker's stdout and stderr."""

import os
import socket
import struct

from msgspec import Raw, Struct

HEADER = struct.Struct("<Q")
LOG_TAIL = 4000
CONTROL_SOCKET = "control"
TARGET_FILE = "target.json"
_JOINED_BYTES = 1 << 20


class Batch(Struct, array_like=True):
    """How a worker reads `(programs, record)`: each program is decoded only when its turn comes."""

    programs: list[Raw]
    record: bool = False


def send(channel: socket.socket, payload: bytes) -> None:
    header = HEADER.pack(len(payload))
    # Joining them saves a system call, but would copy a large tensor.
    for piece in (header + payload,) if len(payload) < _JOINED_BYTES else (header, payload):
        channel.sendall(piece)


def log_tail(descriptor: int, limit: int = LOG_TAIL) -> str:
    size = os.fstat(descriptor).st_size
    return os.pread(descriptor, limit, max(0, size - limit)).decode(errors="replace") if size else ""
