"""A known-findings file as blocks of text, one for each table, so that a change rewrites its own block alone."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import tomlkit
import tomllib
from msgspec import structs

from tfparity.errors import UsageError
from tfparity.known.file import FORMAT, Compared, Entry, parse, read_text

R = TypeVar("R", Entry, Compared)

# A block starts at the comments that lie directly above its header.
_START = re.compile(r"(?m)^(?:[ \t]*#.*\n)*+(?P<header>[ \t]*\[\[)?")
_COMMENT = re.compile(r"(?m)^[ \t]*(#.*)")


@dataclass(eq=False)
class Block(Generic[R]):
    record: R | None
    """What it is to say; None removes it."""
    stored: R | None = None
    text: str = ""


class Document:
    """Change or append blocks, then `save`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        text = read_text(path) if path.exists() else f"format = {FORMAT}\n"
        self.stored = parse(text, path)
        head, *pieces = _pieces(text)
        # An array before the first table, even `finding = []`, could not be added to; its entries become tables.
        inline, kept = parse(head, path), tomlkit.parse(head)
        for name in ("finding", "compared"):
            kept.pop(name, None)
        self._head = _with_comments(tomlkit.dumps(kept), head)
        self.findings: list[Block[Entry]] = [Block(entry) for entry in inline.finding]
        self.compared: list[Block[Compared]] = [Block(section) for section in inline.compared]
        for piece in pieces:
            part = parse(piece, path)
            self.findings += [Block(entry, entry, piece) for entry in part.finding]
            self.compared += [Block(section, section, piece) for section in part.compared]

    def save(self) -> None:
        texts = [self._head, *map(_written, self.findings), *map(_written, self.compared)]
        text = "\n\n".join(each.strip("\n") for each in texts if each.strip()) + "\n"
        parse(text, self._path)
        final = self._path.resolve()
        partial = final.with_name(f".{final.name}.partial")
        try:
            partial.write_text(text, encoding="utf-8")
            partial.replace(final)
        except OSError as error:
            raise UsageError(f"cannot write {self._path}: {error.strerror}") from error


def _pieces(text: str) -> list[str]:
    pieces, start = [], 0
    for found in _START.finditer(text):
        if found["header"]:
            try:
                tomllib.loads(text[start : found.start()])
            except tomllib.TOMLDecodeError:
                continue  # It only looks like a header, inside a long string.
            pieces.append(text[start : found.start()])
            start = found.start()
    return [*pieces, text[start:]]


def _written(block: Block[R]) -> str:
    if block.record == block.stored:
        return block.text
    text = ""
    if block.record:
        name = "finding" if isinstance(block.record, Entry) else "compared"
        document: Any = tomlkit.parse(block.text.rstrip() + "\n" if block.text else f"[[{name}]]\n")
        _update(document[name][0], _fields(block.stored) if block.stored else {}, _fields(block.record))
        text = tomlkit.dumps(document)
    return _with_comments(text, block.text)


def _with_comments(text: str, before: str) -> str:
    """The comments of what was removed stay, for their author to judge."""
    kept = set(_COMMENT.findall(text))
    return text + "".join(f"{comment}\n" for comment in _COMMENT.findall(before) if comment not in kept)


def _fields(record: Entry | Compared) -> dict[str, Any]:
    return {name: value for name, value in structs.asdict(record).items() if value or isinstance(value, dict)}


def _update(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    # tomlkit misplaces what is added beside dotted keys, so those are written anew.
    dotted = {key.key for key, _ in table.value.body if key and key.is_dotted()}
    for key in dotted | (old.keys() - new.keys()):
        table.pop(key, None)
    old = {key: value for key, value in old.items() if key not in dotted}
    if not any(isinstance(value, dict) for value in new.values()):
        # Otherwise tomlkit searches the whole table for the place of each new key.
        table.value.parsing(True)
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        if isinstance(value, dict):
            if key not in table:
                table[key] = {}
            _update(table[key], old.get(key, {}), value)
        else:
            table[key] = list(value) if isinstance(value, tuple) else value
