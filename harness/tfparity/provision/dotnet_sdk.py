"""Finds a .NET SDK, on the machine or from conda-forge, and has it publish the `dotnet/` project."""

import os
import re
import shutil
from pathlib import Path

from tfparity.errors import UsageError
from tfparity.provision import conda
from tfparity.provision.releases import DOTNET, nearest
from tfparity.provision.tools import ToolError, ask, run

OLDEST = 8
NUGET_CURE = "Check the network, name a mirror in your NuGet.Config, or use a build of your own: dotnet@FOLDER."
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


def publish_release(version: str, gpu: bool, folder: Path) -> Path:
    properties = {"TensorFlowNetVersion": version, "RedistVersion": nearest("dotnet", version).core}
    if gpu:
        properties["RedistPackage"] = "SciSharp.TensorFlow.Redist-Linux-GPU"
    try:
        return _publish(f"fetching TensorFlow.NET {version} with NuGet", folder, NUGET_CURE, properties)
    except ToolError as error:
        if version not in DOTNET and re.search(r"NU1102|NU1603", error.output):
            raise UsageError(f"unknown version dotnet@{version}: NuGet has no such TensorFlow.NET") from None
        raise


def publish_against(assemblies: Path, folder: Path) -> Path:
    cure = "The folder must hold a whole build of TensorFlow.NET, with the assemblies that it depends on."
    return _publish("compiling against TensorFlow.NET", folder, cure, {"TensorFlowNetFolder": str(assemblies)})


def _publish(doing: str, folder: Path, cure: str, properties: dict[str, str]) -> Path:
    """Properties go by the environment, where MSBuild does not split them at commas."""
    dotnet, major = find()
    command = ["publish", "TfParity.csproj", "-o", "out", "-v:q", "--disable-build-servers", "-noAutoResponse"]
    isolated = ["-p:ImportDirectoryBuildProps=false", "-p:ImportDirectoryBuildTargets=false"]
    environment = {**ENVIRONMENT, **properties, "DOTNET_ROOT": str(dotnet.parent), "SdkFramework": f"net{major}.0"}
    run(doing, [dotnet, *command, *isolated], folder, cure, environment)
    return dotnet
