"""GitHub's Markdown in which any text stays text."""

import re
from collections.abc import Iterable, Sequence

from tfparity.reports.markup import one_line, visible

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# An underscore inside a word marks nothing up, and op names are full of them.
_ACTIVE = re.compile(r"[<>&\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def text(raw: str) -> str:
    """One line, safe in a paragraph, a list item, a heading and a table cell."""
    line = _ACTIVE.sub(lambda found: _ENTITIES.get(found[0], "\\" + found[0]), one_line(raw))
    return _LIST_NUMBER.sub(r"\1\\\2", line)


def fenced(raw: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", raw))])
    return f"{fence}{language}\n{visible(raw).rstrip()}\n{fence}"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))


def document(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"
