"""What the reference records of a user's script. A file holds one record after another, each led by its length."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack

from tfparity.program import Array, Failure

CALLS = "calls"
OUTPUT = "output"
"""The files of a recording's folder."""

_LENGTH = struct.Struct("<Q")


class Place(Struct, frozen=True):
    """A line of the script, or of a module beside it."""

    file: str
    line: int
    """0 where no line of the user's led to the call."""
    script_line: int = 0
    """For a line of another module, the script's line that led there."""


class Variable(Struct, frozen=True, tag=True, tag_field="node", array_like=True):
    before: Array | None
    """None when it had no value yet."""
    after: Array | None = None
    """None when the call only reads it."""


class Call(Struct, frozen=True, tag=True):
    place: Place
    caller: Place | None
    """For an op of a graph, the line that ran the graph."""
    op: str
    inputs: tuple[tuple[Array | Variable, ...], ...]
    """For each input of the op's definition."""
    lists: tuple[int, ...]
    """The inputs that are lists."""
    attributes: dict[str, Any]
    """Those that differ from their defaults, as `ops.call` takes them."""
    outputs: tuple[Array, ...] = ()
    failure: Failure | None = None
    by: tuple[int, ...] = ()
    """For the op's gradient: the flat inputs that it is taken by. `outputs` are then the gradients."""
    upstream: tuple[Array, ...] = ()
    default_types: dict[str, str] = {}
    """The dtype attributes that were left to their defaults, which some bindings make their users give."""


class Gap(Struct, frozen=True, tag=True):
    """Calls that cannot be made again. A later record of the same place, op and reason replaces an earlier one."""

    place: Place
    op: str
    reason: str
    count: int


def framed(record: Call | Gap) -> bytes:
    content = msgpack.encode(record)
    return _LENGTH.pack(len(content)) + content


def records(file: Path) -> Iterator[Call | Gap]:
    """A script that was killed may have left half a record."""
    decode = msgpack.Decoder(Call | Gap).decode
    with file.open("rb") as stream:
        while len(header := stream.read(_LENGTH.size)) == _LENGTH.size:
            (length,) = _LENGTH.unpack(header)
            if len(content := stream.read(length)) == length:
                yield decode(content)
