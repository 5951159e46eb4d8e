"""A snapshot: what every compared variant did on one release, core and device. It is generated, and never edited.

The file is JSON lines: a header, and then one line for each group of a case's variants that did the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import DecodeError, Struct, json

from tfparity.errors import UsageError
from tfparity.known.files import read_text, write_text
from tfparity.results.records import FORMAT, Fact, Layer, TargetInfo

MAX_BYTES = 256 << 20


class Header(Struct, frozen=True):
    binding: str
    version: str
    device: str
    core: str = ""
    """Format 1 did not record it."""
    own_build: bool = False
    format: int = FORMAT

    @property
    def file_name(self) -> str:
        parts = self.binding, self.version, "own" * self.own_build, self.device, self.core and f"core-{self.core}"
        return re.sub(r"[^\w.+-]", "_", "-".join(filter(None, parts))) + ".jsonl"


class Row(Struct, frozen=True, omit_defaults=True, gc=False):
    """A fact, and for a failure the labels that it had then."""

    fact: Fact
    finding: str = ""
    layer: Layer | None = None
    evidence: str = ""
    source: tuple[str, ...] = ()


class Recorded(Struct):
    """One case of a snapshot."""

    header: Header
    rows: dict[str, Row] = {}
    """By variant. One that is not here was not compared."""
    count: int = 0
    """Format 1 names only the failing variants, and tells how many were compared."""

    @property
    def format1(self) -> bool:
        return bool(self.count) or any(row.fact.format1 for row in self.rows.values())


Snapshots = dict[Header, dict[str, Recorded]]


class _Line(Struct, omit_defaults=True, gc=False):
    case: str
    variants: list[str] = []
    row: Row | None = None
    count: int = 0


_decode_line = json.Decoder(_Line).decode


def header_of(target: TargetInfo) -> Header:
    return Header(target.binding, target.version, target.device, target.core, target.own_build)


def folder_of(known: Path) -> Path:
    return known.with_suffix(".snapshots")


def read_all(known: Path) -> Snapshots:
    return dict(map(_read, sorted(folder_of(known).glob("*.jsonl"))))


def write(known: Path, header: Header, cases: dict[str, Recorded]) -> None:
    lines = [header, *(line for case in sorted(cases) for line in _lines(case, cases[case]))]
    write_text(folder_of(known) / header.file_name, json.Encoder().encode_lines(lines).decode())


def _read(path: Path) -> tuple[Header, dict[str, Recorded]]:
    first, *lines = read_text(path, "snapshot", MAX_BYTES).rstrip().split("\n")
    cases: dict[str, Recorded] = {}
    number = 1
    try:
        header = json.decode(first, type=Header)
        if header.format > FORMAT:
            raise UsageError(f"{path} has format {header.format}, from a newer tfparity; upgrade to read it")
        for text in lines:
            number += 1
            line = _decode_line(text)
            recorded = cases.setdefault(line.case, Recorded(header))
            recorded.count += line.count
            if line.row:
                recorded.rows |= dict.fromkeys(line.variants, line.row)
    except (DecodeError, RecursionError) as error:
        cure = "Restore it, or delete it and `accept` a new run."
        raise UsageError(f"the snapshot {path} is damaged at line {number}: {error}\n{cure}") from error
    return header, cases


def _lines(case: str, recorded: Recorded) -> Iterator[_Line]:
    if recorded.count or not recorded.rows:
        yield _Line(case, count=recorded.count)
    alike = defaultdict(list)
    for variant in sorted(recorded.rows):
        alike[json.encode(recorded.rows[variant])].append(variant)
    yield from (_Line(case, variants, recorded.rows[variants[0]]) for variants in alike.values())
