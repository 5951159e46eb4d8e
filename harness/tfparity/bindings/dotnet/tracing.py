"""TensorFlow.NET with a probe on each line, or on each method where a build has no symbols."""

import re
from pathlib import Path

from msgspec import structs

from tfparity.bindings.dotnet import BINDING, compiler
from tfparity.bindings.dotnet.names import in_source
from tfparity.provision import conda, store
from tfparity.provision.tools import run
from tfparity.target import Install

ASSEMBLIES = ("Tensorflow.Binding.dll", "Tensorflow.Keras.dll")
CURE = "Check that the folder holds a whole build of TensorFlow.NET."
# Later SDKs leave Mono.Cecil out, and an own build must not need NuGet.
_CECIL = ("dotnet-sdk=6.0.428", "lib/dotnet/sdk/6.0.428/Sdks/Microsoft.NET.ILLink.Tasks/tools/net6.0/Mono.Cecil.dll")
_SOURCES = [BINDING.folder / name for name in ("AddProbes.cs", "Probes.cs")]
# The other `gen_*` classes are written by hand.
_GENERATED = re.compile(r"\.gen_((array|functional|io|list|math|nn|resource_variable)_)?ops\.")
_TAGS = {"0.150.0": "v0.150.0-BERT-Model", "0.110.4": "v0.110.4-Transformer-Model"}


def traced(install: Install) -> tuple[Install, Path]:
    def build(folder: Path) -> str:
        adding = rewriter(install, _SOURCES)
        probed = [file for name in ASSEMBLIES if (file := Path(install.settings["assemblies"], name)).is_file()]
        run(f"adding probes to {install.spec}", [*adding, "probes.tsv", *probed], folder, CURE, install.environment)
        complete(folder, install)
        compiler.link([Path(adding[-1])], folder)
        rows = (row.split("\t") for row in (folder / "probes.tsv").read_text(encoding="utf-8").splitlines())
        (folder / "lines.tsv").write_text("".join(_row(*row) for row in rows), encoding="utf-8")
        return str(folder)

    folder = store.entry(
        f"traced/{install.spec.binding}",
        (str(install.spec), store.sources(*_SOURCES, BINDING.folder / "Rewriting.cs", Path(__file__))),
        str,
        build,
        lambda made: install.fingerprint + store.present([Path(made, "lines.tsv"), *sorted(Path(made).glob("*.dll"))]),
    )
    return structs.replace(install, settings=install.settings | {"assemblies": folder}), Path(folder, "lines.tsv")


def rewriter(install: Install, sources: list[Path]) -> list[str]:
    """The command for a program that changes assemblies."""
    package, library = _CECIL
    cecil = conda.prefix("cecil", [package], library) / library
    return compiler.tool(install, [*sources, BINDING.folder / "Rewriting.cs"], [cecil])


def complete(folder: Path, install: Install) -> None:
    """Makes a whole build of a folder with changed assemblies."""
    original = Path(install.settings["assemblies"])
    files = (*original.glob("*.dll"), *original.glob("*.so*"))
    compiler.link([file for file in files if not (folder / file.name).exists()], folder)


def digests(install: Install) -> dict[str, int]:
    """None: a class has no bytes of its own in an assembly."""
    return {}


def address(version: str, file: str) -> str:
    """Of a source file, at the release's tag."""
    return f"https://github.com/{BINDING.repository}/blob/{_TAGS.get(version, 'master')}/{file}"


def _row(document: str, line: str, method: str, public: str) -> str:
    file = re.sub(r".*/(?=src/TensorFlowNET)", "", document.replace("\\", "/"))
    return f"{file}\t{line}\t{in_source(method)}\t{int(bool(_GENERATED.search(method)))}\t{public}\n"
