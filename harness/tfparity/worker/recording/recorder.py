"""Numbers the host's values, sends each call before it is made, and wraps what comes back."""

import contextlib
import functools
import importlib
import itertools
import threading
import types
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from msgspec import msgpack, structs

from tfparity.worker.recording.dialect import Dialect
from tfparity.worker.recording.events import Begin, Body, Call, Code, End, Event, Gap, Raised, Returned, Use
from tfparity.worker.recording.proxy import Held, Plan, Proxy


class Recorder:
    def __init__(self, language: str, emit: Callable[[bytes], None]) -> None:
        self._emit = emit
        self._lock = threading.Lock()
        self._known: dict[Hashable, Held] = {}
        self._plain: dict[int, Held] = {}
        self._latest: Held | None = None
        self.numbers: Iterator[int] = itertools.count(1)
        self.touched: list[Held] = []
        """Every result, and every value that the driver has looked into, in order."""
        self.used: set[int] = set()
        self.raised: int | None = None
        """The last call that failed."""
        self.aside = False
        module = importlib.import_module(f"tfparity.bindings.{language}.recording.dialect")
        self.dialect: Dialect = module.Language(self)

    def send(self, event: Event) -> None:
        with self._lock:
            self._emit(msgpack.encode(event))

    def expose(self, value: Any, path: str) -> Any:
        return value if type(value) is Proxy else Proxy(self, self.dialect.root(value, path))

    def adopt(self, value: Any) -> Any:
        held = None if type(value) is Proxy else self.known(value) or self.dialect.array(value)
        return value if held is None else Proxy(self, held)

    def inspect(self, value: Any) -> Any:
        if type(value) is not Proxy:
            return value
        self.touched.append(value._held)
        return value._held.value

    def known(self, value: Any) -> Held | None:
        """What stands for a proxy, or for a bare value that an earlier call returned."""
        return value._held if type(value) is Proxy else self._known.get(self.dialect.identity(value))

    def attribute(self, held: Held, name: str) -> Any:
        return self.perform("attribute", getattr, held, name)

    def perform(self, operation: str, action: Callable[..., Any], held: Held, *operands: Any) -> Any:
        """Does `action` to the bare values, as the dialect's method `operation` writes it."""
        given = _mapped(self._passed if operation == "call" else self._held, operands)
        plan = self.planned(lambda: getattr(self.dialect, operation)(held, *given))
        bare = _mapped(_bare, given)
        if plan is None:
            value = action(held.value, *bare)
            deferred = self.dialect.deferred(held, given[0] if given else None, value)
            return value if deferred is None else Proxy(self, deferred)
        return self._wrapped(self.record(plan, lambda: action(held.value, *bare)))

    def planned(self, plan: Callable[[], Plan | None]) -> Plan | None:
        try:
            return plan()
        except Exception as error:  # A slip of ours must not pass for an error of the binding.
            return Plan((Gap(f"a call could not be recorded: {type(error).__name__}: {error}"),))

    def record(self, plan: Plan, action: Callable[[], Any]) -> Held:
        number = next(self.numbers)
        if plan.role == "effect":
            self._latest = None
        self.used.update(part.value for part in plan.code if type(part) is Use)
        self.send(Call(number, plan.code, plan.role, plan.hint, plan.loose, self.aside))
        try:
            value = action()
        except BaseException:
            self.raised = number
            self.send(Raised(number))
            raise
        held = Held(value, (Use(number),), plan.static, plan.hint)
        self.send(self.describe(number, held))
        return held

    def describe(self, number: int, held: Held) -> Returned:
        if held.value is not None or not self.dialect.is_void(held):
            self.touched.append(held)
        earlier = None
        if not self.dialect.is_plain(held):
            identity = self.dialect.identity(held.value)
            earlier, self._known[identity] = self._known.get(identity), held
        elif _is_shared(held.value):
            self._latest = held
        else:
            self._plain[id(held.value)] = held
        try:
            return structs.replace(self.dialect.returned(number, held), same=earlier and number_of(earlier.code))
        except Exception as error:
            return Returned(number, (Gap(f"a result's type could not be named: {error}"),))

    @contextlib.contextmanager
    def set_aside(self) -> Iterator[None]:
        outer, self.aside = self.aside, True
        try:
            yield
        finally:
            self.aside = outer

    def _wrapped(self, held: Held) -> Any:
        if self.dialect.is_plain(held):
            return held.value
        proxy = Proxy(self, held)
        # Drivers and the interpreter tell these by their exact type.
        if type(held.value) in (list, tuple):
            return type(held.value)(proxy[index] for index in range(len(held.value)))
        if type(held.value) is dict:
            return {key: proxy[key] for key in held.value}
        return proxy

    def _passed(self, value: Any) -> Any:
        """A number or text that the binding returned must not go back as a literal, which would fake its fault."""
        if self._latest is not None and value is self._latest.value is not None:
            latest, self._latest = self._latest, None
            return latest
        return self._plain.get(id(value)) or self._held(value)

    def _held(self, value: Any) -> Any:
        if type(value) is Proxy:
            return value._held
        ours = type(value) is types.FunctionType and value.__module__.startswith("tfparity.")
        return self._callback(value) if ours or type(value) is functools.partial else value

    def _callback(self, function: Callable[..., Any]) -> Held:
        block = next(self.numbers)

        def body(*values: Any) -> Any:
            statics, wanted = self.dialect.signature(callback, len(values))
            numbers = [next(self.numbers) for _ in values]
            parameters = [Held(v, (Use(n),), s) for v, n, s in zip(values, numbers, statics, strict=True)]
            self.send(Begin(block, "callback", parameters=tuple(map(self.describe, numbers, parameters))))
            try:
                result = _mapped(self._held, function(*map(self._wrapped, parameters)))
            except BaseException:
                self.send(End(block, raised=True))
                raise
            plan = self.planned(lambda: Plan(self.dialect.result(result, wanted)))
            self.send(End(block, plan.code if plan else ()))
            return _mapped(_bare, result)

        callback = Held(functools.wraps(function)(body), (Body(block),))
        return callback


def number_of(code: Code) -> int | None:
    return code[0].value if len(code) == 1 and type(code[0]) is Use else None


def _is_shared(value: Any) -> bool:
    """Whether Python has one object for all that are equal, so that only its timing tells where it came from."""
    return (
        value is None or (type(value) in (bool, int) and -5 <= value <= 256) or (type(value) is str and len(value) < 2)
    )


def _bare(value: Any) -> Any:
    return value.value if type(value) is Held else value


def _mapped(change: Callable[[Any], Any], value: Any) -> Any:
    if type(value) in (list, tuple, set):
        return type(value)(_mapped(change, item) for item in value)
    if type(value) is dict:
        return {
            _mapped(change, key) if type(key) is not str else key: _mapped(change, item) for key, item in value.items()
        }
    if type(value) is slice:
        return slice(*_mapped(change, (value.start, value.stop, value.step)))
    return change(value)
