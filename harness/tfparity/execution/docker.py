"""`--docker`: each target's host runs in a container of its binding's image.

The image has the binding; our own code is mounted, so both ends always speak the same protocol. A container removes
itself when its host ends, and a host ends when the orchestrator does.
"""

import contextlib
import functools
import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import docker
from docker.errors import APIError, DockerException
from docker.models.containers import Container
from docker.types import DeviceRequest, Mount
from msgspec import json, structs
from requests import RequestException

from tfparity.errors import SetupError, UsageError
from tfparity.execution.host import HOST_LOG, SHARED_PATHS, Process
from tfparity.execution.images import ensure_image
from tfparity.locations import PACKAGE
from tfparity.provision import dotnet, java, store
from tfparity.provision.install import require_machine
from tfparity.provision.progress import busy
from tfparity.target import Install, Spec, Target

LABEL = "tfparity.worker"
CODE = "/usr/local/lib/tfparity/harness/tfparity"
CACHE = "/var/cache/tfparity"
DEFAULT_MEMORY = "8g"
STALE_SECONDS = 60
OWN_FILES: dict[str, Callable[[Path], Iterable[str | Path]]] = {"java": java.own_files, "dotnet": dotnet.own_files}


class _Container:
    def __init__(self, container: Container) -> None:
        self._container = container

    def poll(self) -> int | None:
        try:
            self._container.reload()
        except (DockerException, RequestException):
            return 1
        return None if self._container.status == "running" else 1

    def kill(self) -> None:
        with contextlib.suppress(DockerException, RequestException):
            self._container.remove(force=True)


def install(spec: Spec, device: str = "cpu") -> Install:
    """The install as its container sees it; only its `folder` is the same outside."""
    require_machine(device)
    if (spec.path and spec.binding == "python") or str(spec.version).endswith("-SNAPSHOT"):
        raise UsageError(f"{spec} exists only on this machine: drop --docker, or name a release or a folder of jars")
    flavour = "gpu" if device == "gpu" else "cpu"
    state = store.content(OWN_FILES[spec.binding](Path(spec.path))) if spec.path else ""
    with _engine():
        _sweep()
        image = ensure_image(_client(), spec, flavour)
        return store.entry(
            f"docker/{spec.binding}-{spec.version or 'own'}-{flavour}",
            (spec.path, image),
            Install,
            lambda folder: _describe(spec, flavour, image, folder),
            lambda _: state,
        )


def launch(target: Target, folder: Path, environment: dict[str, str]) -> Process:
    command = [target.install.interpreter, f"{CODE}/worker/boot.py", str(folder)]
    options: dict[str, Any] = {"environment": environment}
    if target.device == "gpu":
        options["device_requests"] = [DeviceRequest(count=-1, capabilities=[["gpu"]])]
    with _engine():
        container = _create(target.install, command, folder, options)
        try:
            container.start()
        except BaseException:
            _Container(container).kill()
            raise
    return _Container(container)


def _describe(spec: Spec, device: str, image: str, folder: Path) -> Install:
    """Provisions inside a container: at once for a release, and into `folder`/own for an own build."""
    for name in ("derived", "own"):
        (folder / name).mkdir()
    outside = Install(spec, "", "", "", str(folder / "derived"), settings={"image": image})
    answer = folder / "derived/install.json"
    command = ["python", "-m", "tfparity.provision", "--save", str(answer), device, str(spec)]
    container = _create(outside, command, answer.parent, {})
    process = _Container(container)
    try:
        with busy(f"setting up {spec} in its image"):
            container.start()
            while process.poll() is None:
                time.sleep(0.1)
    finally:
        process.kill()
    if not answer.exists():
        log = (answer.parent / HOST_LOG).read_text(errors="replace")
        raise SetupError(log.partition("tfparity: error: ")[2].strip() or f"{spec} failed in its image: {log[-500:]}")
    inside = json.decode(answer.read_bytes(), type=Install)
    return structs.replace(
        inside,
        folder=outside.folder,
        fingerprint=store.digest(inside.fingerprint, image),
        settings=inside.settings | outside.settings,
    )


def _create(install: Install, command: list[str], folder: Path, options: dict[str, Any]) -> Container:
    """A container that writes its output to the log in `folder`."""
    spec = install.spec
    read_only = {str(path): str(path) for path in SHARED_PATHS} | {CODE: str(PACKAGE)}
    writable = {path: path for path in (str(folder), install.folder)}
    if spec.path:
        read_only[spec.path] = spec.path
        writable[f"{CACHE}/{spec.binding}"] = str(Path(install.folder).with_name("own"))
    mounts = [
        Mount(inside, outside, "bind", inside not in writable) for inside, outside in (read_only | writable).items()
    ]
    memory = os.environ.get("TFPARITY_WORKER_MEMORY", DEFAULT_MEMORY)
    return _client().containers.create(
        install.settings["image"],
        ["sh", "-c", f'export HOME=/tmp; exec "$@" >{HOST_LOG} 2>&1', "sh", *command],
        working_dir=str(folder),
        user=_user(),
        mounts=mounts,
        mem_limit=memory,
        memswap_limit=memory,
        network_mode="none",
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        auto_remove=True,
        init=True,
        labels=[LABEL],
        **options,
    )


@functools.cache
def _user() -> str:
    """Who we are inside: a rootless engine maps its root to us."""
    rootless = "name=rootless" in (_client().info().get("SecurityOptions") or ())
    return "0:0" if rootless else f"{os.getuid()}:{os.getgid()}"


def _sweep() -> None:
    """A run that was killed between creating a container and starting it leaves one that never removes itself."""
    for container in _client().api.containers(all=True, filters={"label": LABEL, "status": "created"}):
        if container["Created"] < time.time() - STALE_SECONDS:
            with contextlib.suppress(APIError):
                _client().api.remove_container(container["Id"])


@functools.cache
def _client() -> docker.DockerClient:
    return docker.from_env()


@contextlib.contextmanager
def _engine() -> Iterator[None]:
    try:
        yield
    except APIError as error:
        raise SetupError(f"Docker refused: {error.explanation}") from error
    except (DockerException, OSError) as error:
        raise SetupError(
            f"cannot use Docker: {error}\n"
            "Start an engine on this machine that you may use (DOCKER_HOST names its socket), or drop --docker."
        ) from error
