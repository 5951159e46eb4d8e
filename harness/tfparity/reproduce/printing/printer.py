"""What printing is in every language: walking the statements, naming values, and wrapping long lines."""

import itertools
import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct

from tfparity.cases.records import Statistic
from tfparity.reproduce.printing import tidying
from tfparity.reproduce.printing.naming import Names
from tfparity.reproduce.printing.tidying import Style
from tfparity.reproduce.printing.tree import NO_ERROR, Block, Inexpressible, Item, Line, Print, Tree
from tfparity.target import Target
from tfparity.worker.recording.events import BREAK, Body, Code, Helper, Name, Use, joined

WIDTH = 108


class Script(Struct, frozen=True):
    """What a reproducer says besides its calls."""

    comments: tuple[str, ...]
    expected: str = ""
    """Printed just before the last thing that is shown."""
    closing: str = ""
    """Printed last, by a program that is not meant to get that far."""
    rounds: int = 1


class Syntax(Protocol):
    """What a binding's printer has to give. Statements are lists of lines, not yet indented or wrapped."""

    file: str
    command: str
    indent: str
    comment: str

    def whole(self, comments: list[str], body: list[str]) -> list[str]: ...
    def imported(self, name: Name) -> str: ...
    def statistic(self, name: Statistic) -> Helper:
        """A function that computes it of the numbers in a text that shows them."""

    def bind(self, line: Line) -> list[str]: ...
    def declare_outside(self, line: Line) -> list[str]: ...
    def discard(self, line: Line) -> list[str]: ...
    def printing(self, caption: str, code: Code = ()) -> list[str]: ...
    def reporting(self, lines: list[str], caption: str) -> list[str]: ...
    def ignoring(self, lines: list[str]) -> list[str]: ...
    def block(self, block: Block) -> list[str]: ...
    def callback(self, block: Block) -> str: ...
    def uncalled(self, body: Body) -> str:
        """A callback that the binding never called, and of which nothing is known."""


class Printer(Syntax):
    """Each subclass is `final`, so that mypy names any part of the syntax that it lacks."""

    snake = False
    scopes: tuple[str, ...] = ("callback", "repeat")
    taken: frozenset[str] = frozenset()

    def __init__(self, target: Target, tree: Tree, style: Style) -> None:
        self.target = target
        self.tree = tree
        self.style = style
        self.imports: set[str] = set()
        self.helpers: dict[str, None] = {}
        self.fresh = Names(self.snake, set(self.taken))
        self.names: dict[int, str] = {}
        self._labels = {
            uses[0].value: item.label
            for block in tree.blocks()
            for item in block.items
            if isinstance(item, Print) and len(uses := [part for part in item.code if isinstance(part, Use)]) == 1
        }

        # A constant is best named for the parameter that it is passed as.
        self._parameters = {
            after.value: keyword[1]
            for line in tree.lines().values()
            for before, after in itertools.pairwise(line.code)
            if isinstance(after, Use) and isinstance(before, str) and (keyword := re.fullmatch(r"(\w+)(=|: )", before))
        }

    @staticmethod
    def as_text(code: Code) -> Code:
        return '"" + ', *code

    def measure(self, statistic: Statistic, shown: list[Code]) -> Code:
        return self.statistic(statistic), "(", *joined(shown, f' + ", " + {BREAK}'), ")"

    def source(self, script: Script, whole: Callable[[list[str], list[str]], list[str]] | None = None) -> str:
        """`whole` frames the comments and statements, if they are not to be a program."""
        self.used = tidying.used_values(self.tree)
        self.escaping = tidying.escaping(self.tree, self.scopes)
        items = self.tree.main.items
        opening = [Print(script.expected)] if script.expected else []
        last = max((index for index, item in enumerate(items) if tidying.is_climax(self.tree, item)), default=0)
        items += [Print(script.closing)] if script.closing else []
        if script.rounds > 1:
            items[:] = [*opening, Block("repeat", (str(script.rounds),), items=list(items))]
        else:
            items[last:last] = opening
        lines = self.tree.lines()
        if missing := self.escaping - set(lines):
            raise Inexpressible(f"{len(missing)} of its values come from calls that were not recorded")
        declarations = [text for value in sorted(self.escaping) for text in self.declare_outside(lines[value])]
        body = [*declarations, *self.statements(self.tree.main)]
        # All but printable ASCII is escaped, so nothing can end a comment. A compiler may trip on a split escape.
        said = (
            line for text in script.comments for line in textwrap.wrap(text, WIDTH, max_lines=4, break_on_hyphens=False)
        )
        comments = [f"{self.comment} {line.encode('unicode_escape').decode()}" for line in said]
        text = (whole or self.whole)(comments, body)
        return "".join(f"{wrapped.rstrip()}\n" for line in text for wrapped in self._wrap(line))

    def statements(self, block: Block, items: Sequence[Item] | None = None) -> list[str]:
        texts: list[str] = []
        remaining = list(block.items if items is None else items)
        while remaining:
            item = remaining.pop(0)
            if isinstance(item, Print):
                texts += self.printing(item.caption, item.code)
            elif isinstance(item, Block):
                texts += self.block(item)
            elif item.caption is not None:
                texts += self.reporting([*self.discard(item), *self.printing(item.caption + NO_ERROR)], item.caption)
            elif item.raised and not block.raised:
                texts += self.ignoring(self.discard(item))
            elif item.value not in self.used:
                texts += self.discard(item)
            elif self.style.tidy and (scope := self.closing(item, block, remaining)):
                return [*texts, *scope]
            else:
                texts += self.bind(item)
        return texts

    def expression(self, code: Code) -> str:
        texts = []
        for part in code:
            if isinstance(part, str):
                texts.append(part)
            elif isinstance(part, Use):
                texts.append(self.reference(part.value))
            elif isinstance(part, Name):
                texts.append(self.imported(part))
            elif isinstance(part, Body):
                texts.append(
                    self.callback(body) if (body := self.tree.callbacks.get(part.block)) else self.uncalled(part)
                )
            elif isinstance(part, Helper):
                self.helpers[part.source] = None
                self.imports.update(part.imports)
                texts.append(part.name)
            else:
                raise Inexpressible(part.reason)
        return "".join(texts)

    def name(self, line: Line) -> str:
        if line.value not in self.names:
            kind = line.returned.hint if line.returned else ""
            role = self._parameters.get(line.value, "") if line.hint in ("constant", "") else ""
            hints = (kind,) if kind == "tf" else (self._labels.get(line.value, ""), role, line.hint, kind)
            self.names[line.value] = self.fresh.new(*hints)
        return self.names[line.value]

    def stored(self, line: Line) -> str:
        """Its value, as the type of a variable that was declared before it."""
        kind = line.returned.type if line.returned and line.value in self.escaping and not line.loose else ()
        return self.expression(("(", *kind, ") ", *line.code) if kind else line.code)

    def parameters(self, block: Block) -> list[str]:
        self.names.update({each.value: self.fresh.new(each.hint, "x") for each in block.parameters})
        return [self.names[each.value] for each in block.parameters]

    def arrow_function(self, block: Block, arrow: str, error: str) -> tuple[str, list[str] | None]:
        """A callback in a language with braces: its head and its statements, or all of it when it is one expression."""
        names = self.parameters(block)
        head = f"{names[0]} {arrow}" if len(names) == 1 else f"({', '.join(names)}) {arrow}"
        lines = self.statements(block)
        if block.code and not lines:
            return f"{head} {self.expression(block.code)}", None
        if block.code:
            lines.append(f"return {self.expression(block.code)};")
        elif not block.finished:
            lines.append(f'throw new {error}("the call above did not fail");')
        return head, lines

    def reference(self, value: int) -> str:
        if value not in self.names:
            raise Inexpressible("a callback uses a value that is made after it")
        return self.names[value]

    def indented(self, lines: Sequence[str]) -> list[str]:
        return [self.indent + part for line in lines for part in line.split("\n")]

    def closing(self, line: Line, block: Block, rest: list[Item]) -> list[str]:
        """The rest of the block as the scope of this value, if it is one that the program should close."""
        return []

    def project(self) -> dict[str, str]:
        """The other files that it takes to run the source."""
        return {}

    def _wrap(self, line: str) -> list[str]:
        if "\n" in line:
            return [wrapped for part in line.split("\n") for wrapped in self._wrap(part)]
        margin = " " * (len(line) - len(line.lstrip()) + 4)
        lines, (text, *pieces) = [], line.split(BREAK)
        # Each place to break, with how deep in brackets it is: the shallowest that fills half a line is the best.
        breaks: list[tuple[int, int]] = []
        depth = _depth(text)
        for piece in pieces:
            breaks.append((len(text), depth))
            text, depth = text + piece, depth + _depth(piece)
            while len(text) > WIDTH and breaks:
                at, _ = min(breaks, key=lambda place: (place[0] < WIDTH // 3, place[1], -place[0]))
                lines.append(text[:at])
                text = margin + text[at:]
                breaks = [(place - at + len(margin), deep) for place, deep in breaks if place > at]
        return [*lines, text]


def _depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
