"""A target's host: imports the binding once, then forks a worker whenever asked, so a fresh one costs little.

The host makes no TensorFlow call and so never hangs. When the orchestrator goes, however it goes, the control socket
closes, and the host kills every worker and removes its folder.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import resource
import select
import shutil
import signal
import socket
import traceback
from pathlib import Path
from typing import NoReturn

from msgspec import json

from tfparity.target import Target
from tfparity.worker.channel import CONTROL_SOCKET, TARGET_FILE
from tfparity.worker.serve import serve

PR_SET_PDEATHSIG = 1


def main(folder: Path) -> NoReturn:
    os.chdir(folder)
    # A worker is killed and so tidies nothing away, such as the source files that AutoGraph writes.
    os.environ["TMPDIR"] = str(folder)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    target = json.decode(Path(TARGET_FILE).read_bytes(), type=Target)
    # Any other error leaves the folder, for the orchestrator to read the log in it.
    with contextlib.suppress(ConnectionError):
        _host(target)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _host(target: Target) -> None:
    control = socket.socket(socket.AF_UNIX)
    control.connect(CONTROL_SOCKET)
    # Importing TensorFlow makes millions of objects and no garbage.
    gc.disable()
    module = importlib.import_module(f"tfparity.bindings.{target.driver}.driver.verbs")
    if target.library:
        ctypes.CDLL(target.library)
    gc.freeze()
    gc.enable()
    leashes: dict[socket.socket, int] = {}
    try:
        control.sendall(b"r")
        while True:
            ready, _, _ = select.select([control, *leashes], [], [])
            for leash in ready:
                if leash is not control:
                    _reap(leash, leashes.pop(leash))
            if control in ready:
                _, descriptors, _, _ = socket.recv_fds(control, 1, 3)
                if not descriptors:
                    break
                channel, log, leash_descriptor = descriptors
                pid = os.fork()
                if pid == 0:
                    for inherited in (control, *leashes):
                        inherited.close()
                    os.close(leash_descriptor)
                    _become_worker(module.Driver, target, channel, log)
                os.setpgid(pid, pid)
                os.close(channel)
                os.close(log)
                leashes[socket.socket(fileno=leash_descriptor)] = pid
    finally:
        for leash, pid in leashes.items():
            _reap(leash, pid)


def _reap(leash: socket.socket, pid: int) -> None:
    """Ends a worker whose leash was pulled, and answers with its exit status."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with leash, contextlib.suppress(OSError):
        leash.sendall(str(status).encode())


def _become_worker(driver: type, target: Target, channel: int, log: int) -> NoReturn:
    try:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        os.dup2(log, 1)
        os.dup2(log, 2)
        os.set_inheritable(channel, False)
        serve(driver, target, socket.socket(fileno=channel))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)
