"""The toolchain for `--docker`: an install that lives in an image is compiled against, and run, in that image."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, json, structs

from tfparity.errors import TfparityError
from tfparity.provision.progress import ERROR_PREFIX
from tfparity.reproduce import toolchain
from tfparity.reproduce.processes import Ran
from tfparity.reproduce.toolchain import Built, Source
from tfparity.target import Target

REQUEST = "request.json"


class _Request(Struct, frozen=True):
    target: Target
    folder: str
    sources: Sequence[Source] = ()
    command: tuple[str, ...] = ()
    timeout: float = 0.0
    within: str = ""


def build(target: Target, sources: Sequence[Source], folder: Path) -> list[Built]:
    """Each command is led by the folder that it was built in, which `run` has to mount."""
    request = _Request(target, str(folder.absolute()), sources)
    built = json.decode(_ask(request), type=list[Built])
    return [structs.replace(each, command=(request.folder, *each.command)) if each.command else each for each in built]


def run(target: Target, built: Built, timeout: float, folder: Path | None) -> Ran:
    request = _Request(target, built.command[0], (), built.command[1:], timeout, str(folder or ""))
    return json.decode(_ask(request), type=Ran)


def _ask(request: _Request) -> bytes:
    from tfparity.execution import docker

    with tempfile.TemporaryDirectory(prefix="tfparity-") as folder:
        Path(folder, REQUEST).write_bytes(json.encode(request))
        return docker.answer(request.target, [__name__], Path(folder), request.folder)


def _serve(answer: Path) -> None:
    request = json.decode(answer.with_name(REQUEST).read_bytes(), type=_Request)
    settings = {name: value for name, value in request.target.install.settings.items() if name != "image"}
    target = structs.replace(request.target, install=structs.replace(request.target.install, settings=settings))
    if request.command:
        within = Path(request.within) if request.within else None
        answer.write_bytes(json.encode(toolchain.run(target, Built(request.command), request.timeout, within)))
    else:
        answer.write_bytes(json.encode(toolchain.build(target.install, request.sources, Path(request.folder))))


if __name__ == "__main__":
    try:
        _serve(Path(sys.argv[1]))
    except TfparityError as error:
        sys.exit(f"{ERROR_PREFIX}{error}")
