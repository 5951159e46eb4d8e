"""Length-prefixed frames on a socket, and the log file that stands in for a worker's stdout and stderr."""

import os
import socket
import struct

from msgspec import Raw, Struct

HEADER = struct.Struct("<Q")
LOG_TAIL = 4000
CONTROL_SOCKET = "control"
TARGET_FILE = "target.json"


class Batch(Struct, array_like=True):
    """Encoded programs, to be answered one by one."""

    programs: list[Raw]
    record: bool = False


def send(channel: socket.socket, payload: bytes) -> None:
    channel.sendall(HEADER.pack(len(payload)) + payload)


def log_tail(descriptor: int, limit: int = LOG_TAIL) -> str:
    size = os.fstat(descriptor).st_size
    return os.pread(descriptor, limit, max(0, size - limit)).decode(errors="replace") if size else ""
