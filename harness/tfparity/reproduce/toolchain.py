"""Compiles and runs standalone Java, C# or Python source against an install, with no harness or bridge."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from tfparity.bindings.record import numbers
from tfparity.errors import SetupError
from tfparity.execution.host import environment
from tfparity.provision import store
from tfparity.reproduce.processes import Ran, execute
from tfparity.target import Install, Target

COMPILE_SECONDS = 900
_COMPILERS = Path(__file__).parent / "compilers"


class Source(Struct, frozen=True):
    """One whole program. In Java, `name` less `.java` is its main class, which is in no package."""

    name: str
    text: str


class Built(Struct, frozen=True):
    command: tuple[str, ...]
    """Empty when it did not compile. The folder that it was built in must outlive its runs."""
    errors: str = ""
    """The compiler's messages."""


def build(install: Install, sources: Sequence[Source], folder: Path) -> list[Built]:
    """Compiles each source apart from the others, all in one start of the compiler, in new folders under `folder`."""
    if "image" in install.settings:
        from tfparity.reproduce import contained

        return contained.build(Target(install, "cpu"), sources, folder)
    files = [Path(tempfile.mkdtemp(dir=folder), source.name).absolute() for source in sources]
    for file, source in zip(files, sources, strict=True):
        file.write_text(source.text, encoding="utf-8")
    return _BUILDERS[install.spec.binding](install, files) if files else []


def run(target: Target, built: Built, timeout: float = 60.0, folder: Path | None = None) -> Ran:
    """Runs it with a worker's variables, in an empty folder or in one under the folder that `build` was given."""
    if "image" in target.install.settings:
        from tfparity.reproduce import contained

        return contained.run(target, built, timeout, folder)
    with tempfile.TemporaryDirectory(prefix="tfparity-") as empty:
        return execute(built.command, str(folder or empty), environment(target), timeout)


def _python(install: Install, files: list[Path]) -> list[Built]:
    return [Built((install.interpreter, str(file))) for file in files]


def _java(install: Install, files: list[Path]) -> list[Built]:
    java = [f"{install.settings['java_home']}/bin/java", *install.settings["options"], "-Dfile.encoding=UTF-8"]
    classpath = os.pathsep.join(install.settings["classpath"])
    _compile(install, [*java, _COMPILERS / "CompileEach.java", classpath, *files])
    java.append("-XX:-CreateCoredumpOnCrash")
    return [_built(file, *java, "-cp", f"{file.parent}{os.pathsep}{classpath}", file.stem) for file in files]


def _dotnet(install: Install, files: list[Path]) -> list[Built]:
    root = Path(install.settings["dotnet"]).parent
    dotnet = [install.settings["dotnet"], "exec", "--runtimeconfig", install.settings["runtime_config"]]
    assemblies = Path(install.settings["assemblies"])
    managed = [file for file in assemblies.glob("*.dll") if file != Path(install.settings["eager_paths"])]
    framework = sorted(_newest(root / "packs/Microsoft.NETCore.App.Ref").glob("ref/*/*.dll"))
    listing = files[0].parent / "references"
    listing.write_text("\n".join(map(str, [*framework, *managed])), encoding="utf-8")
    _compile(install, [*dotnet, _csharp_compiler(install, root, framework), listing, *files])
    # With no deps.json, .NET takes assemblies from the program's folder, and native libraries from theirs.
    beside = [*managed, *assemblies.glob("*.so*")]
    for file in files:
        _link(beside, file.parent)
    return [_built(file, *dotnet, str(file.parent / "Program.dll")) for file in files]


def _csharp_compiler(install: Install, root: Path, framework: list[Path]) -> str:
    """`csc` makes one assembly a start, so it builds a small program around its own library that makes many."""
    roslyn = _newest(root / "sdk") / "Roslyn/bincore"
    libraries = [roslyn / "Microsoft.CodeAnalysis.dll", roslyn / "Microsoft.CodeAnalysis.CSharp.dll"]
    source = _COMPILERS / "CompileEach.cs"

    def make(folder: Path) -> str:
        _link(libraries, folder)
        references = [f'-r:"{path}"' for path in (*framework, *libraries)]
        csc: list[str | Path] = [root / "dotnet", roslyn / "csc.dll", "-noconfig", f'-out:"{folder}/CompileEach.dll"']
        _compile(install, [*csc, *references, f'"{source}"'])
        return str(folder / "CompileEach.dll")

    return store.entry("tools/csc", (roslyn, store.sources(source)), str, make, lambda made: store.present([made]))


def _newest(folder: Path) -> Path:
    versions = list(folder.glob("[0-9]*"))
    if not versions:
        raise SetupError(f"the .NET SDK has nothing in {folder}.\nInstall the whole SDK, with its targeting pack.")
    return max(versions, key=lambda version: numbers(version.name))


def _link(files: list[Path], folder: Path) -> None:
    for file in files:
        (folder / file.name).symlink_to(file)


def _compile(install: Install, command: Sequence[str | Path]) -> None:
    ran = execute(command, None, install.environment, COMPILE_SECONDS)
    if ran.status != 0:
        cause = (ran.stderr or ran.stdout).strip()[:500] or ran.signal or "it took too long"
        raise SetupError(f"the compiler for {install.spec} did not run: {cause}")


def _built(file: Path, *command: str) -> Built:
    if (file.parent / "compiled").exists():
        return Built(command)
    return Built((), (file.parent / "errors").read_text(encoding="utf-8").replace(f"{file.parent}/", "").strip())


_BUILDERS = {"python": _python, "java": _java, "dotnet": _dotnet}
