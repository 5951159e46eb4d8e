"""What the recorder needs to know of a language: how to write each call, and the types of what it returns."""

from collections.abc import Hashable, Iterator
from typing import Any

from tfparity.program import Array
from tfparity.worker.recording.events import Code, Gap, Helper, Returned, Use
from tfparity.worker.recording.proxy import Held, Plan, Proxy, Recording

LITERAL_LIMIT = 6000
"""Elements of an array that differ from each other. Some compilers take little more in one method."""


class Dialect:
    """Arguments come as the driver gave them, with a `Held` for each proxy and callback.

    A method that returns None in place of a plan says that the step is no host call, and `deferred` gets its result.
    """

    memory: Helper
    """Returns how many bytes of native memory the process holds."""
    together: Helper
    """Runs each of its arguments on a thread of its own, and waits for them."""

    def __init__(self, recorder: Recording) -> None:
        self.recorder = recorder

    def root(self, value: Any, path: str) -> Held:
        raise NotImplementedError

    def attribute(self, held: Held, name: str) -> Plan | None:
        raise NotImplementedError

    def assign(self, held: Held, name: str, value: Any) -> Plan:
        raise NotImplementedError

    def call(self, held: Held, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Plan | None:
        raise NotImplementedError

    def item(self, held: Held, key: Any) -> Plan | None:
        raise NotImplementedError

    def assign_item(self, held: Held, key: Any, value: Any) -> Plan:
        raise NotImplementedError

    def length(self, held: Held) -> Plan | None:
        raise NotImplementedError

    def operator(self, held: Held, symbol: str, others: tuple[Any, ...], reflected: bool = False) -> Plan | None:
        return None

    def deferred(self, held: Held, key: Any, value: Any) -> Held | None:
        """What stands for a method or a type that was looked up; None hands the bare value to the driver."""
        return None

    def array(self, value: Any) -> Held | None:
        """Records the making of a host array, if that is what the value is."""
        raise NotImplementedError

    def argument(self, value: Any, wanted: Any = None) -> Code:
        raise NotImplementedError

    def returned(self, number: int, held: Held) -> Returned:
        return Returned(number)

    def signature(self, callback: Held, count: int) -> tuple[list[Any], Any]:
        """The static types of a callback's parameters, and the type of its result."""
        return [None] * count, None

    def result(self, value: Any, wanted: Any) -> Code:
        """What a callback returns."""
        return () if value is None else self.argument(value, wanted)

    def is_plain(self, held: Held) -> bool:
        """Whether it is a text, number or truth value, which a driver gets as it is."""
        return type(held.value) in (str, int, float, bool, type(None))

    def is_void(self, held: Held) -> bool:
        """Whether its None is no value at all."""
        return False

    def identity(self, value: Any) -> Hashable:
        return id(value)

    def items(self, proxy: Proxy) -> Iterator[Any]:
        return (proxy[index] for index in range(len(self.recorder.inspect(proxy))))

    def enter(self, proxy: Proxy) -> Any:
        return proxy

    def leave(self, proxy: Proxy, error: tuple[Any, ...]) -> Any:
        raise NotImplementedError

    def is_content(self, held: Held) -> bool:
        """Whether `content` can print its elements."""
        raise NotImplementedError

    def content(self, held: Held, seen: Array) -> Code:
        """Code that prints the elements of a tensor, an array or a scalar, which the driver took for `seen`."""
        raise NotImplementedError

    def class_name(self, held: Held) -> tuple[Code, str]:
        """Code that prints the name of its class, and what that prints."""
        raise NotImplementedError


def unknown(value: Any) -> Code:
    return (Gap(f"the driver passed a {type(value).__name__} that it had not got through the seam"),)


def too_long(count: int) -> Code:
    return (Gap(f"it needs a literal of {count:,} elements"),)


def narrowed(code: Code) -> Code:
    return tuple(Use(part.value, narrow=True) if type(part) is Use else part for part in code)


def bare(value: Any) -> Any:
    """The host's own value, also of each item of a list."""
    if type(value) in (list, tuple):
        return [bare(item) for item in value]
    return value.value if type(value) is Held else value
