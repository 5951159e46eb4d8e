"""Finds and opens what is known: a findings file, with the snapshots beside it."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from tfparity.bindings import BINDINGS
from tfparity.errors import UsageError
from tfparity.known import format1, snapshot
from tfparity.known.files import read_text
from tfparity.known.findings import Entry, Findings
from tfparity.results.records import FORMAT

USER_FILE = Path("tfparity-known.toml")
SHIPPED_FILE = "known.toml"
MAX_BYTES = 32 << 20


class Known(Struct, frozen=True):
    path: Path
    entries: list[Entry] = []
    snapshots: snapshot.Snapshots = {}
    format: int = FORMAT
    text: str = f"format = {FORMAT}\n"


def load_all(given: Path | None, bindings: Iterable[str]) -> list[Known]:
    """In rising precedence: only the given file; or the shipped ones and then the user's."""
    if given:
        return [load(given)]
    return [*shipped(bindings), load_if_there(USER_FILE)]


def shipped(bindings: Iterable[str]) -> list[Known]:
    files = (BINDINGS[name].folder / SHIPPED_FILE for name in dict.fromkeys(bindings) if name in BINDINGS)
    return [_as_published(load(file)) for file in files if file.exists()]


def _as_published(known: Known) -> Known:
    """What we ship stands for the release, even where it was recorded from a build of its source."""
    snapshots = {structs.replace(header, own_build=False): cases for header, cases in known.snapshots.items()}
    return structs.replace(known, snapshots=snapshots)


def load_if_there(path: Path) -> Known:
    """The snapshots count without the file that labels them."""
    return load(path) if path.exists() else Known(path, snapshots=snapshot.read_all(path))


def load(path: Path) -> Known:
    text = read_text(path, "known-findings file", MAX_BYTES)
    try:
        document = msgspec.toml.decode(text)
        if isinstance(found := document.get("format", 1), int) and found > FORMAT:
            raise UsageError(f"{path} has format {found}, from a newer tfparity; upgrade to read it")
        if found == FORMAT:
            return Known(path, list(msgspec.convert(document, Findings).finding), snapshot.read_all(path), FORMAT, text)
        entries, snapshots = format1.migrated(document)
        return Known(path, entries, snapshots | snapshot.read_all(path), 1, text)
    except msgspec.DecodeError as error:
        raise UsageError(f"the known-findings file {path} is malformed: {error}") from error
    except RecursionError as error:
        raise UsageError(f"the known-findings file {path} is malformed: it is nested too deeply") from error
