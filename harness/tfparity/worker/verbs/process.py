"""Facts about the worker's own process."""

import contextlib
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


def card_bytes(run: Interpreter) -> int:
    """The memory of the card that a GPU target runs on; 0 on any other device."""
    total = ctypes.c_size_t()
    if run.target.device == "gpu":
        # Without a usable card the size stays 0, and the proof of placement says what is wrong.
        with contextlib.suppress(OSError):
            ctypes.CDLL("libcuda.so.1").cuDeviceTotalMem_v2(ctypes.byref(total), 0)
    return total.value
