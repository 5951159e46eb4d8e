"""What a binding tells of its language, as `LANGUAGE` in its `snippets` module, and parsing by it with tree-sitter."""

import functools
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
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
    (an annotation), `call` and `call.on_object`. For showing values: `block`, `assigned` and `opened` (names of
    variables), `last` (the expression that ends a block), and `value` (an initial value that is no statement)."""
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

    def accepts(self, code: str) -> bool:
        """Whether it is all code, as a file's or as the members of a class."""
        parsed = (self.parse(each) for each in (code, f"class C {{\n{code}\n}}"))
        return any(not f["root"][0].has_error and (f["statement"] or f["method"] or f["import"]) for f in parsed)

    def bare(self, code: str) -> str:
        """Without comments and literals."""
        return replaced(code, self.parse(code)["prose"], lambda prose: "" if prose.startswith("/") else "0")


@functools.cache
def _query(grammar: tree_sitter.Language, file: Path) -> tree_sitter.Query:
    return tree_sitter.Query(grammar, file.read_text(encoding="utf-8"))


def languages() -> dict[str, Language]:
    return {name: binding.load("snippets").LANGUAGE for name, binding in BINDINGS.items() if binding.has("snippets")}


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def enclosing(node: Node, candidates: Container[Node]) -> Node | None:
    """The nearest of them around the node."""
    outer = node.parent
    while outer and outer not in candidates:
        outer = outer.parent
    return outer


def inserted(code: str, additions: Iterable[tuple[int, str]]) -> str:
    """Each addition goes before the byte at its place; those for one place keep their order."""
    source = bytearray(code.encode())
    for place, addition in sorted(additions, key=lambda each: each[0])[::-1]:
        source[place:place] = addition.encode()
    return source.decode()


def replaced(code: str, nodes: Iterable[Node], by: Callable[[str], str] = lambda _: "") -> str:
    """Of a node within another, only the outer one is replaced."""
    source, parts, end = code.encode(), [], 0
    for node in sorted(nodes, key=lambda n: (n.start_byte, -n.end_byte)):
        if node.start_byte >= end:
            parts += [source[end : node.start_byte].decode(), by(text(node))]
            end = node.end_byte
    return "".join(parts) + source[end:].decode()
