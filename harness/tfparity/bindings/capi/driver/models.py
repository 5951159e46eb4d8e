"""Loading SavedModels, and the ops that this core knows."""

import ctypes
import os
from collections.abc import Sequence
from typing import Any

from tfparity.bindings.capi.driver import sessions
from tfparity.bindings.capi.driver.driver import Driver, Graph, Session
from tfparity.bindings.capi.driver.library import array_of
from tfparity.program import Array
from tfparity.worker.driver import absent


class _Buffer(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("length", ctypes.c_size_t))


def load(d: Driver, path: str, tags: list[str]) -> Session:
    d.opened.callback(d.c.TF_DeleteSessionOptions, options := d.c.TF_NewSessionOptions())
    graph, names = d.c.TF_NewGraph(), array_of(ctypes.c_char_p, [tag.encode() for tag in tags])
    arguments = options, None, os.fsencode(path), names, len(tags), graph, None
    return d.c.checked("TF_LoadSessionFromSavedModel", *arguments), Graph(graph)


session = load


def registered(d: Driver) -> Array:
    d.opened.callback(d.c.TF_DeleteBuffer, pointer := d.c.TF_GetAllOpList())
    buffer = _Buffer.from_address(pointer.value)
    return Array("uint8", (buffer.length,), ctypes.string_at(buffer.data, buffer.length))


def run(d: Driver, model: Session, names: list[str], feeds: list[tuple[str, Any]]) -> Sequence[Any]:
    return sessions.run(d, model, names, feeds, [], "plain")


def op_library(d: Driver, path: str) -> None:
    d.c.checked("TF_LoadLibrary", os.fsencode(path))


call = libraries = input_rank = input_size = describe = unknown_to = absent
