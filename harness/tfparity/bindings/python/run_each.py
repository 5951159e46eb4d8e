"""Runs each `*/repro.py` below the working folder in a process of its own, and imports TensorFlow only once."""

import importlib
import os
import runpy
import signal
import sys
from pathlib import Path

SECONDS = 60

if __name__ == "__main__":
    scripts = sorted(Path.cwd().glob("*/repro.py"))
    for package in ("tensorflow", "tf_keras"):
        if any(f"import {package}" in script.read_text(encoding="utf-8") for script in scripts):
            importlib.import_module(package)
    for script in scripts:
        if not os.fork():
            signal.alarm(SECONDS)
            os.chdir(script.parent)
            os.dup2(os.open("printed", os.O_WRONLY | os.O_CREAT), 1)
            try:
                runpy.run_path(script.name, run_name="__main__")
                Path("ended").touch()
            finally:
                sys.stdout.flush()
                os._exit(0)
        os.wait()
