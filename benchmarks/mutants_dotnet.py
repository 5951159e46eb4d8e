"""An own build of TensorFlow.NET with faults planted in the IL of its hand-written code, one switched on at a time."""

import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from mutants import Mutant

from tfparity.bindings.dotnet.names import in_source
from tfparity.bindings.dotnet.tracing import ASSEMBLIES, complete, rewriter
from tfparity.execution.tracing import tracing
from tfparity.provision import inventory
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.target import Target

MODULES = tuple(name.removesuffix(".dll") for name in ASSEMBLIES)


def sample(spec: str, module: str, seed: int, count: int) -> list[Mutant]:
    """Drawn evenly from every fault that can be planted in the assembly, which must have its symbols beside it."""
    with tracing(Target(install(parse_spec(spec)), "cpu")) as tracer:
        lines = {(line.method, line.number): line for line in tracer.lines if not line.generated}
    with tempfile.TemporaryDirectory() as scratch:
        listed = _mutate(spec, module, [], Path(scratch))
    every = [
        Mutant(line, int(number), description)
        for number, method, at, description in (row.split("\t") for row in listed.splitlines())
        if (line := lines.get((in_source(method), int(at))))
    ]
    random.Random(seed).shuffle(every)
    return every[:count]


def builds(spec: str, module: str, mutants: Sequence[Mutant | None]) -> Iterator[str]:
    """As `mutants.builds`."""
    with tempfile.TemporaryDirectory(prefix="planted-") as scratch:
        _mutate(spec, module, [mutant.number for mutant in mutants if mutant], folder := Path(scratch))
        complete(folder, install(parse_spec(spec)))
        try:
            for mutant in mutants:
                (folder / "Mutate.on").write_text(str(mutant.number) if mutant else "")
                yield f"dotnet@{folder}"
        finally:
            inventory.remove(inventory.Item("own", (Path(install(parse_spec(f"dotnet@{folder}")).folder),)))


def _mutate(spec: str, module: str, numbers: list[int], folder: Path) -> str:
    build = install(parse_spec(spec))
    command = rewriter(build, [Path(__file__).with_name("Mutate.cs")])
    shutil.copy(command[-1], folder)
    command += [f"{build.settings['assemblies']}/{module}.dll", *map(str, numbers)]
    return subprocess.check_output(command, cwd=folder, env=os.environ | build.environment, text=True)
