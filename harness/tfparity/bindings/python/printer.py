"""A reproducer, or the counterpart of one, as a Python script."""

import sys
from typing import final

from tfparity.cases.records import Statistic
from tfparity.reproduce.printing.printer import Printer
from tfparity.reproduce.printing.tree import Block, Line
from tfparity.worker.recording.events import BREAK, Body, Code, Helper, Name

_STATISTIC = """\
def {}(shown):
    values = np.array(shown.rpartition("[")[2].strip("]").split(", "), float)
    return {}"""
_STATISTICS: dict[Statistic, str] = {
    "mean": "values.mean()",
    "deviation": "values.std()",
    "least": "values.min()",
    "greatest": "values.max()",
    "growth": "np.diff(values).min()",
}


@final
class Language(Printer):
    file = "repro.py"
    command = "python repro.py"
    indent = "    "
    comment = "#"
    snake = True
    scopes = ("callback", "scope")
    taken = frozenset({"tf", "tf_keras", "keras", *_STATISTICS})
    _definitions: tuple[str, ...] = ()
    """The functions that the statement being written refers to."""

    def whole(self, comments: list[str], body: list[str]) -> list[str]:
        standard = sorted(home for home in self.imports if home.partition(".")[0] in sys.stdlib_module_names)
        groups = (standard, sorted(self.imports - set(standard)))
        imports = [line for group in groups if group for line in (*(f"import {home}" for home in group), "")]
        helpers = [line for helper in self.helpers for line in ("", helper, "")]
        # Python would take the encoding of the file from a comment in its first two lines.
        return [*(imports or ["", ""]), *helpers, *([""] if helpers else []), *comments, *body]

    @staticmethod
    def as_text(code: Code) -> Code:
        return "str(", *code, ")"

    def statistic(self, name: Statistic) -> Helper:
        return Helper(name, _STATISTIC.format(name, _STATISTICS[name]), ("numpy as np",))

    def imported(self, name: Name) -> str:
        self.imports.add(name.home)
        return name.text

    def bind(self, line: Line) -> list[str]:
        value = self.expression(line.code)
        return self._statement(f"{self.name(line)} = {value}")

    def declare_outside(self, line: Line) -> list[str]:
        self.name(line)
        return []

    def discard(self, line: Line) -> list[str]:
        return self._statement(self.expression(line.code))

    def printing(self, caption: str, code: Code = ()) -> list[str]:
        text = ascii(caption.removesuffix(" ") if code else caption)
        quoted = text if '"' in text or "\\" in text else f'"{text[1:-1]}"'
        return self._statement(f"print({quoted}{f', {BREAK}{self.expression(code)}' if code else ''})")

    def reporting(self, lines: list[str], caption: str) -> list[str]:
        report = self.printing(caption, ('f"{type(error).__name__}: {error}"',))
        return ["try:", *self.indented(lines), "except Exception as error:", *self.indented(report)]

    def ignoring(self, lines: list[str]) -> list[str]:
        return ["try:", *self.indented(lines), "except Exception:", *self.indented(["pass"])]

    def block(self, block: Block) -> list[str]:
        if block.kind == "scope":
            return self._statement(f"{self.callback(block)}()")
        subject = self.expression(block.code)
        if block.kind == "repeat":
            opening = f"for _ in range({subject}):"
        elif (entered := block.parameters[0].value) in self.used:
            self.names[entered] = self.fresh.new("tape" if "Tape" in subject else "context")
            opening = f"with {subject} as {self.names[entered]}:"
        else:
            opening = f"with {subject}:"
        return [*self._statement(opening), *self.indented(self.statements(block))]

    def uncalled(self, body: Body) -> str:
        return "lambda *_: None"

    def callback(self, block: Block) -> str:
        names = ", ".join(self.parameters(block))
        if not block.items:
            return f"lambda{f' {names}' if names else ''}: {self.expression(block.code) or 'None'}"
        outer, self._definitions = self._definitions, ()
        lines = self.statements(block)
        lines += self._statement(f"return {self.expression(block.code)}") if block.code else []
        leaked = [self.names[value] for value in sorted(self.escaping) if _defines(block, value)]
        name = self.fresh.new("body")
        lines = [f"global {', '.join(leaked)}", *lines] if leaked else lines
        self._definitions = (*outer, f"def {name}({names}):", *self.indented(lines))
        return name

    def _statement(self, text: str) -> list[str]:
        definitions, self._definitions = self._definitions, ()
        return [*definitions, text]


def _defines(block: Block, value: int) -> bool:
    inner = any(_defines(item, value) for item in block.items if isinstance(item, Block))
    return inner or any(isinstance(item, Line) and item.value == value for item in block.items)
