"""The orchestrator's end of a target's host process, which forks that target's workers."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from msgspec import json

from tfparity.errors import SetupError
from tfparity.execution.devices import NEEDS
from tfparity.execution.worker import Worker
from tfparity.locations import PACKAGE
from tfparity.target import Target
from tfparity.worker.channel import CONTROL_SOCKET, TARGET_FILE

HOST_LOG = "host.log"
START_SECONDS = 300

SHARED_PATHS: list[Path] = []
"""The user's files that programs name, and that a container must therefore see."""

# Left to the core's defaults, these would differ between releases or starve other workers of the card.
_DEFAULTS = {"TF_ENABLE_ONEDNN_OPTS": "0", "NVIDIA_TF32_OVERRIDE": "0", "TF_FORCE_GPU_ALLOW_GROWTH": "true"}
# Warnings are observations; and a BLAS thread pool does not survive a fork.
_FIXED = {"TF_CPP_MIN_LOG_LEVEL": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONUNBUFFERED": "1"}


class Process(Protocol):
    def poll(self) -> int | None: ...
    def kill(self) -> None: ...


Launch = Callable[[Target, Path, dict[str, str]], Process]
"""Starts `worker/boot.py FOLDER` with the given variables added, and its output going to `HOST_LOG` in that folder."""


def inherited() -> dict[str, str]:
    """Our variables, less those that name our packages, which may be built for another Python than the target's."""
    return {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}


def launch_locally(target: Target, folder: Path, environment: dict[str, str]) -> Process:
    with (folder / HOST_LOG).open("wb") as log:
        return subprocess.Popen(
            [target.install.interpreter, str(PACKAGE / "worker" / "boot.py"), str(folder)],
            env=inherited() | environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )


def environment(target: Target) -> dict[str, str]:
    """The variables that a target's workers get, the user's own TensorFlow settings included."""
    own = {k: v for k, v in os.environ.items() if k.startswith(("TF_", "XLA_", "CUDA_", "ONEDNN_", "DNNL_", "MALLOC_"))}
    needs = NEEDS[target.device]
    hidden = {} if needs.sees_cards else {"CUDA_VISIBLE_DEVICES": "-1"}
    if needs.xla_flags:
        own["TF_XLA_FLAGS"] = f"{needs.xla_flags} {own.get('TF_XLA_FLAGS', '')}"
    return _DEFAULTS | needs.defaults | own | _FIXED | hidden | target.install.environment


class Host:
    """Starts at once and loads in the background; `worker` waits for it."""

    def __init__(self, target: Target, launch: Launch = launch_locally) -> None:
        self.target = target
        self._folder = Path(tempfile.mkdtemp(prefix="tfparity-"))
        (self._folder / TARGET_FILE).write_bytes(json.encode(target))
        self._listener = socket.socket(socket.AF_UNIX)
        # A socket's path is limited to about 100 bytes, and the temporary folder's may be longer.
        descriptor = os.open(self._folder, os.O_PATH)
        self._listener.bind(f"/proc/self/fd/{descriptor}/{CONTROL_SOCKET}")
        os.close(descriptor)
        self._listener.listen(1)
        self._control: socket.socket | None = None
        self._ready = False
        self._closed = False
        self._lock = threading.Lock()
        try:
            self._process = launch(target, self._folder, environment(target))
        except BaseException:
            self._listener.close()
            shutil.rmtree(self._folder, ignore_errors=True)
            raise

    def worker(self) -> Worker:
        with self._lock:
            try:
                needs, first = NEEDS[self.target.device], not self._ready
                return Worker(self._connected(), needs.slowness, needs.first_seconds * first)
            except OSError as error:
                log = self._folder / HOST_LOG
                lines = log.read_text(errors="replace").strip().splitlines() if log.exists() else []
                if self._ready:
                    raise SetupError(f"the process that starts the workers of {self.target.id} was killed") from error
                raise SetupError(f"{self.target.id} did not start: {lines[-1] if lines else error}") from error

    def close(self) -> None:
        """Ends every worker of this host, whatever it is doing."""
        self._closed = True
        self._listener.close()
        if self._control:
            self._control.close()
        self._process.kill()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _connected(self) -> socket.socket:
        self._listener.settimeout(0.2)
        for _ in range(START_SECONDS * 5):
            if self._control or self._closed or self._process.poll() is not None:
                break
            try:
                self._control = self._listener.accept()[0]
            except TimeoutError:
                continue
        if self._control is None:
            raise ConnectionError("its process ended or hung")
        if not self._ready:
            self._control.settimeout(START_SECONDS)
            if not self._control.recv(1):
                raise ConnectionError("its process ended while loading the binding")
            self._ready = True
        return self._control
