"""Cache entries: folders that are built once, under a lock, and count only when their record has been written."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import DecodeError, Struct, json

from tfparity.bindings import BINDINGS
from tfparity.errors import SetupError
from tfparity.locations import PACKAGE, cache_root

T = TypeVar("T")
RECORD = "ready.json"
UNUSED_DAYS = 14
_SOURCES = {".py", *(binding.suffix for binding in BINDINGS.values())}


class _Record(Struct, Generic[T]):
    value: T
    revision: str


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def content(files: Iterable[str | Path]) -> str:
    """A digest of the files' names and bytes. A file is read again only once the file system says it was touched."""
    paths = sorted(map(str, files))
    stamp = digest([(s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for s in map(os.stat, paths)])
    memo = cache_root() / "digests" / digest(paths)
    seen, _, result = recall(memo).decode().partition(" ")
    if seen != stamp:
        result = digest([(path.name, _sha256(path)) for path in map(Path, paths)])
        remember(memo, f"{stamp} {result}".encode())
    return result


def remember(file: Path, data: bytes) -> None:
    """Keeps what can be made again, so a cache that is full or read-only only costs time."""
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(hashlib.sha256(data).digest() + data)


def recall(file: Path) -> bytes:
    """What was remembered; nothing if the file is absent, half written or damaged."""
    try:
        kept = file.read_bytes()
    except OSError:
        return b""
    return kept[32:] if kept[:32] == hashlib.sha256(kept[32:]).digest() else b""


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sources(*files: Path) -> str:
    """A digest of a few small files of our own."""
    return digest([file.read_bytes() for file in files])


def code(*parts: str) -> str:
    """A digest of these modules and packages of ours, by their paths within the package."""
    files = (file for part in parts for file in sorted((PACKAGE / part).rglob("*.*")) or [PACKAGE / part])
    return digest([(str(file.relative_to(PACKAGE)), file.read_bytes()) for file in files if file.suffix in _SOURCES])


def present(files: Iterable[str | Path]) -> str:
    """The revision of files that never change in place: it only notices one that is gone or cut short."""
    return digest([Path(file).stat().st_size for file in files])


def entry(name: str, identity: object, kind: type[T], build: Callable[[Path], T], revision: Callable[[T], str]) -> T:
    """What `build` made of the folder `name`, built again whenever its `revision` has changed or cannot be taken."""
    folder = cache_root() / f"{name}-{digest(identity)[:10]}"
    ready = _ready(folder, kind, revision)
    if ready:
        return ready.value

    from tfparity.provision.locks import locked

    with setting_up(name), locked(folder):
        ready = _ready(folder, kind, revision)
        if ready:
            return ready.value
        (folder / RECORD).unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        try:
            value = build(folder)
            (folder / RECORD).write_bytes(json.encode(_Record(value, revision(value))))
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return value


@contextlib.contextmanager
def setting_up(what: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(
            f"cannot set up {what}: {error}\n"
            f"If the cache, {cache_root()}, is full or not writable, set TFPARITY_CACHE to another folder."
        ) from error


def _ready(folder: Path, kind: type[T], revision: Callable[[T], str]) -> _Record[T] | None:
    try:
        record = json.decode((folder / RECORD).read_bytes(), type=_Record[kind])  # type: ignore[valid-type]
        return record if record.revision == revision(record.value) else None
    except (OSError, ValueError, DecodeError):
        return None
