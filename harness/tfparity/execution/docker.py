"""`--docker`: each target's host runs in a container of its binding's image.

The image has the binding; our own code is mounted, so both ends always speak the same protocol. A container removes
itself when its host ends, and a host ends when the orchestrator does.
"""

import contextlib
import functools
import os
import time
from collections.abc import Iterator
from pathlib import Path

import docker
from docker.errors import APIError, DockerException
from docker.models.containers import Container
from docker.types import DeviceRequest, Mount
from msgspec import json, structs
from requests import RequestException

from tfparity.bindings import BINDINGS
from tfparity.errors import SetupError, UsageError
from tfparity.execution.host import HOST_LOG, SHARED_PATHS, Process
from tfparity.execution.host import environment as worker_environment
from tfparity.execution.images import ensure_image
from tfparity.locations import PACKAGE
from tfparity.provision import store
from tfparity.provision.install import require_machine
from tfparity.provision.progress import ERROR_PREFIX, busy
from tfparity.target import Install, Spec, Target

LABEL = "tfparity.worker"
CODE = "/usr/local/lib/tfparity/harness/tfparity"
CACHE = "/var/cache/tfparity"
DEFAULT_MEMORY = "8g"
STALE_SECONDS = 60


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
    binding = BINDINGS[spec.binding]
    if (spec.path and not binding.builds_are_folders) or str(spec.version).endswith("-SNAPSHOT"):
        raise UsageError(f"{spec} exists only on this machine: drop --docker, or name a release or a build's folder")
    flavour = "gpu" if device == "gpu" else "cpu"
    state = store.content(binding.load("setup").own_files(Path(spec.path))) if spec.path else ""
    core = install(spec).settings["core"] if spec.path and flavour == "gpu" else ""
    with _engine():
        _sweep()
        image = ensure_image(_client(), spec, flavour, core)
        return store.entry(
            f"docker/{spec.binding}-{spec.version or 'own'}-{flavour}",
            (spec.path, image),
            Install,
            lambda folder: _describe(spec, flavour, image, folder),
            lambda _: state,
        )


def launch(target: Target, folder: Path, environment: dict[str, str]) -> Process:
    return _start(target, [target.install.interpreter, f"{CODE}/worker/boot.py", str(folder)], folder, environment)


def answer(target: Target, module: list[str], folder: Path, *shared: str) -> bytes:
    """Runs `python -m MODULE... FILE` in the target's image, and returns what it wrote to that file in `folder`."""
    file = folder / "answer.json"
    process = _start(target, ["python3", "-m", *module, str(file)], folder, worker_environment(target), *shared)
    try:
        while process.poll() is None:
            time.sleep(0.1)
    finally:
        process.kill()
    if not file.exists():
        log = (folder / HOST_LOG).read_text(errors="replace")
        raise SetupError(log.partition(ERROR_PREFIX)[2].strip() or f"{target.id} failed in its image: {log[-500:]}")
    return file.read_bytes()


def _describe(spec: Spec, device: str, image: str, folder: Path) -> Install:
    """Provisions inside a container: at once for a release, and into `folder`/own for an own build."""
    derived = folder / "derived"
    derived.mkdir()
    (folder / "own").mkdir()
    outside = Install(spec, "", "", "", str(derived), settings={"image": image})
    with busy(f"setting up {spec} in its image"):
        described = answer(Target(outside, "cpu"), ["tfparity.provision", device, str(spec), "--save"], derived)
    inside = json.decode(described, type=Install)
    return structs.replace(
        inside,
        folder=outside.folder,
        fingerprint=store.digest(inside.fingerprint, image),
        settings=inside.settings | outside.settings,
    )


def _start(target: Target, command: list[str], folder: Path, environment: dict[str, str], *shared: str) -> _Container:
    """A running container that writes its output to the log in `folder`."""
    memory = os.environ.get("TFPARITY_WORKER_MEMORY", DEFAULT_MEMORY)
    with _engine():
        container = _client().containers.create(
            target.install.settings["image"],
            ["sh", "-c", f'exec "$@" >{HOST_LOG} 2>&1', "sh", *command],
            environment=environment | {"HOME": "/tmp"},
            working_dir=str(folder),
            user=_user(),
            mounts=_mounts(target.install, str(folder), *shared),
            device_requests=[DeviceRequest(count=-1, capabilities=[["gpu"]])] if target.device == "gpu" else [],
            mem_limit=memory,
            memswap_limit=memory,
            network_mode="none",
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            auto_remove=True,
            init=True,
            labels=[LABEL],
        )
        try:
            container.start()
        except BaseException:
            _Container(container).kill()
            raise
    return _Container(container)


def _mounts(install: Install, *folders: str) -> list[Mount]:
    read_only = {str(path): str(path) for path in SHARED_PATHS} | {CODE: str(PACKAGE)}
    writable = {path: path for path in (*folders, install.folder)}
    if own := install.spec.path:
        read_only[own] = own
        writable[f"{CACHE}/{install.spec.binding}"] = str(Path(install.folder).with_name("own"))
    return [Mount(inside, path, "bind", inside not in writable) for inside, path in (read_only | writable).items()]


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
