"""The recording seam. A driver reaches its binding only through `expose`, so every host call can be recorded.

Outside a recording these functions return their argument, and an ordinary run pays nothing. Inside one `expose` returns
a proxy, and so does every call on a proxy. Code that only inspects a host object (reflection) unwraps it with `raw`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from tfparity.worker.driver import Foreign
    from tfparity.worker.recording.recorder import Recorder

_recorder: Recorder | None = None


def start(language: str, emit: Callable[[bytes], None]) -> Recorder:
    """Records from now on. Called before the driver is made, in a worker that then runs one program."""
    from tfparity.worker.recording.recorder import Recorder

    global _recorder
    _recorder = Recorder(language, emit)
    return _recorder


def expose(value: object, path: str) -> Foreign:
    """A root of the binding's API, such as a module or a class, under the name that its users write."""
    return cast("Foreign", value if _recorder is None else _recorder.expose(value, path))


def adopt(value: object) -> Foreign:
    """A host array that the driver made by itself and will read or write later, so that this is recorded too."""
    return cast("Foreign", value if _recorder is None else _recorder.adopt(value))


def raw(value: object) -> Any:
    return value if _recorder is None else _recorder.inspect(value)
