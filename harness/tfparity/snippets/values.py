"""Makes a copy of a snippet that tells the value of each variable, as it is assigned."""

import json

from msgspec import structs
from tree_sitter import Node

from tfparity.snippets.anatomy import BODY, Anatomy
from tfparity.snippets.language import Language, enclosing, inserted, text


def telling(anatomy: Anatomy, language: Language) -> list[Anatomy]:
    """The first that compiles is the one to run: only the compiler knows whether a last expression has a value."""
    found = language.parse(anatomy.code)
    places = [(_after(name), text(name)) for name in found["assigned"]]
    places += [(block.start_byte + 1, text(name)) for name in found["opened"] if (block := _block_of(name))]
    calls = [(place, f" {_call(n, name)}{name});") for n, (place, name) in enumerate(places) if place]
    copies = [calls] if calls else []
    for last in found["last"]:
        method = enclosing(last, found["method"])
        if (
            method
            and text(method.child_by_field_name("name")) == BODY
            and enclosing(last, found["block"]) == _block_of(method)
        ):
            label = " ".join(text(last).split())
            copies.insert(0, [(last.start_byte, _call(len(places), label)), (last.end_byte, ")"), *calls])
    return [structs.replace(anatomy, code=inserted(anatomy.code, each), tells_values=True) for each in copies]


def _call(place: int, label: str) -> str:
    return f"SnippetValues.show({place}, {json.dumps(label)}, "


def _after(node: Node) -> int:
    """The end of the statement that holds the node."""
    while node.parent and node.parent.type != "block":
        node = node.parent
    return node.end_byte


def _block_of(node: Node | None) -> Node | None:
    """The body of the nearest statement or method that has one, if that is a block."""
    while node and not node.child_by_field_name("body"):
        node = node.parent
    body = node and node.child_by_field_name("body")
    return body if body and body.type == "block" else None
