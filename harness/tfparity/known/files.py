"""Reads and writes the files that users keep under version control."""

from pathlib import Path

from tfparity.errors import UsageError


def read_text(path: Path, what: str, limit: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise UsageError(f"the {what} {path} is past the limit of {limit >> 20} MB")
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except OSError as error:
        raise UsageError(f"cannot read the {what} {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"the {what} {path} is not UTF-8; save it as UTF-8") from error


def write_text(path: Path, text: str) -> None:
    """The file is replaced only once the new one is whole."""
    final = path.resolve()
    partial = final.with_name(f".{final.name}.partial")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        partial.write_text(text, encoding="utf-8")
        partial.replace(final)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error
