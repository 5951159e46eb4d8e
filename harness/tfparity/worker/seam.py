"""The recording seam. A driver reaches its binding only through `expose`, so every host call can be recorded.

Outside a recording `expose` returns its argument, and an ordinary run pays nothing. Inside one it returns a proxy, and
so does every call on a proxy. Code that only inspects a host object (`isinstance`, reflection) unwraps it with `raw`.
"""

from collections.abc import Callable
from typing import Any

from msgspec import json

_emit: Callable[[bytes], None] | None = None


class Proxy:
    def __init__(self, value: Any, path: str) -> None:
        self._value = value
        self._path = path

    def __getattr__(self, name: str) -> Any:
        return expose(getattr(self._value, name), f"{self._path}.{name}")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        assert _emit is not None
        _emit(json.encode(self._path))
        return expose(self._value(*map(raw, arguments), **{k: raw(v) for k, v in keywords.items()}), f"{self._path}()")


def start(language: str, emit: Callable[[bytes], None]) -> None:
    """Records from now on. Called before the driver is made, in a worker that then runs one program."""
    global _emit
    _emit = emit


def expose(value: Any, path: str) -> Any:
    """A root of the binding's API, such as a module or a class, under the name that its users write."""
    if _emit is None or value is None or isinstance(value, str | bytes | int | float):
        return value
    return Proxy(value, path)


def raw(value: Any) -> Any:
    return value._value if type(value) is Proxy else value
