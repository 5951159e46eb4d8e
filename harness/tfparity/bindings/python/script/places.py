"""Tells which line of the user's own code made a call."""

import functools
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tfparity.bindings.script_calls import Place


class Places:
    def __init__(self, script: Path) -> None:
        self._script = script
        self._is_own = functools.cache(self._beside_the_script)

    def here(self) -> Place:
        frames = traceback.walk_stack(sys._getframe())
        return self._first((frame.f_code.co_filename, line) for frame, line in frames)

    def raising(self, error: BaseException) -> Place:
        frames = reversed(list(traceback.walk_tb(error.__traceback__)))
        return self._first((frame.f_code.co_filename, line) for frame, line in frames)

    def of(self, node: Any, otherwise: Place) -> Place:
        """Where a node of a graph was made. TensorFlow has mapped the lines that AutoGraph rewrote back."""
        place = self._first((frame.filename, frame.lineno) for frame in reversed(list(node.traceback or ())))
        return place if place.line else otherwise

    def _first(self, innermost_first: Iterable[tuple[str, int]]) -> Place:
        script, own = str(self._script), (frame for frame in innermost_first if self._is_own(frame[0]))
        file, line = next(own, (script, 0))
        return Place(file, line, 0 if file == script else next((at for name, at in own if name == script), 0))

    def _beside_the_script(self, file: str) -> bool:
        path = Path(file)
        # The script's folder may also hold a virtual environment, a checkout of tfparity, or AutoGraph's copies.
        below = {"site-packages", "dist-packages", "tfparity"} & set(path.parts[len(self._script.parent.parts) :])
        foreign = below or path.name.startswith("__autograph") or path.is_relative_to(Path(traceback.__file__).parent)
        return path == self._script or (path.is_relative_to(self._script.parent) and not foreign)
