"""What a driver holds in place of a host object while its calls are recorded."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from tfparity.worker.recording.events import Code, Event, Returned, Role

BINARY = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "matmul": "@"},
    **{"and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>"},
}
COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
UNARY = {"neg": "-", "pos": "+", "invert": "~"}


@dataclass(eq=False)
class Held:
    """A host value, and how source refers to it."""

    value: Any
    code: Code
    static: Any = None
    """The type that a compiler gives `code`, in the dialect's own terms."""
    name: str = ""
    """What to call the things that are got from it."""
    owner: Held | None = None
    """For a method that is yet to be called."""


@dataclass(frozen=True)
class Plan:
    """A call that is about to be made."""

    code: Code
    role: Role = "effect"
    hint: str = ""
    static: Any = None
    loose: bool = False


class Recording(Protocol):
    """The recorder, as proxies and dialects see it."""

    dialect: Any
    numbers: Iterator[int]

    def send(self, event: Event) -> None: ...
    def inspect(self, value: object) -> Any: ...
    def known(self, value: object) -> Held | None: ...
    def attribute(self, held: Held, name: str) -> Any: ...
    def perform(self, operation: str, action: Callable[..., object], held: Held, *operands: object) -> Any: ...
    def record(self, plan: Plan, action: Callable[[], object]) -> Held: ...
    def describe(self, number: int, held: Held) -> Returned: ...


class Proxy:
    __slots__ = ("__weakref__", "_held", "_recorder")
    _held: Held
    _recorder: Recording

    def __init__(self, recorder: Recording, held: Held) -> None:
        object.__setattr__(self, "_recorder", recorder)
        object.__setattr__(self, "_held", held)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._held.value)

    def __getattr__(self, name: str) -> Any:
        # NumPy probes for these; what they give is the bridge's business, not a call of the binding.
        if name in ("__array_struct__", "__array_interface__", "__array_priority__"):
            return getattr(self._held.value, name)
        return self._recorder.attribute(self._held, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._recorder.perform("assign", setattr, self._held, name, value)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._recorder.perform("call", _call, self._held, arguments, keywords)

    def __getitem__(self, key: Any) -> Any:
        return self._recorder.perform("item", operator.getitem, self._held, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._recorder.perform("assign_item", operator.setitem, self._held, key, value)

    def __len__(self) -> int:
        return int(self._recorder.perform("length", len, self._held))

    def __iter__(self) -> Any:
        return self._recorder.dialect.items(self)

    def __enter__(self) -> Any:
        return self._recorder.dialect.enter(self)

    def __exit__(self, *error: Any) -> Any:
        return self._recorder.dialect.leave(self, error)

    def __abs__(self) -> Any:
        return self._recorder.perform("operator", lambda value, *_: abs(value), self._held, "abs", ())

    def __contains__(self, item: Any) -> bool:
        return self._recorder.inspect(item) in self._held.value

    def __hash__(self) -> int:
        return hash(self._held.value)

    def __bool__(self) -> bool:
        return bool(self._held.value)


def _call(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    # A bridge's array constructor may refuse even an empty mapping of keywords.
    return function(*arguments, **keywords) if keywords else function(*arguments)


def _converting(convert: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda self, *_: convert(self._recorder.inspect(self))


def _operating(name: str, symbol: str, reflected: bool = False) -> Callable[..., Any]:
    apply = getattr(operator, f"__{name}__")

    def method(self: Proxy, *others: Any) -> Any:
        def perform(value: Any, _: str, operands: tuple[Any, ...], reflected: bool) -> Any:
            return apply(*operands, value) if reflected else apply(value, *operands)

        return self._recorder.perform("operator", perform, self._held, symbol, others, reflected)

    return method


for _name, _symbol in (BINARY | COMPARISONS | UNARY).items():
    setattr(Proxy, f"__{_name}__", _operating(_name, _symbol))
for _name, _symbol in BINARY.items():
    setattr(Proxy, f"__r{_name}__", _operating(_name, _symbol, reflected=True))
for _convert in (str, repr, int, float, complex, bytes, operator.index):
    setattr(Proxy, f"__{_convert.__name__}__", _converting(_convert))
Proxy.__buffer__ = _converting(memoryview)  # type: ignore[attr-defined]
