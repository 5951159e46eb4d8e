"""Facts about the worker's own process."""

import ctypes
import gc
import os
import re
from pathlib import Path

from tfparity.worker.interpreter import Interpreter

# In order of preference: the first that is loaded holds the C API.
_CORE_LIBRARIES = (r"libtensorflow_cc\.so", r"libtensorflow\.so", r"_pywrap_tensorflow_internal\.so")


def library(run: Interpreter) -> str | None:
    """The path of the native library that the binding really loaded."""
    maps = Path("/proc/self/maps").read_text(errors="surrogateescape")
    found = (re.search(rf" (/.*/{name}[.\d]*)$", maps, re.MULTILINE) for name in _CORE_LIBRARIES)
    return next((match[1] for match in found if match), None)


def resident_bytes(run: Interpreter) -> int:
    """The resident size, once free memory has been given back."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return resident()


def resident() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
