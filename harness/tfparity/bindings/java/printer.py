"""A reproducer as one Java class, with its `pom.xml`."""

import re
from pathlib import Path
from typing import final
from xml.sax.saxutils import escape

from tfparity.bindings.record import numbers
from tfparity.cases.records import Statistic
from tfparity.reproduce.printing.printer import Printer
from tfparity.reproduce.printing.tree import Block, Item, Line
from tfparity.worker.recording.events import BREAK, Body, Code, Helper, Name, Use
from tfparity.worker.recording.quoting import quoted

_POM = """\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>repro</groupId>
  <artifactId>repro</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <exec.mainClass>Repro</exec.mainClass>
    <exec.cleanupDaemonThreads>false</exec.cleanupDaemonThreads>
  </properties>
  <dependencies>
{}
  </dependencies>
  <build>
    <sourceDirectory>.</sourceDirectory>
    <testSourceDirectory>.</testSourceDirectory>
    <plugins>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
    </plugins>
  </build>
</project>
"""
_STATISTIC = r"""static double {}(Object shown) {{
  var words = shown.toString().replaceFirst(".*\\[", "").split("[,\\] ]+");
  var values = Arrays.stream(words).mapToDouble(Double::parseDouble).toArray();
  return {};
}}"""
_MEAN = "Arrays.stream(values).average().getAsDouble()"
_STATISTICS: dict[Statistic, str] = {
    "mean": _MEAN,
    "deviation": f"Math.sqrt(Arrays.stream(values).map(v -> v * v).sum() / values.length{BREAK}"
    f" - Math.pow({_MEAN}, 2))",
    "least": "Arrays.stream(values).min().getAsDouble()",
    "greatest": "Arrays.stream(values).max().getAsDouble()",
    "growth": f"java.util.stream.IntStream.range(1, values.length){BREAK}"
    ".mapToDouble(i -> values[i] - values[i - 1]).min().getAsDouble()",
}


@final
class Language(Printer):
    file = "Repro.java"
    command = "mvn -q compile exec:java"
    indent = "  "
    comment = "//"
    _test = ""
    """The JUnit class of the `java` project, when the driver called it. It becomes part of the program."""

    @property
    def uses_framework(self) -> bool:
        return any(".framework." in home and ".proto." not in home for home in self.imports)

    def whole(self, comments: list[str], body: list[str]) -> list[str]:
        main = ["public static void main(String[] args) throws Exception {", *self.indented(body), "}"]
        return self.unit("Repro", comments, main)

    def unit(self, name: str, comments: list[str], method: list[str]) -> list[str]:
        imports = [f"import {home};" for home in sorted(self.imports) if home.rpartition(".")[0] != "java.lang"]
        test = ["", f"class{self._test.rstrip()}"] if self._test else []
        helpers = [line for helper in self.helpers for line in ("", helper)]
        return [*imports, "", *comments, f"public class {name} {{", *self.indented([*method, *helpers]), "}", *test]

    def statistic(self, name: Statistic) -> Helper:
        return Helper(name, _STATISTIC.format(name, _STATISTICS[name]), ("java.util.Arrays",))

    def project(self) -> dict[str, str]:
        install = self.target.install
        natives = "api" if numbers(install.version) < (1, 0) else "native"
        platform = "linux-x86_64-gpu" if self.target.device == "gpu" else "linux-x86_64"
        wanted = [
            ("org.tensorflow", "tensorflow-core-api", install.version, ""),
            ("org.tensorflow", f"tensorflow-core-{natives}", install.version, platform),
        ]
        if self.uses_framework:
            wanted.append(("org.tensorflow", "tensorflow-framework", install.version, ""))
        for jar in install.settings["classpath"]:
            if javacpp := re.fullmatch(r"javacpp-(.+)-linux-x86_64\.jar", Path(jar).name):
                wanted.append(("org.bytedeco", "javacpp", javacpp[1], "linux-x86_64"))
            if junit := re.fullmatch(r"junit-jupiter-api-(.+)\.jar", Path(jar).name):
                wanted.append(("org.junit.jupiter", "junit-jupiter-api", junit[1], ""))
        return {"pom.xml": _POM.format("\n".join(map(_dependency, wanted)))}

    def imported(self, name: Name) -> str:
        package, _, simple = name.home.rpartition(".")
        if package == "tfparity":
            head, _, self._test = self.target.install.settings["seed_source"].partition("public class")
            self.imports.update(re.findall(r"import (.*);", head))
            return name.text
        if any(home != name.home and home.endswith(f".{simple}") for home in self.imports):
            return f"{package}.{name.text}"
        self.imports.add(name.home)
        return name.text

    def reference(self, value: int) -> str:
        return super().reference(value) + (".get()" if value in self.escaping else "")

    def bind(self, line: Line) -> list[str]:
        value = self.stored(line)
        return [
            f"{self.name(line)}.set({value});" if line.value in self.escaping else f"var {self.name(line)} = {value};"
        ]

    def declare_outside(self, line: Line) -> list[str]:
        holder = self.imported(Name("java.util.concurrent.atomic.AtomicReference", "AtomicReference"))
        kind = self.expression(line.returned.type if line.returned else ()) or "Object"
        return [f"var {self.name(line)} = new {holder}<{kind}>();"]

    def discard(self, line: Line) -> list[str]:
        text = self.expression(line.code)
        return [f"{text};"] if line.role == "effect" or (text.endswith(")") and not line.loose) else self.bind(line)

    def closing(self, line: Line, block: Block, rest: list[Item]) -> list[str]:
        scoped = block.kind not in ("callback", "scope") and line.value not in self.escaping
        if not (scoped and line.returned and line.returned.resource):
            return []
        if any(other.code[:2] == (Use(line.value), ".close(") for other in self.tree.lines().values()):
            return []
        opening = f"try ({self.bind(line)[0].removesuffix(';')}) {{"
        return [opening, *self.indented(self.statements(block, rest)), "}"]

    def printing(self, caption: str, code: Code = ()) -> list[str]:
        return [
            f"System.out.println({quoted(caption, octal=True)}{f' + {BREAK}{self.expression(code)}' if code else ''});"
        ]

    def reporting(self, lines: list[str], caption: str) -> list[str]:
        report = [*self.printing(caption, ("error",)), "error.printStackTrace();"]
        return ["try {", *self.indented(lines), "} catch (Throwable error) {", *self.indented(report), "}"]

    def ignoring(self, lines: list[str]) -> list[str]:
        return ["try {", *self.indented(lines), "} catch (Throwable ignored) {", "}"]

    def block(self, block: Block) -> list[str]:
        if block.kind == "scope":
            return self.statements(block)  # The JVM collects a local after its last use.
        counter = self.fresh.new("i")
        opening = f"for (int {counter} = 0; {counter} < {self.expression(block.code)}; {counter}++) {{"
        return [opening, *self.indented(self.statements(block)), "}"]

    def uncalled(self, body: Body) -> str:
        names = ", ".join(self.fresh.new("unused") for _ in range(body.arity))
        return f'({names}) -> {{ throw new IllegalStateException("never called"); }}'

    def callback(self, block: Block) -> str:
        head, lines = self.arrow_function(block, "->", "IllegalStateException")
        return head if lines is None else "\n".join([f"{head} {{", *self.indented(lines), "}"])


def _dependency(parts: tuple[str, ...]) -> str:
    tags = zip(("groupId", "artifactId", "version", "classifier"), parts, strict=True)
    inner = "".join(f"      <{tag}>{escape(value)}</{tag}>\n" for tag, value in tags if value)
    return f"    <dependency>\n{inner}    </dependency>"
