"""Compiles standalone C# against an install."""

from pathlib import Path

from tfparity.bindings.dotnet import BINDING
from tfparity.bindings.record import numbers
from tfparity.errors import SetupError
from tfparity.provision import store
from tfparity.reproduce.toolchain import Built, result_of, run_compiler
from tfparity.target import Install


def build(install: Install, files: list[Path]) -> list[Built]:
    root = Path(install.settings["dotnet"]).parent
    dotnet = [install.settings["dotnet"], "exec", "--runtimeconfig", install.settings["runtime_config"]]
    assemblies = Path(install.settings["assemblies"])
    managed = [file for file in assemblies.glob("*.dll") if file != Path(install.settings["eager_paths"])]
    framework = sorted(_newest(root / "packs/Microsoft.NETCore.App.Ref").glob("ref/*/*.dll"))
    listing = files[0].parent / "references"
    listing.write_text("\n".join(map(str, [*framework, *managed])), encoding="utf-8")
    run_compiler(install, [*dotnet, _csharp_compiler(install, root, framework), listing, *files])
    # With no deps.json, .NET takes assemblies from the program's folder, and native libraries from theirs.
    beside = [*managed, *assemblies.glob("*.so*")]
    for file in files:
        _link(beside, file.parent)
    return [result_of(file, *dotnet, str(file.parent / "Program.dll")) for file in files]


def _csharp_compiler(install: Install, root: Path, framework: list[Path]) -> str:
    """`csc` makes one assembly a start, so it builds a small program around its own library that makes many."""
    roslyn = _newest(root / "sdk") / "Roslyn/bincore"
    libraries = [roslyn / "Microsoft.CodeAnalysis.dll", roslyn / "Microsoft.CodeAnalysis.CSharp.dll"]
    source = BINDING.folder / "CompileEach.cs"

    def make(folder: Path) -> str:
        _link(libraries, folder)
        references = [f'-r:"{path}"' for path in (*framework, *libraries)]
        csc: list[str | Path] = [root / "dotnet", roslyn / "csc.dll", "-noconfig", f'-out:"{folder}/CompileEach.dll"']
        run_compiler(install, [*csc, *references, f'"{source}"'])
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
