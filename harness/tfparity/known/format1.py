"""Opens a known-findings file of format 1, which held findings and symptoms together."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert, structs

from tfparity.bindings import BINDINGS
from tfparity.known.findings import Entry, text_of
from tfparity.known.snapshot import Header, Recorded, Row, Snapshots
from tfparity.results.records import FAILING, FORMAT, Fact, Layer, Verdict
from tfparity.target import DEVICES

_Version = Annotated[str, Meta(pattern=r"^\d|^unknown$")]

_STRING = r'"""(?:\\.|[^\\])*?"{3,5}|' + r"'''.*?'{3,5}|" + r'"(?:\\.|[^"\\])*"|' + r"'[^']*'"
_TOKEN = re.compile(
    rf"{_STRING}|(?P<above>^[ \t]*)?(?P<comment>#[^\n]*)|^[ \t]*\[\[[ \t]*(?P<table>\w+)|^[ \t]*(?=\n)|[^\s#\"']+",
    re.MULTILINE | re.DOTALL,
)


class _Entry(Entry, frozen=True, kw_only=True, forbid_unknown_fields=True):
    binding: str
    versions: tuple[_Version, ...]
    device: str = "cpu"
    evidence: str = ""
    flaky: bool = False
    results: dict[str, dict[str, str]]


class _Compared(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    binding: str
    version: _Version
    device: str = "cpu"
    cases: dict[str, tuple[int, int]]


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    finding: tuple[_Entry, ...] = ()
    compared: tuple[_Compared, ...] = ()


def migrated(document: dict[str, Any]) -> tuple[list[Entry], Snapshots]:
    """An entry for each of the file's own, so one id may come twice."""
    file, snapshots = convert(document, _File), Snapshots()
    for kind, names in (("binding", BINDINGS), ("device", DEVICES)):
        for name in {getattr(record, kind) for record in (*file.finding, *file.compared)} - set(names):
            raise ValidationError(f"{name!r} is no {kind}; choose from {', '.join(names)}")

    def recorded(header: Header, case: str) -> Recorded:
        return snapshots.setdefault(header, {}).setdefault(case, Recorded(header))

    for section in file.compared:
        for case, (compared, _) in section.cases.items():
            recorded(Header(section.binding, section.version, section.device), case).count = compared
    for entry in file.finding:
        for version in entry.versions:
            for case, symptoms in entry.results.items():
                rows = {variant: _row(entry, symptom) for variant, symptom in symptoms.items()}
                recorded(Header(entry.binding, version, entry.device), case).rows |= rows
    return [Entry(id=e.id, title=e.title, upstream=e.upstream, note=e.note) for e in file.finding], snapshots


def rewritten(text: str, entries: list[Entry]) -> str:
    """The file in today's format. Each comment goes above the entry that it stood over or in."""
    comments = _comments(text)
    merged: dict[str, tuple[list[str], Entry]] = {}
    for index, entry in enumerate(entries, 1):
        above, first = merged.get(entry.id, ([], entry))
        merged[entry.id] = above + comments.pop(index, []), _joined(first, entry)
    head = [*(line for lines in comments.values() for line in lines), f"format = {FORMAT}\n"]
    return "\n".join(head + [line for above, entry in merged.values() for line in (*above, text_of(entry))])


def _row(entry: _Entry, symptom: str) -> Row:
    kind: Verdict = next((verdict for verdict in FAILING if symptom.startswith(verdict)), "differs")
    layer: Layer = entry.layer or "unknown"
    return Row(Fact("flaky" if entry.flaky else kind, symptom=symptom, format1=True), entry.id, layer, entry.evidence)


def _joined(first: Entry, second: Entry) -> Entry:
    """Releases could each have their own entry for a finding."""
    others = [said for said in (second.title, second.upstream) if said not in (first.title, first.upstream)]
    notes = (note for note in (second.note, *others) if note not in first.note)
    return structs.replace(first, note=" ".join([first.note, *notes]).strip())


def _comments(text: str) -> dict[int, list[str]]:
    """By the number of the entry; 0 is for those that belong to none."""
    found: dict[int, list[str]] = {}
    waiting: list[str] = []
    entries = owner = 0
    for token in _TOKEN.finditer(text):
        if token["table"]:
            entries += token["table"] == "finding"
            owner = entries if token["table"] == "finding" else 0
        if token["comment"]:
            waiting.append(token["comment"])
        if token["above"] is None:
            found.setdefault(owner, []).extend(waiting)
            waiting.clear()
    found.setdefault(owner, []).extend(waiting)
    return found
