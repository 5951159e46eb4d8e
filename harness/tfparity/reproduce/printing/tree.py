"""A recording as nested statements."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tfparity.worker.recording.events import Begin, Call, Code, End, Event, Forget, Raised, Returned, Role, Show


class Inexpressible(Exception):
    """The recording cannot be written as source. The message says why."""


@dataclass(eq=False)
class Line:
    """One host call."""

    value: int
    code: Code
    role: Role
    hint: str = ""
    loose: bool = False
    aside: bool = False
    returned: Returned | None = None
    raised: bool = False
    caption: str | None = None
    """Set when its failure is the thing to show."""

    @property
    def died(self) -> bool:
        return self.returned is None and not self.raised


@dataclass(eq=False)
class Print:
    caption: str
    code: Code = ()
    label: str = ""
    order: int = 0
    """Its place in the recording."""


@dataclass(eq=False)
class Block:
    kind: str
    code: Code = ()
    """The subject of a `with`, the count of a `repeat`, or what a `callback` returns."""
    parameters: tuple[Returned, ...] = ()
    items: list["Line | Print | Block"] = field(default_factory=list)
    raised: bool = False
    finished: bool = False
    """For a callback: it returned."""


Item = Line | Print | Block


@dataclass
class Tree:
    main: Block
    callbacks: dict[int, Block]

    def blocks(self) -> Iterator[Block]:
        pending = [self.main, *self.callbacks.values()]
        while pending:
            yield (block := pending.pop())
            pending += [item for item in block.items if isinstance(item, Block)]

    def lines(self) -> dict[int, Line]:
        return {item.value: item for block in self.blocks() for item in block.items if isinstance(item, Line)}


NO_ERROR = "no error"


def grow(events: Sequence[Event], captions: Mapping[str, str]) -> Tree:
    """Only the observations that have a caption are kept."""
    tree = Tree(Block("main"), {})
    lines: dict[int, Line] = {}
    open_blocks = {0: tree.main}
    for order, event in enumerate(events):
        items = next(reversed(open_blocks.values())).items
        if isinstance(event, Call):
            lines[event.value] = Line(event.value, event.code, event.role, event.hint, event.loose, event.aside)
            items.append(lines[event.value])
        elif isinstance(event, Returned):
            lines[event.value].returned = event
        elif isinstance(event, Raised):
            lines[event.value].raised = True
        elif isinstance(event, Begin):
            open_blocks[event.block] = block = Block(event.kind, event.code, event.parameters)
            if event.kind == "callback":
                # Of several calls, the last made the values that are used afterwards.
                tree.callbacks[event.block] = block
            else:
                items.append(block)
        elif isinstance(event, End):
            _close(open_blocks, event)
        elif isinstance(event, Forget):
            items[:] = [Block("scope", items=list(items))]
        elif isinstance(event, Show) and event.label in captions:
            _show(event, captions[event.label], items, lines, order)
    return tree


def _close(open_blocks: dict[int, Block], end: End) -> None:
    while end.block in open_blocks:
        number, block = open_blocks.popitem()
        if number == end.block and block.kind == "callback":
            block.code, block.raised, block.finished = end.result, end.raised, not end.raised


def _show(show: Show, caption: str, items: list[Item], lines: dict[int, Line], order: int) -> None:
    if show.raised is not None:
        lines[show.raised].caption = caption
    elif show.code:
        items.append(Print(caption, show.code, show.label if show.form == "value" else "", order))
    elif show.form == "outcome":
        items.append(Print(caption + NO_ERROR))
    else:
        items.append(Print(caption + "see whether that was logged above"))
