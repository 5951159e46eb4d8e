"""Runs a snippet on every chosen release and device, and writes the usual result folder."""

import contextlib
import functools
import platform
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from msgspec import structs

from tfparity import VERSION
from tfparity.bindings import BINDINGS, USUAL
from tfparity.errors import SetupError, UsageError
from tfparity.execution.lane import cores
from tfparity.provision.specs import parse_spec
from tfparity.reports.render import render
from tfparity.results.folder import ResultFolder
from tfparity.results.records import FORMAT, NotRun, Result, Run
from tfparity.results.tally import Tally
from tfparity.snippets import pasted
from tfparity.snippets.anatomy import Anatomy, dissect
from tfparity.snippets.language import languages
from tfparity.snippets.running import Prepared, prepare, result_of
from tfparity.target import Spec

_SIDE_BY_SIDE = 4


def run_snippet(
    file: Path,
    bindings: Sequence[str],
    devices: Sequence[str],
    out: Path,
    timeout: float,
    tell: Callable[[Result], None],
) -> Run:
    for device in set(devices) - {"cpu", "gpu"}:
        raise UsageError(f"a snippet runs on cpu or gpu, not on {device!r}")
    specs, anatomy = _read(file, bindings)
    chosen = [(spec, device) for spec in specs for device in dict.fromkeys(devices or ["cpu"])]
    started, tally = time.monotonic(), Tally()
    sources: dict[str, str] = {}
    skipped: dict[str, None] = {}
    now = datetime.now(UTC).isoformat(timespec="seconds")
    run = Run(FORMAT, VERSION, now, f"{platform.system()} {platform.machine()}", ())
    with contextlib.closing(ResultFolder(out)) as folder, tempfile.TemporaryDirectory(prefix="tfparity-") as scratch:
        with ThreadPoolExecutor(min(_SIDE_BY_SIDE, cores())) as pool:
            prepared = list(pool.map(lambda each: _attempt(each[0], each[1], anatomy, Path(scratch)), chosen))
        ready = [each for each in prepared if isinstance(each, Prepared)]
        not_run = tuple(each for each in prepared if isinstance(each, NotRun))
        run = structs.replace(run, targets=tuple(one.info for one in ready), not_run=not_run)
        folder.clear()
        folder.append(())
        folder.write_run(run)
        # One at a time: releases would take a card's memory from each other, and an interrupt must reach the snippet.
        for number, one in enumerate(ready, 1):
            label = f"{number}-{one.info.binding}-{one.info.version}"
            sources[one.info.id] = f"sources/{label}/{one.source.name}"
            folder.write(sources[one.info.id], one.source.text)
            for entry in anatomy.entries:
                result = result_of(one, anatomy, entry, timeout, functools.partial(_keep, folder, f"output/{label}"))
                if result.verdict == "unsupported" and (entry.skipped or one.built.command):
                    skipped[f"{result.case} was skipped, which is no pass."] = None
                folder.append([result])
                tally.add(result)
                tell(result)

        findings = tuple(structs.replace(f, reproducer=sources[f.target], verified=True) for f in tally.findings())
        compiled = any(one.built.command for one in ready)
        notes = list(skipped) if compiled or not ready else ["The snippet compiled on none of these releases."]
        run = structs.replace(
            run,
            findings=findings,
            counts=tally.counts(),
            notes=tuple(notes),
            seconds=time.monotonic() - started,
            complete=True,
            exit_status=tally.exit_status(run.not_run) or (SetupError.exit_status if notes or not ready else 0),
        )
        folder.write_run(run)
        render(folder, run)
    return run


def _keep(folder: ResultFolder, below: str, name: str, text: str) -> str:
    folder.write(f"{below}/{name}", text)
    return str(folder.path / below / name)


def _read(file: Path, bindings: Sequence[str]) -> tuple[list[Spec], Anatomy]:
    code, fence = pasted.code_of(pasted.read(file))
    written_for = pasted.binding_of(file, code, fence)
    specs = list(dict.fromkeys(map(parse_spec, bindings or filter(None, [written_for]))))
    asked = {spec.binding for spec in specs}
    choices = " or ".join(f"--binding {name}" for name in languages())
    if len(asked) > 1 or not asked <= languages().keys():
        raise UsageError(f"a snippet runs on releases of one binding: give {choices}")
    language = languages()[specs[0].binding if specs else USUAL.name]
    try:
        anatomy = dissect(pasted.completed(code, language), language)
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from None
    if not specs:
        raise UsageError(f"cannot tell which language {file} is in: give {choices}")
    if written_for and written_for not in asked:
        raise UsageError(
            f"{file} reads as {BINDINGS[written_for].language}, which needs --binding {written_for}; "
            f"if it is not, say so with the extension {BINDINGS[specs[0].binding].suffix}"
        )
    return specs, anatomy


def _attempt(spec: Spec, device: str, anatomy: Anatomy, scratch: Path) -> Prepared | NotRun:
    try:
        return prepare(spec, device, anatomy, scratch)
    except SetupError as error:
        return NotRun(f"{spec}/{device}", str(error))
