"""TensorFlow.NET: a flat folder of its assemblies and native library, and our C# compiled against it."""

import shutil
import sys
from pathlib import Path

from msgspec import Struct

from tfparity.bindings.dotnet import BINDING
from tfparity.bindings.record import numbers
from tfparity.errors import SetupError, UsageError
from tfparity.locations import project
from tfparity.provision import store
from tfparity.target import Install, Spec

ASSEMBLY = "Tensorflow.Binding.dll"
LIBRARY = "libtensorflow.so"
NATIVES = "runtimes/linux-x64/native"
OURS = "TfParity"


class Built(Struct, frozen=True):
    folder: str
    version: str
    dotnet: str
    assemblies: str
    fingerprint: str


def install(spec: Spec, gpu: bool) -> Install:
    if gpu and numbers(spec.version or "") >= (0, 150):
        raise SetupError(
            f"{spec} cannot run on a GPU: it calls TF_SetAttr, TF_GetHandleShapeAndType and TF_SetHandleShapeAndType, "
            f"which its only Linux GPU core, {BINDING.gpu_core}, does not have under those names.\n"
            "Use --device cpu, dotnet@0.110.4, or a build of your own with a GPU core from 2.15 on: dotnet@FOLDER."
        )
    files = own_files(Path(spec.path)) if spec.path else []
    state = store.content(files) if files else ""
    ours = store.sources(*_project_files())

    def revision(built: Built) -> str:
        needed = [Path(built.assemblies, ASSEMBLY), Path(built.assemblies, LIBRARY), Path(built.dotnet)]
        needed += [Path(built.folder, "out", f"{OURS}.{suffix}") for suffix in ("dll", "runtimeconfig.json")]
        return store.digest(files, state, store.present(needed))

    name = "dotnet/own" if spec.path else f"dotnet/{spec.version}{'-gpu' if gpu else ''}"
    built = store.entry(name, (spec.path, ours), Built, lambda folder: _build(spec, gpu, files, folder), revision)
    settings = {
        "assemblies": built.assemblies,
        "library": f"{built.assemblies}/{LIBRARY}",
        "runtime_config": f"{built.folder}/out/{OURS}.runtimeconfig.json",
        "eager_paths": f"{built.folder}/out/{OURS}.dll",
        "dotnet": built.dotnet,
    }
    environment = {"DOTNET_ROOT": str(Path(built.dotnet).parent), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    return Install(spec, built.version, sys.executable, built.fingerprint, built.folder, environment, settings)


def prefetch() -> None:
    from tfparity.bindings.dotnet import sdk

    sdk.find()


def _project_files() -> list[Path]:
    return sorted(project("dotnet").glob("*.cs*"))


def own_files(folder: Path) -> list[Path]:
    if not (folder / ASSEMBLY).is_file():
        raise UsageError(f"dotnet@{folder} is not a folder of assemblies: it has no {ASSEMBLY}")
    natives = next((place for place in (folder, folder / NATIVES) if (place / LIBRARY).is_file()), None)
    if natives is None:
        raise SetupError(
            f"dotnet@{folder} has no native library: {LIBRARY} is neither there nor in {NATIVES}.\n"
            "Publish a project that references SciSharp.TensorFlow.Redist, or copy the library into the folder."
        )
    return sorted([*folder.glob("*.dll"), *natives.glob("*.so*")])


def _build(spec: Spec, gpu: bool, files: list[Path], folder: Path) -> Built:
    from tfparity.bindings.dotnet import sdk

    for source in _project_files():
        shutil.copyfile(source, folder / source.name)
    if spec.path:
        assemblies = _flatten(files, folder / "flat")
        dotnet = sdk.publish_against(assemblies, folder)
    else:
        assemblies = folder / "out"
        dotnet = sdk.publish_release(str(spec.version), gpu, folder)
        files = own_files(assemblies)
    version = spec.version or (folder / "obj/binding-version.txt").read_text().strip().removesuffix(".0")
    fingerprint = store.digest(store.content(files), store.sources(*_project_files()))
    return Built(str(folder), version, str(dotnet), str(assemblies), fingerprint)


def _flatten(files: list[Path], flat: Path) -> Path:
    """.NET looks for a native library beside the assembly that imports it."""
    if len({file.parent for file in files}) == 1:
        return files[0].parent
    flat.mkdir()
    for file in files:
        if file.suffix == ".dll":
            shutil.copyfile(file, flat / file.name)
        else:
            (flat / file.name).symlink_to(file)
    return flat
