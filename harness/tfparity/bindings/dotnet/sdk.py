"""Finds a .NET SDK, on the machine or from conda-forge, and has it publish the `dotnet/` project."""

import http.client
import os
import re
import shutil
import socket
import urllib.request
from pathlib import Path

from tfparity.bindings.dotnet import BINDING
from tfparity.bindings.record import numbers
from tfparity.errors import SetupError, UsageError
from tfparity.provision import conda
from tfparity.provision.tools import ToolError, ask, run

OLDEST = 8
PATIENCE = 8
# What upstream pairs with the releases before each of these.
OLDER_CORES = {(0, 60): "2.4.1", (0, 70): "2.6.0", (0, 100): "2.7.0", (0, 110): "2.10.0", (0, 150): "2.11.4"}
NUGET_CURE = (
    "Check the network or https_proxy, name a mirror in your NuGet.Config, or use a build of your own: dotnet@FOLDER."
)
ENVIRONMENT = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_NOLOGO": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "NUGET_ENHANCED_MAX_NETWORK_TRY_COUNT": "1",
    "NUGET_ENHANCED_NETWORK_RETRY_DELAY_MILLISECONDS": "0",
}


def find() -> tuple[Path, int]:
    """The `dotnet` executable, and the major version of its newest SDK."""
    named = os.environ.get("DOTNET_ROOT")
    for dotnet in filter(None, (named and f"{named}/dotnet", shutil.which("dotnet"))):
        sdks = re.findall(r"(?m)^(\d+)\.\S+ \[(.*)\]", ask(dotnet, "--list-sdks"))
        if sdks and int(sdks[-1][0]) >= OLDEST:
            return Path(sdks[-1][1]).parent / "dotnet", int(sdks[-1][0])
    return conda.prefix("dotnet", [f"dotnet-sdk={OLDEST}"], "lib/dotnet/dotnet") / "lib/dotnet/dotnet", OLDEST


def redist(version: str, gpu: bool) -> tuple[str, str]:
    """The NuGet package with the native library for this release, and its version."""
    if gpu:
        return "SciSharp.TensorFlow.Redist-Linux-GPU", BINDING.gpu_core
    older = (core for until, core in OLDER_CORES.items() if numbers(version)[:2] < until)
    return "SciSharp.TensorFlow.Redist", next(older, BINDING.releases[BINDING.nearest(version)])


def keras(version: str) -> str:
    """The version of `TensorFlow.Keras` for this release, as 0.15.0 for 0.150.0. None goes with those before 0.100."""
    major, minor, patch = (*numbers(version), 0, 0)[:3]
    return f"{major}.{minor // 10}.{patch}" if minor >= 100 else ""


def publish_release(version: str, gpu: bool, folder: Path) -> Path:
    package, core = redist(version, gpu)
    properties = {"TensorFlowNetVersion": version, "RedistPackage": package, "RedistVersion": core}
    properties["KerasVersion"] = keras(version)
    _require_source(version, folder)
    try:
        return _publish(f"fetching TensorFlow.NET {version} with NuGet", folder, NUGET_CURE, properties)
    except ToolError as error:
        if version not in BINDING.releases and "NU1102" in error.output:
            raise UsageError(f"unknown version dotnet@{version}: NuGet has no such TensorFlow.NET") from None
        raise


def _require_source(version: str, folder: Path) -> None:
    """NuGet waits minutes on a network that drops its packets, and a plain run comes here every time."""
    packages = Path(os.environ.get("NUGET_PACKAGES") or Path.home() / ".nuget/packages")
    if (packages / "tensorflow.net" / version).is_dir() or {"RestoreSources", "RestoreConfigFile"} & set(os.environ):
        return
    listing = ask(find()[0], "nuget", "list", "source", "--format", "short", folder=folder, environment=ENVIRONMENT)
    sources = re.findall(r"(?m)^E\w* (.+)", listing)
    if sources and not any(map(_answers, sources)):
        raise SetupError(
            f"TensorFlow.NET {version} cannot be fetched: no answer from {', '.join(sources)}.\n{NUGET_CURE}"
        )


def _answers(source: str) -> bool:
    """Any answer counts: judging a refusal or a certificate is left to NuGet."""
    if not source.startswith(("http://", "https://")):
        return True
    try:
        urllib.request.urlopen(source, timeout=PATIENCE).close()
    except (OSError, http.client.HTTPException) as error:
        return not isinstance(getattr(error, "reason", error), TimeoutError | ConnectionError | socket.gaierror)
    return True


def publish_against(assemblies: Path, folder: Path) -> Path:
    cure = "The folder must hold a whole build of TensorFlow.NET, with the assemblies that it depends on."
    return _publish("compiling against TensorFlow.NET", folder, cure, {"TensorFlowNetFolder": str(assemblies)})


def _publish(doing: str, folder: Path, cure: str, properties: dict[str, str]) -> Path:
    """Properties go by the environment, where MSBuild does not split them at commas."""
    dotnet, major = find()
    command = ["publish", "TfParity.csproj", "-o", "out", "-v:q", "--disable-build-servers", "-noAutoResponse"]
    # A cache inside some project must not take on that project's settings.
    (folder / "global.json").write_text("{}")
    isolated = [f"-p:ImportDirectory{name}=false" for name in ("BuildProps", "BuildTargets", "PackagesProps")]
    environment = {**ENVIRONMENT, **properties, "DOTNET_ROOT": str(dotnet.parent), "SdkFramework": f"net{major}.0"}
    run(doing, [dotnet, *command, *isolated], folder, cure, environment)
    return dotnet
