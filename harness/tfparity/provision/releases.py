"""What is known of each binding's releases, oldest first."""

import re
from itertools import takewhile

from msgspec import Struct


class Release(Struct, frozen=True):
    core: str
    """The TensorFlow core that it carries."""
    pythons: tuple[str, ...] = ()
    """Python: the interpreters that have a wheel and can host a worker."""
    packages: tuple[str, ...] = ()
    """Python: what to install beside it."""
    profiles: tuple[str, ...] = ()
    """Java: the profiles of `java/pom.xml` that fit it."""
    gpu_core: str = ""
    """.NET: the core of its native package for GPUs, which lags behind."""


_UP_TO_3_11 = ("3.10", "3.11")
_UP_TO_3_12 = (*_UP_TO_3_11, "3.12")
_UP_TO_3_13 = (*_UP_TO_3_12, "3.13")
# 0.7.0 adds 0.7 s to every import of TensorFlow.
_QUICK_DTYPES = "ml_dtypes<0.7"

PYTHON = {
    release.core: release
    for release in (
        Release("2.8.4", ("3.10",), ("numpy<2",)),
        Release("2.9.3", ("3.10",), ("numpy<2",)),
        Release("2.10.1", ("3.10",), ("numpy<2",)),
        Release("2.11.1", ("3.10",), ("numpy<2",)),
        Release("2.12.1", _UP_TO_3_11, ("numpy<2",)),
        Release("2.13.1", _UP_TO_3_11, ("numpy<2",)),
        Release("2.14.1", _UP_TO_3_11, ("numpy<2", "tf_keras==2.14.*")),
        Release("2.15.1", _UP_TO_3_11, ("numpy<2", "tf_keras==2.15.*")),
        Release("2.16.2", _UP_TO_3_12, ("tf_keras==2.16.*",)),
        Release("2.17.1", _UP_TO_3_12, ("tf_keras==2.17.*",)),
        Release("2.18.1", _UP_TO_3_12, ("tf_keras==2.18.*",)),
        Release("2.19.1", _UP_TO_3_12, ("tf_keras==2.19.*",)),
        Release("2.20.0", _UP_TO_3_13, ("tf_keras==2.20.*", _QUICK_DTYPES)),
        Release("2.21.0", _UP_TO_3_13, ("tf_keras==2.21.0", _QUICK_DTYPES)),
    )
}

JAVA = {
    "0.3.0": Release("2.4.1", profiles=("before-0.4", "before-1.0")),
    "0.3.1": Release("2.4.1", profiles=("before-0.4", "before-1.0")),
    "0.3.2": Release("2.4.1", profiles=("before-0.4", "before-1.0")),
    "0.3.3": Release("2.4.1", profiles=("before-0.4", "before-1.0")),
    "0.4.0": Release("2.7.0", profiles=("before-1.0",)),
    "0.4.1": Release("2.7.1", profiles=("before-1.0",)),
    "0.4.2": Release("2.7.4", profiles=("before-1.0",)),
    "0.5.0": Release("2.10.1", profiles=("before-1.0",)),
    "1.0.0": Release("2.16.2"),
    "1.1.0": Release("2.18.0"),
}

DOTNET = {"0.150.0": Release("2.15.0", gpu_core="2.11.1")}

TABLES = {"python": PYTHON, "java": JAVA, "dotnet": DOTNET}
PRODUCTS = {"python": "TensorFlow for Python", "java": "tensorflow-java", "dotnet": "TensorFlow.NET"}
DEFAULTS = {"python": "2.21.0", "java": "1.1.0", "dotnet": "0.150.0"}


def numbers(version: str) -> tuple[int, ...]:
    """The leading numbers of a version: (1, 2, 0) for `1.2.0-SNAPSHOT`."""
    return tuple(map(int, takewhile(str.isdecimal, re.split(r"\.|(?=[^\d.])", version))))


def nearest(binding: str, version: str) -> Release:
    """The facts of the newest listed release of this version's series or an earlier one."""
    table = TABLES[binding]
    earlier = [listed for listed in table if numbers(listed)[:2] <= numbers(version)[:2]]
    return table.get(version) or table[earlier[-1] if earlier else next(iter(table))]


def redist(version: str, gpu: bool) -> tuple[str, str]:
    """The NuGet package with the native library for this release of TensorFlow.NET, and its version."""
    release, package = nearest("dotnet", version), "SciSharp.TensorFlow.Redist"
    return (f"{package}-Linux-GPU", release.gpu_core) if gpu else (package, release.core)
