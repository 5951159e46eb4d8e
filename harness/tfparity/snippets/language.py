"""What a binding tells of its language, as `LANGUAGE` in its `snippets` module, and parsing by it with tree-sitter."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import tree_sitter
from msgspec import Struct
from tree_sitter import Node

from tfparity.bindings import BINDINGS

Found = defaultdict[str, list[Node]]
"""By the name of a capture, in the order of the text; `root` is the whole."""


class Language(Struct, frozen=True):
    grammar: Callable[[], object]
    query: Path
    """It captures `prose` (comments and literals), `import`, `dropped` (such as a package), `type`, `method`,
    `statement`, `member` (what cannot be a statement), `local` (what cannot be a member), and the names in `mark`
    (an annotation), `call` and `call.on_object`."""
    signs: str
    """A pattern for code that is surely in this language."""
    method: str
    """The heading of a method around loose statements, with `{}` for its name."""
    compiler_error: str
    """A pattern whose groups say what one error is."""

    def parse(self, code: str) -> Found:
        grammar = tree_sitter.Language(self.grammar())
        root = tree_sitter.Parser(grammar).parse(code.encode()).root_node
        found = tree_sitter.QueryCursor(_query(grammar, self.query)).captures(root) | {"root": [root]}
        return defaultdict(list, {name: sorted(set(each), key=lambda n: n.byte_range) for name, each in found.items()})


@functools.cache
def _query(grammar: tree_sitter.Language, file: Path) -> tree_sitter.Query:
    return tree_sitter.Query(grammar, file.read_text(encoding="utf-8"))


def languages() -> dict[str, Language]:
    return {name: binding.load("snippets").LANGUAGE for name, binding in BINDINGS.items() if binding.has("snippets")}


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def within(outer: Node, nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte]


def replaced(code: str, nodes: Iterable[Node], by: Callable[[str], str] = lambda _: "") -> str:
    """Of a node within another, only the outer one is replaced."""
    source, parts, end = code.encode(), [], 0
    for node in sorted(nodes, key=lambda n: (n.start_byte, -n.end_byte)):
        if node.start_byte >= end:
            parts += [source[end : node.start_byte].decode(), by(text(node))]
            end = node.end_byte
    return "".join(parts) + source[end:].decode()
