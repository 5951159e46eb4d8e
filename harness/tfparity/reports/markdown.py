"""GitHub's Markdown in which any text stays text."""

import re
from collections.abc import Iterable, Sequence

from tfparity.reports.markup import one_line, visible

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# An underscore inside a word marks nothing up, and op names are full of them.
_ACTIVE = re.compile(r"[<>&\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\d)[.)](?= |$)")


def text(raw: str) -> str:
    """One line, safe in a paragraph, a list item, a heading and a table cell."""
    line = one_line(raw)
    return _ACTIVE.sub(lambda found: _escaped(found, line), line)


def _escaped(found: re.Match[str], line: str) -> str:
    if found[0] in ".)" and not line[: found.start()].isdecimal():
        return found[0]
    return _ENTITIES.get(found[0], "\\" + found[0])


def fenced(raw: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", raw))])
    return f"{fence}{language}\n{visible(raw).rstrip()}\n{fence}"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))


def document(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"
