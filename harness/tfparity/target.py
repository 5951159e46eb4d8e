"""What a user asks for (`Spec`), what provisioning makes of it (`Install`), and what a worker runs (`Target`)."""

from typing import Any

from msgspec import Struct

from tfparity.bindings import WITNESS

# Two stand in for a GPU. `cpu1` is a second, virtual CPU device. `xla` also lacks kernels and rounds otherwise.
DEVICES = {"cpu": "/device:CPU:0", "gpu": "/device:GPU:0", "cpu1": "/device:CPU:1", "xla": "/device:XLA_CPU:0"}

PROBES = "TFPARITY_PROBES"
"""The variable that is set for the workers of a traced build. See `execution/tracing.py`."""


class Spec(Struct, frozen=True):
    """A binding at a release, or a maintainer's own build at `path`."""

    binding: str
    version: str | None = None
    path: str | None = None

    @property
    def own(self) -> bool:
        """Whether it can be rebuilt in place."""
        return bool(self.path) or str(self.version).endswith("-SNAPSHOT")

    def __str__(self) -> str:
        return f"{self.binding}@{self.path or self.version}"


class Install(Struct, frozen=True):
    """Everything needed to start workers for one binding."""

    spec: Spec
    version: str
    """The release; for an own build, the one that it says it is."""
    interpreter: str
    """The Python that hosts the worker."""
    fingerprint: str
    """Changes whenever any installed file or package that could change an answer does."""
    folder: str
    """A writable cache folder for this fingerprint, for what a driver derives from the binding."""
    environment: dict[str, str] = {}
    settings: dict[str, Any] = {}
    """Passed from a binding's provisioner to its driver; nothing else reads it."""


class Target(Struct, frozen=True):
    install: Install
    device: str
    library: str | None = None
    """Set for a witness: the install's native library, driven through the bare C API."""

    @property
    def binding(self) -> str:
        return self.install.spec.binding

    @property
    def driver(self) -> str:
        return WITNESS if self.library else self.binding

    @property
    def id(self) -> str:
        return f"{self.install.spec}/{self.device}"
