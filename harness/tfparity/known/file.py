"""The known-findings file. `docs/known-findings.md` describes the format."""

import contextlib
import hashlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, msgpack

from tfparity.errors import UsageError
from tfparity.locations import cache_root
from tfparity.results.records import Layer

FORMAT = 1
USER_FILE = Path("tfparity-known.toml")
SHIPPED = Path(__file__).parent
MAX_BYTES = 32 << 20
_PARSED_QUICKLY = 1500

Binding = Literal["python", "java", "dotnet"]
Device = Literal["cpu", "gpu", "cpu1", "xla"]
Version = Annotated[str, Meta(pattern=r"^\d|^unknown$")]
"""A TensorFlow for Python that is used from its source tree declares none."""
Results = dict[str, dict[str, str]]
"""Symptoms by case, then variant."""


class Entry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
    title: str = ""
    binding: Binding
    versions: tuple[Version, ...]
    device: Device = "cpu"
    layer: Layer = "unknown"
    evidence: str = ""
    upstream: str = ""
    note: str = ""
    flaky: bool = False
    results: Results


class Compared(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    binding: Binding
    version: Version
    device: Device = "cpu"
    cases: dict[str, tuple[int, int]]
    """How many of each case's variants were compared, and how many were unsupported."""


class KnownFile(Struct, frozen=True, forbid_unknown_fields=True):
    format: int = FORMAT
    finding: tuple[Entry, ...] = ()
    compared: tuple[Compared, ...] = ()


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"the known-findings file {path} is past the limit of {MAX_BYTES >> 20} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read the known-findings file {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"the known-findings file {path} is not UTF-8; save it as UTF-8") from error


def parse(text: str, path: Path) -> KnownFile:
    try:
        document = msgspec.toml.decode(text)
        if isinstance(found := document.get("format"), int) and found > FORMAT:
            raise UsageError(f"{path} has format {found}, from a newer tfparity; upgrade to read it")
        return msgspec.convert(document, KnownFile)
    except msgspec.DecodeError as error:
        raise UsageError(f"the known-findings file {path} is malformed: {error}") from error


def load(path: Path) -> KnownFile:
    text = read_text(path)
    if len(text) < _PARSED_QUICKLY:
        return parse(text, path)
    # TOML parses at about 1 MB a second, which would be most of a short run.
    parsed = cache_root() / "known" / hashlib.sha256(text.encode()).hexdigest()[:32]
    try:
        return msgpack.decode(parsed.read_bytes(), type=KnownFile)
    except (OSError, msgspec.DecodeError):
        known = parse(text, path)
        with contextlib.suppress(OSError):  # Setting a binding up says what is wrong with the cache.
            parsed.parent.mkdir(parents=True, exist_ok=True)
            parsed.write_bytes(msgpack.encode(known))
        return known
