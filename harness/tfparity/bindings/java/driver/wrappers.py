"""How each op is called in this release: a table made once by reflection, and kept with the install."""

import contextlib
import functools
import os
import zlib
from pathlib import Path

from msgspec import DecodeError, Raw, msgpack

from tfparity.bindings.java.driver import reflection
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.reflection import Wrapper


def table(d: Driver) -> dict[str, Raw]:
    return _table(d.install.folder, tuple(d.install.settings["classpath"]))


@functools.cache
def find(d: Driver, op: str) -> Wrapper | None:
    entry = table(d).get(op)
    return None if entry is None else msgpack.decode(entry, type=Wrapper)


@functools.cache
def _table(folder: str, classpath: tuple[str, ...]) -> dict[str, Raw]:
    file = Path(folder, f"wrappers-{zlib.crc32(Path(reflection.__file__).read_bytes()):08x}.msgpack")
    with contextlib.suppress(OSError, DecodeError):
        return msgpack.decode(file.read_bytes(), type=dict[str, Raw])
    content = msgpack.encode(reflection.reflect(classpath))
    # On a read-only or full cache, each worker reflects for itself.
    with contextlib.suppress(OSError):
        partial = file.with_suffix(f".{os.urandom(8).hex()}")
        partial.write_bytes(content)
        partial.replace(file)
    return msgpack.decode(content, type=dict[str, Raw])
