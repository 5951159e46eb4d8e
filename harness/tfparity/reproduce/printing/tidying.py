"""Removes the calls that nothing needs, adds the casts that a compiler needs, and inlines what is used once."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from tfparity.reproduce.printing.tree import Block, Item, Line, Print, Tree
from tfparity.worker.recording.events import Body, Code, Helper, Name, Part, Returned, Use

_INLINE_WIDTH = 84
_SHORT = 24
_TYPICAL_NAME = 8


class Style(Struct, frozen=True):
    tidy: bool
    """Otherwise every call is kept, each on a line of its own, and nothing is closed that the driver did not close."""
    exact: bool
    """Leaves nothing to inference: values are cast to their classes, or names are written in full."""


def tidy(tree: Tree, style: Style, finished: bool) -> None:
    """`finished` says that the recording goes on past the last thing to show."""
    _cut(tree, tree.main, finished)
    if style.tidy:
        _alias(tree)
    bodies: dict[int, Block] = {}
    _prune(tree, tree.main, set(), bodies, style)
    tree.callbacks = bodies
    _cast(tree, style)
    if style.tidy:
        counts = Counter(use.value for holder in _holders(tree) for use in _uses(holder.code))
        for block in list(tree.blocks()):
            _inline(block, counts)


def used_values(tree: Tree) -> set[int]:
    return {use.value for holder in _holders(tree) for use in _uses(holder.code)}


def escaping(tree: Tree, scopes: tuple[str, ...]) -> set[int]:
    """The values that are used outside the callback or loop that makes them."""
    found: set[int] = set()

    def visit(block: Block, visible: set[int]) -> None:
        visible = set(visible) if block.kind in scopes else visible
        visible.update(parameter.value for parameter in block.parameters)
        for item in [*block.items, Print("", block.code if block.kind == "callback" else ())]:
            found.update(use.value for use in _uses(item.code) if use.value not in visible)
            for inner in [item] if isinstance(item, Block) else _bodies(tree, item.code):
                visit(inner, visible)
            if isinstance(item, Line):
                visible.add(item.value)

    visit(tree.main, set())
    return found


def is_climax(tree: Tree, item: Item) -> bool:
    """Whether it shows something, or holds something that does."""
    if isinstance(item, Print) or (isinstance(item, Line) and (item.caption is not None or item.died)):
        return True
    inner = [item] if isinstance(item, Block) else _bodies(tree, item.code)
    return any(is_climax(tree, each) for block in inner for each in block.items)


def _cut(tree: Tree, block: Block, finished: bool) -> None:
    climaxes = [index for index, item in enumerate(block.items) if is_climax(tree, item)]
    # What follows a call that never returned was made inside it.
    died = [index for index in climaxes if isinstance(item := block.items[index], Line) and item.died]
    if died or (climaxes and finished):
        del block.items[(died[0] if died else climaxes[-1]) + 1 :]
        if isinstance(last := block.items[-1], Block) and last.kind == "with":
            _cut(tree, last, finished)


def _alias(tree: Tree) -> None:
    """A property that only leads back to a variable is replaced by it."""
    lines = tree.lines()
    for line in lines.values():
        first = line
        while first.returned and first.returned.same in lines:
            first = lines[first.returned.same]
        typed = line.returned is not None and line.returned.type
        if line.role == "path" and typed and first.role == "effect" and not first.aside:
            line.code = (Use(first.value),)


def _prune(tree: Tree, block: Block, needed: set[int], bodies: dict[int, Block], style: Style) -> None:
    def need(code: Code) -> None:
        needed.update(use.value for use in _uses(code))
        for part in code:
            if isinstance(part, Body) and part.block in tree.callbacks and part.block not in bodies:
                bodies[part.block] = body = tree.callbacks[part.block]
                need(body.code)
                _prune(tree, body, needed, bodies, style)

    kept: list[Item] = []
    for item in reversed(block.items):
        if isinstance(item, Block):
            _prune(tree, item, needed, bodies, style)
            if not item.items:
                continue
        elif isinstance(item, Line) and not (item.value in needed or _matters(item, block, style)):
            continue
        need(item.code)
        kept.append(item)
    block.items = kept[::-1]


def _matters(line: Line, block: Block, style: Style) -> bool:
    if line.caption is not None or line.died or (line.raised and block.raised):
        return True
    if style.tidy:
        return line.role == "effect" and not line.aside
    return line.role == "effect" or (line.role == "query" and not line.aside)


def _cast(tree: Tree, style: Style) -> None:
    """Casts a value where it is made; a path or a parameter has no such place, and is cast where it is used."""
    lines, used = tree.lines(), used_values(tree)
    narrow = {use.value for holder in _holders(tree) for use in _uses(holder.code) if use.narrow}
    parameters = {parameter.value: parameter for block in tree.blocks() for parameter in block.parameters}
    paths = {
        value: line
        for value, line in lines.items()
        if line.role == "path" and line.returned is not None and value in used
    }

    def cast(code: Code, returned: Returned | None) -> Code:
        kind = () if returned is None else (style.exact and returned.erased) or returned.type
        return ("(", *kind, ") ", *code) if kind else code

    def expanded(code: Code) -> Code:
        parts: list[Part] = []
        for index, part in enumerate(code):
            if not isinstance(part, Use) or not (part.value in paths or part.value in parameters):
                parts.append(part)
                continue
            path = paths.get(part.value)
            inner = (Use(part.value),) if path is None else expanded(path.code)
            if part.narrow:
                inner = _enclosed(cast(inner, parameters[part.value] if path is None else path.returned), code, index)
            parts += inner
        return tuple(parts)

    for holder in [holder for holder in _holders(tree) if not (isinstance(holder, Line) and holder.value in paths)]:
        holder.code = expanded(holder.code)
    for block in tree.blocks():
        block.items = [item for item in block.items if not (isinstance(item, Line) and item.value in paths)]
    for value, line in lines.items():
        generic = style.exact and line.returned is not None and line.returned.erased and line.role != "literal"
        if value not in paths and (value in narrow or (generic and value in used)):
            line.code = cast(("(", *line.code, ")") if line.loose else line.code, line.returned)
            line.loose = True


def _inline(block: Block, counts: Counter[int]) -> None:
    done: list[Item] = []
    for item in [*block.items, *([block] if block.kind == "callback" else [])]:
        shown = isinstance(item, Print)
        index = len(item.code)
        while (index := index - 1) >= 0:
            part = item.code[index]
            if not isinstance(part, Use) or counts[part.value] != 1:
                continue
            source = next((line for line in done if isinstance(line, Line) and line.value == part.value), None)
            if source is None or (source.returned and source.returned.resource):
                continue
            # Only a literal may overtake another call.
            if source.role != "literal" and (source is not _latest(done) or (shown and source.role == "effect")):
                continue
            inner = (
                _enclosed(source.code, item.code, index, isinstance(item, Line) and item.loose)
                if source.loose
                else source.code
            )
            code = (*item.code[:index], *inner, *item.code[index + 1 :])
            chained = _leads(item.code, index) and not _has_body(source.code)
            if (
                _width(code) <= _INLINE_WIDTH
                or chained
                or item is block
                or (source.role == "literal" and (_has_body(source.code) or _width(source.code) <= _SHORT))
            ):
                item.code = code
                done.remove(source)
                if isinstance(item, Line) and source.role != "literal" and item.role != "effect":
                    item.role = source.role
        if item is not block:
            done.append(item)
    block.items = done


def _latest(done: list[Item]) -> Item | None:
    return next((item for item in reversed(done) if not (isinstance(item, Line) and item.role == "literal")), None)


def _leads(code: Code, index: int) -> bool:
    """Whether the part is the receiver that the expression starts from, casts aside."""
    return not any(_uses(code[:index])) and _is_receiver(code, index) and (index == 0 or code[0] == "(")


def _is_receiver(code: Code, index: int) -> bool:
    following = code[index + 1] if index + 1 < len(code) else ""
    return isinstance(following, str) and following.lstrip("\0").startswith((".", "[", "("))


def _enclosed(inner: Code, code: Code, index: int, always: bool = False) -> Code:
    return ("(", *inner, ")") if always or _is_receiver(code, index) else inner


def _has_body(code: Code) -> bool:
    return any(isinstance(part, Body) for part in code)


def _width(code: Code) -> int:
    texts = (p.text if isinstance(p, Name) else p.name if isinstance(p, Helper) else p for p in code)
    return sum(len(text.replace("\0", "")) if isinstance(text, str) else _TYPICAL_NAME for text in texts)


def _holders(tree: Tree) -> Iterator[Item]:
    for block in tree.blocks():
        yield block
        yield from (item for item in block.items if not isinstance(item, Block))


def _uses(code: Code) -> Iterator[Use]:
    return (part for part in code if isinstance(part, Use))


def _bodies(tree: Tree, code: Code) -> list[Block]:
    return [tree.callbacks[part.block] for part in code if isinstance(part, Body) and part.block in tree.callbacks]
