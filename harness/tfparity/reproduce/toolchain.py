"""Compiles and runs standalone source against an install, with no harness or bridge; for `--docker`, in its image."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, json, structs

from tfparity.bindings import BINDINGS
from tfparity.errors import SetupError
from tfparity.execution.host import environment
from tfparity.reproduce.processes import Ran, execute
from tfparity.target import Install, Target

COMPILE_SECONDS = 900
JOB = "job.json"


class Source(Struct, frozen=True):
    """One whole program, with the name of its file."""

    name: str
    text: str


class Built(Struct, frozen=True):
    command: tuple[str, ...]
    """Empty when it did not compile. The folder that it was built in must outlive its runs."""
    errors: str = ""
    """The compiler's messages."""


class Job(Struct, frozen=True):
    """The arguments of `build` or `run`, for `contained`."""

    target: Target
    folder: str
    sources: Sequence[Source] = ()
    command: tuple[str, ...] = ()
    timeout: float = 0.0
    within: str = ""


def build(install: Install, sources: Sequence[Source], folder: Path) -> list[Built]:
    """Compiles each source apart from the others, all in one start of the compiler, in new folders under `folder`."""
    if "image" in install.settings:
        job = Job(Target(install, "cpu"), str(folder.absolute()), sources)
        made = json.decode(_in_image(job), type=list[Built])
        # Each command is led by the folder that `run` has to mount.
        return [structs.replace(each, command=(job.folder, *each.command)) if each.command else each for each in made]
    files = [Path(tempfile.mkdtemp(dir=folder), source.name).absolute() for source in sources]
    for file, source in zip(files, sources, strict=True):
        file.write_text(source.text, encoding="utf-8")
    return BINDINGS[install.spec.binding].load("compiler").build(install, files) if files else []


def run(target: Target, built: Built, timeout: float = 60.0, folder: Path | None = None) -> Ran:
    """Runs it with a worker's variables, in an empty folder or in one under the folder that `build` was given."""
    if "image" in target.install.settings:
        job = Job(target, built.command[0], (), built.command[1:], timeout, str(folder or ""))
        return json.decode(_in_image(job), type=Ran)
    caught = BINDINGS[target.binding].output.caught_signal
    with tempfile.TemporaryDirectory(prefix="tfparity-") as empty:
        return execute(built.command, str(folder or empty), environment(target), timeout, caught)


def furnish(folder: Path, files: Mapping[str, bytes]) -> Path:
    """Writes what a program reads."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def _in_image(job: Job) -> bytes:
    from tfparity.execution import docker

    with tempfile.TemporaryDirectory(prefix="tfparity-") as folder:
        Path(folder, JOB).write_bytes(json.encode(job))
        return docker.answer(job.target, [f"{__package__}.contained"], Path(folder), job.folder)


def run_compiler(install: Install, command: Sequence[str | Path]) -> None:
    ran = execute(command, None, install.environment, COMPILE_SECONDS)
    if ran.status != 0:
        cause = (ran.stderr or ran.stdout).strip()[:500] or ran.signal or "it took too long"
        raise SetupError(f"the compiler for {install.spec} did not run: {cause}")


def result_of(file: Path, *command: str) -> Built:
    """A compiler leaves `compiled` or `errors` beside each file."""
    if (file.parent / "compiled").exists():
        return Built(command)
    return Built((), (file.parent / "errors").read_text(encoding="utf-8").replace(f"{file.parent}/", "").strip())
