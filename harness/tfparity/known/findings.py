"""The known-findings file: what people say of each finding. Nothing in it decides whether a run passes."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct, structs

from tfparity.results.records import FORMAT, Impact, Layer


class Entry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
    title: str = ""
    layer: Layer | None = None
    impact: Impact | None = None
    ordinary: bool | None = None
    """These three correct what was worked out."""
    upstream: str = ""
    note: str = ""
    workaround: str = ""
    """What a user can do instead. Only one that has been run belongs here."""
    fixed: str = ""
    """The first release without it, where the snapshots cannot tell."""
    covers: tuple[str, ...] = ()
    """Other ids whose results belong to this finding."""


class Findings(Struct, frozen=True, forbid_unknown_fields=True):
    format: int = FORMAT
    finding: tuple[Entry, ...] = ()


def by_id(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Also by each id that an entry covers. A later entry wins."""
    return {name: entry for entry in entries for name in (entry.id, *entry.covers)}


def text_of(entry: Entry) -> str:
    import tomlkit

    fields = structs.asdict(entry).items()
    return "[[finding]]\n" + tomlkit.dumps({name: value for name, value in fields if value or value is False})
