"""Opens what `audit` is given."""

from collections.abc import Iterable
from pathlib import Path

from tfparity.errors import UsageError

MAX_FILE_BYTES = 2 << 30


def files_under(path: Path, suffixes: tuple[str, ...]) -> Iterable[Path]:
    """The file itself, or those in the folder, that have one of the suffixes."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return (file for file in files if file.suffix.lower() in suffixes and file.is_file())


def content_of(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{file} is past the limit of {MAX_FILE_BYTES >> 30} GB")
        return file.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error


def damaged(name: str, what: str, error: Exception) -> UsageError:
    return UsageError(f"{name} is not {what}, or is damaged: {error or type(error).__name__}")
