"""The one way in: a spec becomes an install, from the cache whenever it is there."""

import ctypes
import platform
import re

from tfparity.bindings import BINDINGS
from tfparity.errors import SetupError
from tfparity.provision import inventory, store
from tfparity.target import Install, Spec

URL_CREDENTIALS = (r"(?<=://)[^/\s]+@", "[secret]@")
"""A pattern, and what takes its place."""


def install(spec: Spec, device: str = "cpu") -> Install:
    require_machine(device)
    return fetch(spec, device)


def require_system() -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise SetupError(
            f"workers run on x86-64 Linux only, and this is {platform.system()} on {platform.machine()}.\n"
            "Use Docker: run `docker compose run cpu-matrix` in a checkout of tfparity."
        )


def require_machine(device: str) -> None:
    """Stops, before anything is downloaded, on a machine that cannot run workers on this device."""
    require_system()
    if _lacks_avx():
        raise SetupError(
            "this processor has no AVX, without which TensorFlow dies of an illegal instruction.\n"
            "In a virtual machine or an emulator, as with Docker on an Arm Mac, choose one that offers AVX."
        )
    if device == "gpu":
        from tfparity.provision.cuda import require_gpu

        require_gpu()


def _lacks_avx() -> bool:
    """glibc, from 2.33 on, asks the processor itself. Under an emulator, /proc/cpuinfo may describe the real one."""
    leaf = getattr(ctypes.CDLL(None), "__x86_get_cpuid_feature_leaf", None)
    if leaf is None:
        return False
    # As in <sys/platform/x86.h>: CPUID's four registers, then the bits of each that are active. AVX is bit 28 of ECX.
    leaf.restype = ctypes.POINTER(ctypes.c_uint)
    return not leaf(0)[6] >> 28 & 1


def fetch(spec: Spec, device: str) -> Install:
    """Installs for a device that this machine need not have, as when it builds an image."""
    try:
        with store.setting_up(spec):
            installed: Install = BINDINGS[spec.binding].load("setup").install(spec, device == "gpu")
            if spec.own:
                inventory.in_use(installed.folder)
            if device != "gpu":
                return installed
            from tfparity.provision.cuda import with_cuda

            return with_cuda(installed)
    except SetupError as error:
        # A tool may quote a mirror's address with its password, and this text goes into every report.
        error.args = (re.sub(*URL_CREDENTIALS, str(error)),)
        raise
