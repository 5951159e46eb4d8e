"""A reproducer as top-level C# statements, with their project file."""

import re
from collections.abc import Set
from typing import final
from xml.sax.saxutils import escape

from tfparity.bindings.dotnet.sdk import keras, redist
from tfparity.bindings.dotnet.setup import OURS
from tfparity.cases.records import Statistic
from tfparity.locations import project
from tfparity.reproduce.printing.printer import Printer
from tfparity.reproduce.printing.tree import Block, Line
from tfparity.worker.recording.events import BREAK, Body, Code, Helper, Name
from tfparity.worker.recording.quoting import quoted

_PROJECT = """\
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <RollForward>Major</RollForward>
    <InvariantGlobalization>true</InvariantGlobalization>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="TensorFlow.NET" Version="{version}" />
    <PackageReference Include="{package}" Version="{core}" />{more}
    <Compile Remove="*Test.cs" />
  </ItemGroup>
</Project>
"""
_KERAS = '\n    <PackageReference Include="TensorFlow.Keras" Version="{}" />'
_STATISTIC = """\
static double {}(object shown)
{{
    var values = $"{{shown}}".Split('[').Last().TrimEnd(']').Split(", ").Select(double.Parse).ToArray();
    return {};
}}"""
_STATISTICS: dict[Statistic, str] = {
    "mean": "values.Average()",
    "deviation": "Math.Sqrt(values.Average(v => v * v) - Math.Pow(values.Average(), 2))",
    "least": "values.Min()",
    "greatest": "values.Max()",
    "growth": "values.Skip(1).Zip(values, (later, earlier) => later - earlier).Min()",
}


@final
class Language(Printer):
    file = "Repro.cs"
    command = "dotnet run"
    indent = "    "
    comment = "//"
    scopes = ("callback", "repeat", "scope")
    taken = frozenset({"tf", "keras"})
    _classes: Set[str] = frozenset()
    """Those of the `dotnet` project that the driver called. They become part of the program."""
    _uses_keras = False

    def whole(self, comments: list[str], body: list[str]) -> list[str]:
        usings, body, helpers = self.parts(body)
        return [*usings, "", *comments, *body, *helpers]

    def parts(self, body: list[str]) -> tuple[list[str], list[str], list[str]]:
        """The using directives, the statements and the helpers."""
        for name in sorted(self._classes):
            usings, _, declaration = (
                (project("dotnet") / f"{name}.cs").read_text("utf-8").partition(f"namespace {OURS};")
            )
            self.imports.update(re.findall(r"using (.*);", usings))
            self.helpers[declaration.strip()] = None
        if self.style.tidy:
            body = _in_one_scope(body)
        homes = sorted({"System", *self.imports}, key=lambda home: (home.startswith("static "), home))
        # Types have to follow the last local function.
        ordered = sorted(self.helpers, key=lambda helper: not helper.startswith("static "))
        helpers = [line for helper in ordered for line in ("", helper)]
        return [f"using {home};" for home in homes], body, helpers

    def statistic(self, name: Statistic) -> Helper:
        return Helper(name.title(), _STATISTIC.format(name.title(), _STATISTICS[name]), ("System.Linq",))

    def project(self) -> dict[str, str]:
        version = self.target.install.version
        package, core = redist(version, self.target.device == "gpu")
        more = _KERAS.format(keras(version) or "*") if self._uses_keras else ""
        return {"Repro.csproj": _PROJECT.format(version=escape(version), package=package, core=core, more=more)}

    def imported(self, name: Name) -> str:
        self._uses_keras |= "Tensorflow.Keras" in name.home
        if name.home == OURS:
            self._classes = {*self._classes, name.text}
            return name.text
        # TensorFlow.NET has a `Buffer` of its own.
        if (self.style.exact or name.text == "Buffer") and not name.home.startswith("static "):
            return f"{name.home}.{name.text}"
        self.imports.add(name.home)
        return name.text

    def bind(self, line: Line) -> list[str]:
        value = self.stored(line)
        return [f"{'' if line.value in self.escaping else 'var '}{self.name(line)} = {value};"]

    def declare_outside(self, line: Line) -> list[str]:
        return [
            f"{self.expression(line.returned.type if line.returned else ()) or 'object'} {self.name(line)} = default;"
        ]

    def discard(self, line: Line) -> list[str]:
        text = self.expression(line.code)
        return [f"{text};" if line.role == "effect" or (text.endswith(")") and not line.loose) else f"_ = {text};"]

    def printing(self, caption: str, code: Code = ()) -> list[str]:
        return [f"Console.WriteLine({quoted(caption)}{f' + {BREAK}{self.expression(code)}' if code else ''});"]

    def reporting(self, lines: list[str], caption: str) -> list[str]:
        return [
            "try",
            *self.braced(lines),
            "catch (Exception error)",
            *self.braced(self.printing(caption, ("error",))),
        ]

    def ignoring(self, lines: list[str]) -> list[str]:
        return ["try", *self.braced(lines), "catch (Exception) { }"]

    def block(self, block: Block) -> list[str]:
        if block.kind == "scope":
            # Locals live until their method ends, so what is to be collected needs a method of its own.
            name = self.fresh.new("prepare").title()
            return [f"void {name}()", *self.braced(self.statements(block)), f"{name}();"]
        counter = self.fresh.new("i")
        opening = f"for (var {counter} = 0; {counter} < {self.expression(block.code)}; {counter}++)"
        return [opening, *self.braced(self.statements(block))]

    def uncalled(self, body: Body) -> str:
        return 'delegate { throw new InvalidOperationException("never called"); }'

    def callback(self, block: Block) -> str:
        head, lines = self.arrow_function(block, "=>", "InvalidOperationException")
        return head if lines is None else "\n".join([head, *self.braced(lines)])

    def braced(self, lines: list[str]) -> list[str]:
        return ["{", *self.indented(lines), "}"]


def _in_one_scope(lines: list[str]) -> list[str]:
    """Unlike a user, the driver enters a graph anew for each step, and passes no feeds as an empty array."""
    kept: list[str] = []
    for line in lines:
        if kept and line.endswith(".as_default();") and kept[-1] == line.replace(".as_default();", ".Exit();"):
            kept.pop()
        else:
            kept.append(line.replace(f", {BREAK}new FeedItem[0])", ")"))
    return kept
