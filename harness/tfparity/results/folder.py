"""A result folder. A manifest lists what we wrote there, and nothing else is ever replaced or deleted."""

import contextlib
import fcntl
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import msgspec
from msgspec import json, structs

from tfparity.errors import UsageError
from tfparity.results.records import FORMAT, Fact, Result, Run

MANIFEST = "tfparity-files.txt"
RUN = "run.json"
RESULTS = "results.jsonl"
_ALWAYS_WRITTEN = (RUN, RESULTS, "report.html", "junit.xml", "summary.md")
_HEADING = "# Written by tfparity. The next run in this folder replaces these files and no others.\n"


class ResultFolder:
    """Held for writing by one run at a time. Opening it changes no earlier result; `clear` does."""

    def __init__(self, path: Path) -> None:
        self.path = path
        manifest = path / MANIFEST
        with self._writing():
            self._root = os.path.realpath(path).rstrip("/") + "/"
            listed = manifest.read_text(encoding="utf-8", errors="replace") if manifest.exists() else ""
            self._ours = {name for name in listed.splitlines()[1:] if self._inside(name)}
            if listed and not listed.startswith(_HEADING):
                raise self._foreign(MANIFEST)
            for name in _ALWAYS_WRITTEN:
                self._require_ours(name)
            path.mkdir(parents=True, exist_ok=True)
            self._manifest = manifest.open("a", encoding="utf-8", buffering=1)
            try:
                fcntl.flock(self._manifest, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._manifest.close()
                raise UsageError(f"another run is writing to {path}; give this one its own --out") from None
            if not listed:
                self._manifest.write(_HEADING)

    def clear(self) -> None:
        with self._writing():
            for name in self._ours:
                (self.path / name).unlink(missing_ok=True)
            homes = {Path(home) for home in {name.rpartition("/")[0] for name in self._ours} if home}
            for folder in sorted({each for home in homes for each in (home, *home.parents[:-1])}, reverse=True):
                with contextlib.suppress(OSError):
                    (self.path / folder).rmdir()
            self._ours.clear()
            self._manifest.truncate(len(_HEADING))

    def claim(self, name: str) -> Path:
        """The path at which to write `name`, now listed as ours."""
        if not self._inside(name):
            raise UsageError(f"{name!r} is not a path within {self.path}")
        self._require_ours(name)
        with self._writing():
            if name not in self._ours:
                self._ours.add(name)
                self._manifest.write(f"{name}\n")
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        return self.path / name

    @contextlib.contextmanager
    def replacing(self, name: str) -> Iterator[IO[bytes]]:
        """A file that takes the place of `name` only once it is whole."""
        final, partial = self.claim(name), self.claim(f"{name}.partial")
        with self._writing():
            with partial.open("wb") as file:
                yield file
            partial.replace(final)

    def write(self, name: str, content: str | bytes) -> None:
        with self._writing():
            self.claim(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def write_run(self, run: Run) -> None:
        with self.replacing(RUN) as file:
            file.write(json.format(json.encode(run)) + b"\n")

    def append(self, results: Iterable[Result]) -> None:
        with (
            self._writing(),
            (self.path / RESULTS if RESULTS in self._ours else self.claim(RESULTS)).open("ab") as file,
        ):
            file.write(encode_results(results))

    @property
    def has_results(self) -> bool:
        return RESULTS in self._ours and (self.path / RESULTS).is_file() and (self.path / RESULTS).stat().st_size > 0

    def close(self) -> None:
        self._manifest.close()

    def _inside(self, name: str) -> bool:
        return (
            name.isprintable()
            and not name.startswith("/")
            and os.path.realpath(self._root + name).startswith(self._root)
        )

    def _require_ours(self, name: str) -> None:
        if name not in self._ours and os.path.lexists(self._root + name):
            raise self._foreign(name)

    def _foreign(self, name: str) -> UsageError:
        return UsageError(f"{self.path / name} was not written by tfparity; move it, or choose another --out")

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = "it is a file, not a folder" if self.path.is_file() else error.strerror
            raise UsageError(f"cannot write results to {self.path}: {reason}") from error


encode_results = json.Encoder().encode_lines


class _Header(msgspec.Struct):
    format: int


def load_run(folder: Path) -> Run:
    try:
        text = (folder / RUN).read_bytes()
        if (found := json.decode(text, type=_Header).format) > FORMAT:
            raise UsageError(f"{folder} has format {found}, from a newer tfparity; upgrade to read it")
        return json.decode(text, type=Run)
    except OSError as error:
        raise UsageError(f"{folder} is not a result folder: {RUN}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{folder / RUN} is cut short or not from tfparity: {error}") from error


def read_results(folder: Path, run: Run | None = None) -> Iterator[Result]:
    """Streams the results. Only an interrupted run may lack some, or end in half a line."""
    run, decode, count = run or load_run(folder), json.Decoder(Result).decode, 0
    try:
        with (folder / RESULTS).open("rb") as file:
            for line in file:
                if run.complete or line.endswith(b"\n"):
                    yield _in_its_run(decode(line), run)
                    count += 1
    except OSError as error:
        raise UsageError(f"cannot read {folder / RESULTS}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{folder / RESULTS}, line {count + 1}, is cut short or not from tfparity: {error}") from error
    counted = sum(n for suites in run.counts.values() for verdicts in suites.values() for n in verdicts.values())
    if run.complete and count < counted:
        raise UsageError(f"{folder / RESULTS} is cut short: it has {count:,} of the run's {counted:,} results")


def _in_its_run(result: Result, run: Run) -> Result:
    if run.format == 1 and result.verdict == "match":  # It may have been two refusals.
        return structs.replace(result, recorded=Fact("match", format1=True))
    reason = run.withdrawn.get(result.target, {}).get(result.finding or "") if result.symptom else None
    if reason is None:
        return result
    message = f"{result.finding} does not show without tfparity ({reason}): {result.message}"
    cleared = {"finding": None, "layer": None, "standing": None, "symptom": "", "evidence": "", "recorded": None}
    return structs.replace(result, verdict="harness-error", message=message, fails=True, **cleared)
