"""The one way in: a spec becomes an install, from the cache whenever it is there."""

import importlib
import platform
import sys

from tfparity.errors import SetupError
from tfparity.locations import cache_root
from tfparity.target import Install, Spec


def install(spec: Spec, device: str = "cpu") -> Install:
    if sys.platform != "linux" or platform.machine() != "x86_64":
        raise SetupError(
            f"tfparity runs its workers on x86-64 Linux only, and this is {platform.system()} on {platform.machine()}.\n"
            "Use Docker: `docker compose run cpu-matrix` in a checkout of tfparity."
        )
    try:
        provisioner = importlib.import_module(f"tfparity.provision.{spec.binding}")
        installed: Install = provisioner.install(spec, device == "gpu")
        return installed
    except OSError as error:
        raise SetupError(
            f"cannot set up {spec}: {error}\n"
            f"The cache is {cache_root()}; set TFPARITY_CACHE to move it to a writable folder with room."
        ) from error
