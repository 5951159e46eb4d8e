"""How each op is called in this release: a table made once by reflection, and kept with the install."""

import functools
import os
import zlib
from pathlib import Path

from msgspec import Raw, Struct, msgpack

from tfparity.bindings.java.driver.driver import Driver

IMPLIED_INPUTS = ("num_segments",)
"""Inputs that a later op adds, and that follow from the earlier op's: `ops.call` works them out as a user would."""


class Parameter(Struct, frozen=True, array_like=True):
    attribute: str
    kind: str
    """As in the op's definition, such as `list(int)`."""
    java_name: str = ""
    """For an option: the name of its factory."""
    default: str = ""
    """For a type that the op can do without and the wrapper cannot: the op's default."""


class Wrapper(Struct, frozen=True, array_like=True):
    builds: str
    """The op that it builds; under another op's name, that op's successor."""
    java_class: str
    path: tuple[str, ...]
    """From `Ops`, such as ("math", "add"); empty when the class's own `create` is the only way in."""
    inputs: tuple[str, ...]
    overloads: tuple[tuple[Parameter, ...], ...]
    """The attributes that follow the inputs, the shortest list first."""
    options: dict[str, Parameter]
    options_class: str
    inferred: tuple[str, ...]
    """Attributes that the inputs determine."""
    outputs: tuple[tuple[str, bool], ...]
    """Each accessor, and whether it returns a list."""
    gap: str = ""
    """Why reflection could not tell how to call it."""


def table(d: Driver) -> dict[str, Raw]:
    return _table(d.install.folder, tuple(d.install.settings["classpath"]))


@functools.cache
def find(d: Driver, op: str) -> Wrapper | None:
    entry = table(d).get(op)
    return None if entry is None else msgpack.decode(entry, type=Wrapper)


@functools.cache
def _table(folder: str, classpath: tuple[str, ...]) -> dict[str, Raw]:
    here = Path(__file__)
    revision = zlib.crc32(b"".join(here.with_name(f"{name}.py").read_bytes() for name in ("wrappers", "reflection")))
    file = Path(folder, f"wrappers-{revision:08x}.msgpack")
    if not file.exists():
        from tfparity.bindings.java.driver.reflection import reflect

        partial = file.with_suffix(f".{os.urandom(8).hex()}")
        partial.write_bytes(msgpack.encode(reflect(classpath)))
        partial.replace(file)
    return msgpack.decode(file.read_bytes(), type=dict[str, Raw])
