"""Turns what a program prints into something else: a statistic of it, or the subject of an assertion."""

from collections.abc import Callable

from tfparity.reproduce.printing.tree import Inexpressible, Item, Line, Print, Tree
from tfparity.worker.recording.events import Code, Helper, Returned, Use


def conclude(tree: Tree, last: Callable[[list[Code]], Item], as_text: Callable[[Code], Code]) -> None:
    """Keeps each shown value in a variable. `last` is given them all, and takes the place of the last."""
    places = [(block, item) for block in tree.blocks() for item in block.items if isinstance(item, Print) and item.code]
    if not places:
        raise Inexpressible("it shows no value")
    places.sort(key=lambda place: place[1].order)
    codes: list[Code] = []
    for value, (block, shown) in enumerate(places, -len(places)):
        code = shown.code if isinstance(shown.code[0], Helper) else as_text(shown.code)
        kept = Line(value, code, "effect", f"shown {shown.label}", returned=Returned(value, ("String",)))
        block.items[block.items.index(shown)] = kept if value < -1 else last([*codes, code])
        codes.append((Use(value),))


def unshown(tree: Tree) -> None:
    """Prints nothing of how the calls end, and lets their error through."""
    for block in tree.blocks():
        block.items = [item for item in block.items if not (isinstance(item, Print) and not item.code)]
        for line in (item for item in block.items if isinstance(item, Line) and item.caption is not None):
            line.caption, line.raised, line.returned = None, False, Returned(line.value)


def statement(*code: Code) -> Line:
    return Line(-1, tuple(part for piece in code for part in piece), "effect", returned=Returned(-1))
