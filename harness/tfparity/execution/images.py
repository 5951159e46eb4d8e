"""Builds the image that holds one binding, named after everything that went into it."""

import contextlib
import io
import os
import tarfile
from pathlib import Path

from docker import DockerClient

from tfparity.errors import SetupError
from tfparity.locations import PACKAGE, cache_root, project
from tfparity.provision import store
from tfparity.provision.locks import locked
from tfparity.provision.progress import ERROR_PREFIX, busy, progress
from tfparity.target import Spec

REPOSITORY = "tfparity-workers"
SETUP_FILES = "docker/setup-files"


def image_name(spec: Spec, device: str, core: str = "") -> str:
    files = _context()
    identity = store.digest(sorted(files), store.sources(*files.values()), _arguments(spec, device, core))
    return f"{REPOSITORY}:{spec.binding}-{spec.version or 'own'}-{device}-{identity[:12]}"


def ensure_image(client: DockerClient, spec: Spec, device: str, core: str) -> str:
    """The image's id. `core` is that of an own build, whose CUDA it needs."""
    name = image_name(spec, device, core)
    if not client.api.images(name, quiet=True):
        # One at a time, so that the next build finds the first stage in the engine's cache.
        with contextlib.ExitStack() as held:
            with store.setting_up(name):
                held.enter_context(locked(cache_root() / "docker/image"))
            if not client.api.images(name, quiet=True):
                _build(client, name, _arguments(spec, device, core))
    return str(client.images.get(name).id)


def _arguments(spec: Spec, device: str, core: str) -> dict[str, str]:
    arguments = {"BINDINGS": f"{spec.binding}@{spec.version or '/own'}", "DEVICE": device, "OWN_CORE": core}
    base = os.environ.get("TFPARITY_BASE_IMAGE")
    return arguments | {"BASE": base} if base else arguments


def _context() -> dict[str, Path]:
    """What the `workers` stage needs, laid out as in a checkout even when we were installed from a wheel."""
    top = project("docker").parent
    files: dict[str, Path] = {}
    for pattern in ("docker/Dockerfile", SETUP_FILES, *(top / SETUP_FILES).read_text().split()):
        root, within = (PACKAGE.parent, "harness/") if pattern.startswith("harness/") else (top, "")
        for match in root.glob(pattern.removeprefix(within)):
            files |= {
                f"{within}{file.relative_to(root)}": file for file in (match, *match.rglob("*")) if file.is_file()
            }
    return dict(sorted(files.items()))


def _build(client: DockerClient, name: str, arguments: dict[str, str]) -> None:
    context = io.BytesIO()
    with tarfile.open(fileobj=context, mode="w") as archive:
        for member, file in _context().items():
            header = tarfile.TarInfo(member)
            header.size = file.stat().st_size
            archive.addfile(header, io.BytesIO(file.read_bytes()))
    context.seek(0)
    output = ""
    with busy(f"building the image {name}"):
        for event in client.api.build(
            fileobj=context,
            custom_context=True,
            dockerfile="docker/Dockerfile",
            target="workers",
            tag=name,
            buildargs=arguments,
            network_mode=os.environ.get("TFPARITY_BUILD_NETWORK"),
            rm=True,
            forcerm=True,
            decode=True,
        ):
            # The engine colours what a step writes to stderr.
            text = event.get("stream", "").replace("\x1b[91m", "").replace("\x1b[0m", "")
            output = "" if text.startswith("Step ") else output + text
            if text.startswith("tfparity: fetching"):
                progress(text.splitlines()[0].removeprefix("tfparity: "))
            if "error" in event:
                raise SetupError(f"building the image {name} failed: {_explanation(output, event['error'])}")


def _explanation(output: str, error: str) -> str:
    ours = output.partition(ERROR_PREFIX)[2].partition("Removing intermediate container")[0].strip()
    last = " ".join(output.strip().splitlines()[-4:])
    cure = "TFPARITY_BASE_IMAGE names a base image with your mirrors, and TFPARITY_BUILD_NETWORK the network to use."
    return f"{ours or f'{error[:300]} {last[:500]}'}\n{cure}"
