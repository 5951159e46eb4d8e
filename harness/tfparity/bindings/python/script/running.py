"""Runs the script as `python SCRIPT` would."""

import os
import runpy
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tensorflow

from tfparity.bindings.python.script import hooks
from tfparity.bindings.python.script.ledger import Ledger
from tfparity.bindings.python.script.places import Places
from tfparity.bindings.python.script.watcher import Watcher
from tfparity.bindings.script_calls import CALLS, OUTPUT


def run(command: list[str], directory: str, folder: str, limit: int, read: Callable[[Any], Any]) -> str:
    script = Path(directory, command[0]).resolve()
    ledger, places = Ledger(Path(folder, CALLS), limit), Places(script)
    log = os.dup(2)
    with Path(folder, OUTPUT).open("ab") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.chdir(directory)
    sys.argv, sys.dont_write_bytecode = command, True
    sys.path.insert(0, str(script.parent))
    tensorflow.config.set_soft_device_placement(True)
    hooks.install(Watcher(ledger, read), places)

    failures = list[str]()
    threading.excepthook = lambda raised: failures.append(_told(raised.exc_value, places))
    process = os.getpid()
    try:
        runpy.run_path(str(script), run_name="__main__")
    except BaseException as error:
        failures.append(_told(error, places))
    if os.getpid() != process:  # A child that the script forked must not answer in the worker's place.
        os._exit(0)
    threading._shutdown()  # type: ignore[attr-defined]
    ledger.finish()
    os.dup2(log, 2)
    return next(filter(None, failures), "")


def _told(error: BaseException | None, places: Places) -> str:
    if error is None or (isinstance(error, SystemExit) and not error.code):
        return ""
    if isinstance(error, SystemExit):
        return f"it exits with {f'status {error.code}' if isinstance(error.code, int) else repr(error.code)}"
    place = places.raising(error)
    where = f" at {Path(place.file).name}:{place.line}" if place.line else ""
    return f"it fails{where} with {''.join(traceback.format_exception_only(error)).strip()}"
