"""Starts a target to learn what it loads and sees, and what stands between it and a GPU."""

import contextlib
import re
import sys

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.errors import TfparityError
from tfparity.execution.about import ABOUT, About, read_about, require_device
from tfparity.execution.host import Host
from tfparity.provision import cuda
from tfparity.provision.install import install
from tfparity.provision.tools import ask
from tfparity.target import Install, Spec, Target

_UNLOADABLE = """
import ctypes, sys
for name in sys.argv[1:]:
    try:
        ctypes.CDLL(name)
    except OSError:
        print("lacks", name)
"""


class Cuda(Struct, frozen=True):
    """What the binding needs in order to use a GPU."""

    cuda: str
    cudnn: str
    wants: list[str]
    lacks: list[str]


class Diagnosis(Struct, kw_only=True):
    target: str
    ok: bool = False
    version: str | None = None
    installed: str | None = None
    runtime: str | None = None
    library: str | None = None
    core: str | None = None
    devices: list[str] = []
    placement: str | None = None
    cuda: Cuda | None = None
    problem: str | None = None
    cure: str | None = None


def diagnose(spec: Spec, device: str) -> Diagnosis:
    found = Diagnosis(target=f"{spec}/{device}")
    try:
        target = Target(install(spec, device), device)
    except TfparityError as error:
        found.problem, _, found.cure = str(error).partition("\n")
        return found
    found.version, found.installed = target.install.version, spec.path or target.install.folder
    found.library = target.install.settings.get("library")
    try:
        about = _about(target)
        found.runtime, found.library, found.core = about.runtime, about.library, about.core
        found.devices, found.placement = about.devices.split(), about.placement
        found.cuda = _cuda(target.install, about.core)
        require_device(target, about)
        found.ok = True
    except TfparityError as error:
        found.problem, found.cure = str(error).partition("\n")[0], _cure(target, found)
    return found


def _about(target: Target) -> About:
    with contextlib.closing(Host(target)) as host, contextlib.closing(host.worker()) as worker:
        return read_about(target, next(worker.run([ABOUT])))


def _cuda(installed: Install, core: str) -> Cuda | None:
    spec = installed.spec
    gpu_core = spec.version and BINDINGS[spec.binding].gpu_core
    try:
        toolkit = cuda.toolkit(gpu_core or core)
    except TfparityError:
        return None
    wants = [cuda.DRIVER, *toolkit.libraries]
    answer = ask(sys.executable, "-c", _UNLOADABLE, *wants, environment=installed.environment)
    return Cuda(toolkit.cuda, toolkit.cudnn, wants, re.findall(r"(?m)^lacks (\S+)", answer))


def _cure(target: Target, found: Diagnosis) -> str:
    if found.core is None:
        links = ask("ldd", found.library, environment=target.install.environment) if found.library else ""
        if absent := sorted(set(re.findall(r"(\S+) => not found", links))):
            return f"Its native library needs {', '.join(absent)}: put them beside it, or on LD_LIBRARY_PATH."
        if target.install.spec.path:
            return "Check that this build is whole, and runs in a program of its own."
        return f"`tfparity cache clear {target.binding}` has it set up again."
    if found.cuda and found.cuda.lacks:
        return f"{', '.join(found.cuda.lacks)} cannot be loaded: `tfparity cache clear cuda` has CUDA fetched again."
    return "Check that this build was made for GPUs, that CUDA_VISIBLE_DEVICES hides no card, and the driver's age."
