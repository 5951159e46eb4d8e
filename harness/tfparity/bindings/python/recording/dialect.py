"""Python needs no types, so a call is written as it was made."""

import builtins
import enum
import types
from collections.abc import Iterator
from typing import Any

import numpy

from tfparity.bindings.python.recording import literals, supporting
from tfparity.bindings.python.recording.literals import TF
from tfparity.program import Array
from tfparity.worker.recording.dialect import Dialect, unknown
from tfparity.worker.recording.events import BREAK, Begin, Code, End, Name, Role, Use, joined
from tfparity.worker.recording.proxy import Held, Plan, Proxy

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("constant", "TensorShape", "TensorSpec", "ConfigProto", "make_tensor_proto"), "literal"),
    **dict.fromkeys(("numpy", "ref", "convert_to_tensor", "as_list", "array", "asarray", "zeros_like"), "query"),
}
ADDRESS = "address"
"""The static type of a number that differs in every process, and so has to stay an expression."""


class Language(Dialect):
    memory = supporting.MEMORY
    together = supporting.TOGETHER

    def root(self, value: Any, path: str) -> Held:
        if not isinstance(value, types.ModuleType):
            return Held(value, (Name(path.rpartition(".")[0], path),), name=path.rpartition(".")[2])
        return Held(value, (Name(path if path == value.__name__ else f"{value.__name__} as {path}", path),))

    def attribute(self, held: Held, name: str) -> Plan:
        static = ADDRESS if (held.name, name) == ("ctypes", "data") else None
        return Plan((*held.code, f".{name}"), "path", name, static)

    def assign(self, held: Held, name: str, value: Any) -> Plan:
        return Plan((*held.code, f".{name} = ", *self.argument(value)))

    def call(self, held: Held, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Plan:
        given = [self.argument(value) for value in arguments]
        given += [(f"{name}=", *self.argument(value)) for name, value in keywords.items()]
        return Plan((*held.code, f"({BREAK}", *joined(given), ")"), _ROLES.get(held.name, "effect"), held.name)

    def item(self, held: Held, key: Any) -> Plan:
        # Indexing a tensor is an op; indexing a list is not.
        role: Role = "path" if isinstance(held.value, list | tuple | dict) else "query"
        return Plan((*held.code, "[", *self._key(key), "]"), role, held.name)

    def assign_item(self, held: Held, key: Any, value: Any) -> Plan:
        return Plan((*held.code, "[", *self._key(key), "] = ", *self.argument(value)))

    def length(self, held: Held) -> Plan:
        return Plan(("len(", *held.code, ")"), "query", "length")

    def operator(self, held: Held, symbol: str, others: tuple[Any, ...], reflected: bool = False) -> Plan:
        if symbol == "abs":
            return Plan(("abs(", *held.code, ")"), "query", "abs")
        operands = [held.code, *map(self.argument, others)]
        code = joined(operands[::-1] if reflected else operands, f" {symbol} ") if others else (symbol, *held.code)
        return Plan(code, "query", "offset" if held.static else "value", held.static, loose=True)

    def array(self, value: Any) -> Held | None:
        if type(value) is not numpy.ndarray:
            return None
        return self.recorder.record(Plan(literals.array(value), "literal", "values"), lambda: value)

    def argument(self, value: Any, wanted: Any = None) -> Code:
        if type(value) is Held:
            return value.code
        if type(value) in (list, tuple):
            items = joined([self.argument(item) for item in value])
            return ("[", *items, "]") if type(value) is list else ("(", *items, ",)" if len(value) == 1 else ")")
        if type(value) is dict:
            return ("{", *joined([(*self.argument(k), ": ", *self.argument(v)) for k, v in value.items()]), "}")
        if type(value) in (str, bytes, int, float, complex, bool, type(None)):
            return literals.scalar(value)
        held = self.recorder.known(value) or self.array(value)
        return self._constant(value) if held is None else held.code

    def is_plain(self, held: Held) -> bool:
        return held.static != ADDRESS and super().is_plain(held)

    def items(self, proxy: Proxy) -> Iterator[Any]:
        held = proxy._held
        if hasattr(held.value, "__getitem__") and hasattr(held.value, "__len__") and not hasattr(held.value, "keys"):
            return super().items(proxy)
        listed = self.recorder.record(Plan(("list(", *held.code, ")"), "query", "items"), lambda: list(held.value))
        return super().items(Proxy(self.recorder, listed))

    def enter(self, proxy: Proxy) -> Any:
        held = proxy._held
        # Context managers are numbered as the values that they are, so that `leave` needs no memory.
        entered = Held(held.value.__enter__(), (Use(number := next(self.recorder.numbers)),), name=held.name)
        self.recorder.send(Begin(id(held), "with", held.code, (self.recorder.describe(number, entered),)))
        return entered.value if self.is_plain(entered) else Proxy(self.recorder, entered)

    def leave(self, proxy: Proxy, error: tuple[Any, ...]) -> Any:
        self.recorder.send(End(id(proxy._held)))
        return proxy._held.value.__exit__(*error)

    def is_content(self, held: Held) -> bool:
        return isinstance(held.value, numpy.ndarray | numpy.generic | bytes | list) or hasattr(held.value, "numpy")

    def content(self, held: Held, seen: Array) -> Code:
        if self.is_plain(held):
            return ("str(", *held.code, ")")
        return (supporting.SHOW_STRINGS if seen.dtype == "string" else supporting.SHOW, "(", *held.code, ")")

    def class_name(self, held: Held) -> tuple[Code, str]:
        return ("type(", *held.code, ").__name__"), type(held.value).__name__

    def _key(self, key: Any) -> Code:
        if type(key) is tuple and key:
            return joined([self._key(item) for item in key], ", ")
        if type(key) is slice:
            bounds = (key.start, key.stop) if key.step is None else (key.start, key.stop, key.step)
            return joined([() if bound is None else self.argument(bound) for bound in bounds], ":")
        return self.argument(key)

    def _constant(self, value: Any) -> Code:
        if value is Ellipsis:
            return ("...",)
        if type(value) is slice:
            return ("slice", *self.argument((value.start, value.stop, value.step)))
        if isinstance(value, numpy.dtype):
            return literals.dtype(value)
        if isinstance(value, numpy.generic):
            return (*literals.dtype(value.dtype), "(", *literals.scalar(value), ")")
        if isinstance(value, type) and issubclass(value, numpy.generic):
            return literals.dtype(numpy.dtype(value))
        if hasattr(value, "as_datatype_enum"):
            return (TF, f".{value.name}")
        if isinstance(value, enum.Enum):
            return (Name(type(value).__module__, f"{type(value).__module__}.{type(value).__qualname__}.{value.name}"),)
        name = getattr(value, "__name__", "")
        return (name,) if getattr(builtins, name, None) is value else unknown(value)
