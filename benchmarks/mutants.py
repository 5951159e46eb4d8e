"""Own builds of tensorflow-java with one fault each, which PIT's mutation engine plants in hand-written code."""

import os
import random
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from tfparity.bindings.java import maven
from tfparity.bindings.java.tracing import ASM
from tfparity.execution.tracing import Line, tracing
from tfparity.provision import inventory
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.target import Target

RELEASE = "java@1.1.0"
PIT = ("org.pitest:pitest:1.17.4", "org.pitest:pitest-entry:1.17.4", *ASM)
MODULES = ("tensorflow-framework", "tensorflow-core-api", "ndarray")


class Mutant(Struct, frozen=True):
    line: Line
    """Where the fault truly is."""
    number: int
    """Among those of its class."""
    description: str

    @property
    def owner(self) -> str:
        return self.line.method.rpartition(".")[0]

    def __str__(self) -> str:
        return f"{str(self.line).rpartition('/')[2]} {self.line.method.rpartition('.')[2]}: {self.description}"


def sample(module: str, seed: int, count: int = 40) -> list[Mutant]:
    """Drawn evenly from every fault that PIT can plant in the module. A shorter sample is the start of a longer one."""
    with tracing(Target(install(parse_spec(RELEASE)), "cpu")) as tracer:
        lines = {(line.method, line.number): line for line in tracer.lines if f"{module}/src/main/" in line.file}
    with tempfile.TemporaryDirectory() as scratch:
        listed = _mutate(sorted({method.rpartition(".")[0] for method, _ in lines}), Path(scratch))
    every = [
        Mutant(line, int(number), description)
        for owner, number, method, at, description in (row.split("\t") for row in listed.splitlines())
        # As in a run of PIT itself, static initialisers are left alone.
        if method != "<clinit>" and (line := lines.get((f"{owner}.{method}", int(at))))
    ]
    random.Random(seed).shuffle(every)
    return every[:count]


def builds(mutants: Sequence[Mutant | None]) -> Iterator[str]:
    """For each, the spec of a build that lasts until the next is asked for. None gives the release unchanged."""
    jars = [jar for jar in map(Path, install(parse_spec(RELEASE)).settings["classpath"]) if jar.name != "seed.jar"]
    with tempfile.TemporaryDirectory(prefix="planted-") as scratch:
        _mutate([f"{mutant.owner} {mutant.number}" for mutant in mutants if mutant], Path(scratch))
        (folder := Path(scratch, "jars")).mkdir()
        try:
            for mutant in mutants:
                for jar in jars:
                    (copy := folder / jar.name).unlink(missing_ok=True)
                    if not (mutant and _planted(jar, copy, mutant, Path(scratch))):
                        copy.symlink_to(jar)
                yield f"java@{folder}"
        finally:
            inventory.remove(inventory.Item("own", (Path(install(parse_spec(f"java@{folder}")).folder),)))


def _planted(jar: Path, copy: Path, mutant: Mutant, scratch: Path) -> bool:
    name = f"{mutant.owner.replace('.', '/')}.class"
    with zipfile.ZipFile(jar) as source:
        if name not in source.namelist():
            return False
        changed = (scratch / f"{mutant.owner}.{mutant.number}").read_bytes()
        with zipfile.ZipFile(copy, "w") as target:
            for member in source.namelist():
                target.writestr(member, changed if member == name else source.read(member))
    return True


def _mutate(rows: Sequence[str], scratch: Path) -> str:
    settings = install(parse_spec(RELEASE)).settings
    (scratch / "classes").write_text("".join(f"{row}\n" for row in rows))
    java = [
        f"{settings['java_home']}/bin/java",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        os.pathsep.join(maven.artifacts(*PIT)),
    ]
    command = [*java, str(Path(__file__).with_name("Mutate.java")), "classes", *settings["classpath"]]
    return subprocess.check_output(command, cwd=scratch, text=True)
