"""From the paths that `audit` is given to the faults on each binding."""

import functools
import glob
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, structs

from tfparity.audit import index, models, programs
from tfparity.audit.code import Code
from tfparity.audit.faults import Fault, gathered, neighbours
from tfparity.bindings import BINDINGS, USUAL
from tfparity.errors import UsageError
from tfparity.provision.specs import parse_spec
from tfparity.target import Spec

_SOURCE_FOLDERS = ("", "src/", "src/*/*/", "*/src/*/*/", "*/*/src/*/*/")


class Audit(Struct, frozen=True):
    binding: str
    version: str
    faults: list[Fault]
    notes: list[str]


def audits(paths: Sequence[Path], spec: str | None, everything: bool) -> Iterator[Audit]:
    """One for each binding that the programs use. Models go with each of those."""
    asked = parse_spec(spec) if spec else None
    able = [name for name, binding in BINDINGS.items() if binding.has("programs")]
    if asked and asked.binding not in able:
        raise UsageError(f"audit knows the faults of {' and '.join(able)}, not those of {asked.binding}")
    saved = [path for path in paths if models.is_model(path)]
    codes = _read([path for path in paths if path not in saved], [asked.binding] if asked else able)
    for name, code in (codes or {asked.binding if asked else USUAL.name: Code()}).items():
        named = _release(name, code, asked if "@" in str(spec) else None)
        version = named or BINDINGS[name].default
        found = [(known, structs.replace(at, file=_source(at.file))) for known, at in programs.met(code, name, version)]
        found += [pair for model in saved for pair in models.met(model, name, version)]
        faults = gathered(found, everything)
        notes = _notes(name, version, bool(named), len(gathered(found, True)) - len(faults))
        yield Audit(name, version, faults, list(notes) if code.methods or saved else ["The code does not call it."])


def _read(paths: Sequence[Path], bindings: Sequence[str]) -> dict[str, Code]:
    """The code for each binding whose language is among the paths."""
    readers = {name: BINDINGS[name].load("programs") for name in bindings}
    codes, found = {name: Code() for name in bindings}, set()
    for path in paths:
        if not path.exists():
            raise UsageError(f"there is no {path}")
        if not (languages := {name for name in bindings if readers[name].read(path, codes[name])}):
            kinds = ", ".join(reader.WHAT for reader in readers.values())
            raise UsageError(f"{path} is not {kinds} or a SavedModel; audit reads compiled code, not source")
        found |= languages
    using = {name for name in found if codes[name].methods} or found
    return {name: code for name, code in codes.items() if name in using}


def _release(binding: str, code: Code, asked: Spec | None) -> str:
    if asked and asked.version:
        return asked.version
    if asked and asked.path:
        BINDINGS[binding].load("programs").read(Path(asked.path), code := Code())
    versions = sorted(code.carried or code.declared)
    if len(versions) > 1:
        raise UsageError(f"the paths name {BINDINGS[binding].product} {' and '.join(versions)}; choose with --binding")
    return versions[0] if versions else ""


def _notes(binding: str, version: str, named: bool, remote: int) -> Iterator[str]:
    if not named:
        yield f"Nothing names the release, so {version} is assumed; give another with --binding {binding}@VERSION."
    if (recorded := neighbours(index.load(binding), version)) != [version]:
        yield f"{version} itself was not run: these are the faults of {' and '.join(recorded)}, less known fixes."
    if remote:
        yield f"--all adds {remote} that the code meets only with unusual data, or in a way that it does not show."


@functools.cache
def _source(file: str) -> str:
    """Its path from the working directory, if it lies in a usual place there."""
    if Path(file).is_absolute():
        return Path(file).relative_to(Path.cwd()).as_posix() if Path(file).is_relative_to(Path.cwd()) else file
    found = (path for folder in _SOURCE_FOLDERS for path in Path().glob(folder + glob.escape(file)))
    return next(found, Path(file)).as_posix() if ".." not in file else file
