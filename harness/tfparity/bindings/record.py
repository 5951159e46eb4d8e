"""What the rest of tfparity is told of a binding. Workers import this too, so it needs only msgspec."""

import importlib
import importlib.util
import re
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Literal

from msgspec import Struct

Ability = Literal[
    "eager-variables",
    "eager-string-lists",
    "function-attributes",
    "fetch-by-op-name",
    "fetch-by-handle",
    "tensor-sizes",
]
"""What a case may need and not every binding has. `docs/suites/README.md` explains each."""


def numbers(version: str) -> tuple[int, ...]:
    """The leading numbers of a version: (1, 2, 0) for `1.2.0-SNAPSHOT`."""
    return tuple(map(int, takewhile(str.isdecimal, re.split(r"\.|(?=[^\d.])", version))))


class Output(Struct, frozen=True, kw_only=True):
    """How a standalone program in the binding's language prints."""

    uncaught: str
    """What its runtime says of an exception that nobody catches."""
    caught_signal: str = ""
    """A pattern for the name of a signal that its runtime catches and reports on stdout."""
    dtype_prefix: str = ""
    """Before the core's name of a dtype; without one, dtypes have NumPy's names."""
    complex_as_pairs: bool = False


class Binding(Struct, frozen=True, kw_only=True):
    name: str
    """As in `--binding`, and the name of its folder."""
    product: str
    repository: str
    """Its project on GitHub."""
    language: str
    suffix: str
    fences: tuple[str, ...]
    """The tags of a Markdown code block in its language, the usual one first."""
    releases: dict[str, str]
    """Each listed release, oldest first, with the TensorFlow core that it carries."""
    default: str
    earlier_patches: bool = False
    """Whether the unlisted patches of a listed series exist too."""
    abilities: tuple[Ability, ...] = ()
    oldest: str = ""
    """Unlisted releases from this one on are tried, like those that are newer than any listed."""
    gpu_core: str = ""
    """The core of its native package for GPUs, if that is not the release's own."""
    own_verbs: tuple[str, ...] = ()
    """What it implements itself, so that the C API is no witness of it."""
    output: Output
    builds_are_folders: bool = True
    """Whether an own build is a folder that a container can mount. `setup` then has `own_files` and `prefetch`."""
    fuzzed: tuple[tuple[str, set[str]], ...] = ()
    """Findings whose cause a suite's case declares, with the traits of the shortest fuzzed chain that meets them."""
    knows_signatures: bool = True
    """Whether it can call a SavedModel by a signature's key, and not only by the names of tensors."""
    fetchable: tuple[str, ...] = (
        "float32",
        "float64",
        "int32",
        "int64",
        "uint8",
        "bool",
        "float16",
        "bfloat16",
        "string",
    )
    """The dtypes that every release can fetch from a session."""

    @property
    def folder(self) -> Path:
        return Path(__file__).with_name(self.name)

    def has(self, part: str) -> bool:
        return importlib.util.find_spec(f"{__package__}.{self.name}.{part}") is not None

    def load(self, part: str) -> ModuleType:
        """A module of its folder, such as `setup` or `driver.driver`."""
        return importlib.import_module(f"{__package__}.{self.name}.{part}")

    def nearest(self, version: str) -> str:
        """This release if it is listed, or else the newest listed one of its series or an earlier series."""
        earlier = [listed for listed in self.releases if numbers(listed)[:2] <= numbers(version)[:2]]
        return version if version in self.releases else (earlier or [next(iter(self.releases))])[-1]
