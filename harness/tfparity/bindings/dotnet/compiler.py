"""Compiles standalone C# against an install."""

from pathlib import Path

from tfparity.bindings.dotnet import BINDING
from tfparity.bindings.record import numbers
from tfparity.errors import SetupError
from tfparity.provision import store
from tfparity.reproduce.toolchain import Built, result_of, run_compiler
from tfparity.target import Install


def build(install: Install, files: list[Path]) -> list[Built]:
    assemblies = Path(install.settings["assemblies"])
    managed = [file for file in assemblies.glob("*.dll") if file != Path(install.settings["eager_paths"])]
    listing = files[0].parent / "references"
    listing.write_text("\n".join(map(str, [*_framework(install), *managed])), encoding="utf-8")
    # `csc` makes one assembly a start, so it builds a small program around its own library that makes many.
    libraries = [_roslyn(install) / f"Microsoft.CodeAnalysis{part}.dll" for part in ("", ".CSharp")]
    run_compiler(install, [*tool(install, [BINDING.folder / "CompileEach.cs"], libraries), listing, *files])
    # With no deps.json, .NET takes assemblies from the program's folder, and native libraries from theirs.
    beside = [*managed, *assemblies.glob("*.so*")]
    for file in files:
        link(beside, file.parent)
    return [result_of(file, *_running(install, file.parent / "Program.dll")) for file in files]


def tool(install: Install, sources: list[Path], libraries: list[Path]) -> list[str]:
    """The command that runs a program of ours, which is named for its first source. Its last word is the assembly."""

    def make(folder: Path) -> str:
        link(libraries, folder)
        made = folder / f"{sources[0].stem}.dll"
        references = [f'-r:"{path}"' for path in (*_framework(install), *libraries)]
        csc = [install.settings["dotnet"], _roslyn(install) / "csc.dll", "-noconfig", "-optimize", f'-out:"{made}"']
        run_compiler(install, [*csc, "-unsafe", *references, *(f'"{source}"' for source in sources)])
        return str(made)

    identity = (_roslyn(install), libraries, store.sources(*sources))
    return _running(install, store.entry("tools/csc", identity, str, make, lambda made: store.present([made])))


def _running(install: Install, assembly: str | Path) -> list[str]:
    return [install.settings["dotnet"], "exec", "--runtimeconfig", install.settings["runtime_config"], str(assembly)]


def _roslyn(install: Install) -> Path:
    return _newest(Path(install.settings["dotnet"]).parent / "sdk") / "Roslyn/bincore"


def _framework(install: Install) -> list[Path]:
    packs = Path(install.settings["dotnet"]).parent / "packs/Microsoft.NETCore.App.Ref"
    return sorted(_newest(packs).glob("ref/*/*.dll"))


def _newest(folder: Path) -> Path:
    versions = list(folder.glob("[0-9]*"))
    if not versions:
        raise SetupError(f"the .NET SDK has nothing in {folder}.\nInstall the whole SDK, with its targeting pack.")
    return max(versions, key=lambda version: numbers(version.name))


def link(files: list[Path], folder: Path) -> None:
    for file in files:
        (folder / file.name).symlink_to(file)
