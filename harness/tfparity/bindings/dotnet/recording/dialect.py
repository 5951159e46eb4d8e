"""Calls through pythonnet as C#. pythonnet goes by an object's class and C# by its declared type, hence the casts."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy

from tfparity.bindings.dotnet.recording import literals, supporting, types
from tfparity.bindings.dotnet.recording.types import is_clr, keyword, reflected, system, written
from tfparity.program import Array
from tfparity.worker.recording.dialect import LITERAL_LIMIT, Dialect, bare, narrowed, too_long, unknown
from tfparity.worker.recording.events import Body, Code, Name, Returned, Role, joined
from tfparity.worker.recording.proxy import Held, Plan, Proxy

_OPERATORS = {
    **{"Addition": "+", "Subtraction": "-", "Multiply": "*", "Division": "/", "Modulus": "%", "UnaryNegation": "-"},
    **{"Equality": "==", "Inequality": "!=", "LessThan": "<", "GreaterThan": ">", "LogicalNot": "!"},
    **{"LessThanOrEqual": "<=", "GreaterThanOrEqual": ">=", "BitwiseAnd": "&", "BitwiseOr": "|", "ExclusiveOr": "^"},
    **{"OnesComplement": "~", "UnaryPlus": "+", "LeftShift": "<<", "RightShift": ">>"},
}
_QUERIES = ("numpy", "AsTensor", "BufferToArray", "StringBytes", "To", "Get", "constant", "zeros_like", "as_shape")
_NATURAL = {bool: "bool", int: "int", float: "double"}


@dataclass(frozen=True)
class Selection:
    """What was put in brackets after a method: its type arguments, or after `Overloads` its parameters' types."""

    overloads: bool
    kinds: tuple[Any, ...] = ()


class Language(Dialect):
    memory = supporting.MEMORY
    together = supporting.TOGETHER

    def root(self, value: Any, path: str) -> Held:
        if isinstance(value, type):
            return Held(value, written(reflected(value)))
        if type(value) is types.Cast:
            return Held(value, ())
        owner, _, name = path.rpartition(".")
        return Held(value, (Name(f"static {owner or 'Tensorflow.Binding'}", name),), reflected(type(value)))

    def attribute(self, held: Held, name: str) -> Plan | None:
        if name == "__implementation__":  # pythonnet's way from an interface to the object; C# casts where it is used.
            return Plan(held.code, "path", held.name, reflected(system().Object))
        found = [] if held.owner else types.members(self._class(held), name)
        member = next((m for m in found if types.is_member(m, "Property") or types.is_member(m, "Field")), None)
        if member is None:
            return None
        kind = member.PropertyType if types.is_member(member, "Property") else member.FieldType
        return Plan((*self._receiver(held, member), f".{literals.identifier(name)}"), "path", name, kind)

    def deferred(self, held: Held, key: Any, value: Any) -> Held | None:
        if isinstance(value, type):
            return Held(value, written(reflected(value)))
        if held.owner is None:
            is_method = type(key) is str and types.members(self._class(held), key)
            return Held(value, (), name=key, owner=held) if is_method else None
        if type(key) is str:
            return Held(value, (), Selection(True), held.name, held.owner)
        kinds = [bare(kind) for kind in (key if type(key) is tuple else (key,))]
        chosen = tuple(reflected(kind) if isinstance(kind, type) else kind for kind in kinds)
        return Held(value, (), Selection(held.static is not None, chosen), held.name, held.owner)

    def assign(self, held: Held, name: str, value: Any) -> Plan:
        target = self.attribute(held, name)
        assert target is not None
        return Plan((*target.code, " = ", *self.argument(value, target.static)))

    def call(self, held: Held, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Plan | None:
        if type(held.value) is types.Cast:
            method, given = self._resolve([held.value.method], arguments, keywords)
            return _cast(method, given[0])
        if held.owner is not None:
            return self._invocation(held.owner, held.name, held.static, arguments, keywords)
        if not isinstance(held.value, type) and types.members(self._class(held), "__call__"):
            return self._invocation(held, "__call__", None, arguments, keywords)
        if not isinstance(held.value, type):
            method, given = self._resolve(types.members(self._class(held), "Invoke"), arguments, keywords)
            return Plan((*self._receiver(held, method), "(", *joined(given), ")"), static=method.ReturnType)
        kind = reflected(held.value)
        if kind.IsArray:
            sized = type(arguments[0]) is int
            code = self._sized(kind, arguments) if sized else self._listed(arguments[0], kind)
            return Plan(code, "literal", "items", kind)
        if kind.IsSubclassOf(reflected(system().Delegate)):
            return Plan(("new ", *held.code, "(", *self.argument(arguments[0], kind), ")"), "literal", "body", kind)
        if keyword(kind) and len(arguments) == 1:
            return Plan(self.argument(arguments[0], kind), "literal", "number", kind, loose=True)
        if str(kind.Name) == "Shape" and isinstance(arguments[0], system().Array) and len(arguments[0]):
            return Plan(("new ", *held.code, f"({', '.join(map(str, arguments[0]))})"), "literal", "shape", kind)
        _, given = self._resolve(list(kind.GetConstructors()), arguments, keywords)
        movable = str(kind.Name) in ("Shape", "Axis", "FeedItem", "Slice") or kind.IsGenericType
        return Plan(("new ", *held.code, "(", *joined(given), ")"), "literal" if movable else "query", "", kind)

    def item(self, held: Held, key: Any) -> Plan | None:
        if held.owner is not None or isinstance(held.value, type):
            return None
        keys, kind = key if type(key) is tuple else (key,), self._class(held)
        if not kind.IsArray:
            return self._invocation(held, "get_Item", None, keys, {})
        indices = joined([self.argument(index) for index in keys], ", ")
        return Plan((*self.argument(held, kind), "[", *indices, "]"), "query", held.name, kind.GetElementType())

    def assign_item(self, held: Held, key: Any, value: Any) -> Plan:
        if not self._class(held).IsArray:
            return self._invocation(held, "set_Item", None, (*(key if type(key) is tuple else (key,)), value), {})
        target = self.item(held, key)
        assert target is not None
        return Plan((*target.code, " = ", *self.argument(value, target.static)))

    def length(self, held: Held) -> Plan | None:
        return self.attribute(held, "Length") or self.attribute(held, "Count")

    def operator(self, held: Held, symbol: str, others: tuple[Any, ...], reflected: bool = False) -> Plan:
        operands = [
            self.argument(value, self._class(value) if type(value) is Held else None) for value in (held, *others)
        ]
        return _operation(symbol, operands[::-1] if reflected else operands, None)

    def array(self, value: Any) -> Held | None:
        if not isinstance(value, system().Array):
            return None
        kind = value.GetType()
        element, sizes = kind.GetElementType(), [value.GetLength(axis) for axis in range(value.Rank)]
        if not element.IsPrimitive:
            return self.recorder.record(Plan(self._listed(value, kind), "literal", "items", kind), lambda: value)
        data = numpy.asarray(memoryview(value)) if value.Length else numpy.empty(0)
        uniform = data.size > 8 and data.tobytes() == data.flat[:1].tobytes() * data.size
        blank = not data.size or (uniform and not any(data.flat[:1].tobytes()))
        filled = uniform and not blank and value.Rank == 1
        if blank or filled:
            code = self._sized(kind, sizes)
        elif data.size > LITERAL_LIMIT * 20:
            code = too_long(data.size)
        else:
            code = ("new ", *written(kind), " ", *literals.braces(data, keyword(element)))
        held = self.recorder.record(Plan(code, "literal", "values", kind), lambda: value)
        if filled:
            fill = ("System.Array.Fill(", *held.code, f", {literals.number(data[0], keyword(element))})")
            self.recorder.record(Plan(fill), lambda: None)
        return held

    def argument(self, value: Any, wanted: Any = None) -> Code:
        if type(value) is Held:
            return self._use(value, wanted)
        if value is None:
            return ("null",)
        if isinstance(value, (type, system().Type)):
            return ("typeof(", *written(reflected(value) if isinstance(value, type) else value), ")")
        if type(value) is str:
            return (literals.text(value),)
        if type(value) in _NATURAL:
            width = keyword(wanted) if keyword(wanted) not in ("", "object") else _NATURAL[type(value)]
            return (literals.number(value, width),)
        if type(value) in (list, tuple, bytes) and wanted is not None and wanted.IsArray:
            return self._listed(value, wanted)
        if not is_clr(value):
            return unknown(value)
        kind = reflected(type(value))
        if kind.IsEnum:
            return (*written(kind), f".{value}")
        if keyword(kind) == "string":
            return (literals.text(str(value)),)
        if kind.IsPrimitive and keyword(kind):
            return (literals.number(str(value) == "True" if keyword(kind) == "bool" else value, keyword(kind)),)
        held = self.recorder.known(value) or self.array(value)
        return unknown(value) if held is None else self._use(held, wanted)

    def returned(self, number: int, held: Held) -> Returned:
        if not is_clr(held.value):
            return Returned(number)
        kind = self._class(held)
        hint = str(kind.Name).partition("`")[0].replace("[]", "s").removeprefix("Eager")
        return Returned(number, written(kind), hint={"NDArray": "array"}.get(hint, hint))

    def signature(self, callback: Held, count: int) -> tuple[list[Any], Any]:
        method = callback.static.GetMethod("Invoke")
        return [parameter.ParameterType for parameter in method.GetParameters()], method.ReturnType

    def result(self, value: Any, wanted: Any) -> Code:
        return () if keyword(wanted) == "void" else self.argument(value, wanted)

    def is_void(self, held: Held) -> bool:
        return held.static is None or keyword(held.static) == "void"

    def identity(self, value: Any) -> Hashable:
        # pythonnet wraps an object anew each time that it crosses; a value type has no identity to go by.
        if not is_clr(value) or reflected(type(value)).IsValueType:
            return id(value)
        return type(value).__name__, system().Runtime.CompilerServices.RuntimeHelpers.GetHashCode(value)

    def items(self, proxy: Proxy) -> Iterator[Any]:
        if self._class(proxy._held).IsArray or types.members(self._class(proxy._held), "Item"):
            yield from (proxy[index] for index in range(len(list(proxy._held.value))))
            return
        for index, value in enumerate(proxy._held.value):
            code = (Name("System.Linq", "Enumerable"), ".ElementAt(", *proxy._held.code, f", {index})")
            held = self.recorder.record(Plan(code, "query", "item"), lambda value=value: value)  # type: ignore[misc]
            yield value if self.is_plain(held) else Proxy(self.recorder, held)

    def enter(self, proxy: Proxy) -> Any:
        if types.members(self._class(proxy._held), "__enter__"):
            self.recorder.attribute(proxy._held, "__enter__")()
        return proxy

    def leave(self, proxy: Proxy, error: tuple[Any, ...]) -> None:
        own = types.members(self._class(proxy._held), "__exit__")
        self.recorder.attribute(proxy._held, "__exit__" if own else "Dispose")()

    def is_content(self, held: Held) -> bool:
        return is_clr(held.value) and (isinstance(held.value, system().Array) or hasattr(held.value, "BufferToArray"))

    def content(self, held: Held, seen: Array) -> Code:
        for name, suffix in (("BufferToArray", ""), ("AsTensor", ".AsTensor()")):
            if found := is_clr(held.value) and types.members(self._class(held), name):
                return (*supporting.tensor(seen.dtype), "(", *self._receiver(held, found[0]), f"{suffix})")
        if seen.dtype == "string":
            return (supporting.FLAT_STRINGS, "(", *held.code, ")")
        return held.code if self.is_plain(held) else (supporting.FLAT, "(", *held.code, ")")

    def class_name(self, held: Held) -> tuple[Code, str]:
        if held.value is None:
            return ("(", *held.code, '?.GetType().Name ?? "null")'), "null"
        return (*held.code, ".GetType().Name"), str(held.value.GetType().Name)

    def _class(self, held: Held) -> Any:
        return types.nameable(reflected(held.value if isinstance(held.value, type) else type(held.value)))

    def _receiver(self, held: Held, member: Any) -> Code:
        if held.static is None or types.members(held.static, str(member.Name)):
            return held.code
        return narrowed(held.code)

    def _resolve(self, offered: list[Any], arguments: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, list[Code]]:
        method, kinds = types.choose(offered, bare(arguments), {name: bare(value) for name, value in named.items()})
        codes = [self.argument(value, kind) for value, kind in zip((*arguments, *named.values()), kinds, strict=True)]
        names = [""] * len(arguments) + [f"{literals.identifier(name)}: " for name in named]
        return method, [(name, *code) if name else code for name, code in zip(names, codes, strict=True)]

    def _invocation(
        self, owner: Held, name: str, selection: Selection | None, arguments: tuple[Any, ...], named: dict[str, Any]
    ) -> Plan:
        offered = [member for member in types.members(self._class(owner), name) if types.is_member(member, "Method")]
        generic: Code = ()
        if selection and selection.overloads:
            offered = [m for m in offered if tuple(p.ParameterType for p in m.GetParameters()) == selection.kinds]
        elif selection:
            offered = [closed for method in offered if (closed := types.closed(method, selection.kinds)) is not None]
            generic = ("<", *joined([written(kind) for kind in selection.kinds], ", "), ">")
        method, given = self._resolve(offered, arguments, named)
        result = None if method.ReturnType.ContainsGenericParameters else method.ReturnType
        receiver = self._receiver(owner, method)
        if name in ("op_Implicit", "op_Explicit"):
            return _cast(method, given[0])
        if name.removeprefix("op_") in _OPERATORS:
            return _operation(_OPERATORS[name.removeprefix("op_")], given, result)
        if name == "get_Item":
            return Plan((*receiver, "[", *joined(given), "]"), "query", owner.name, result)
        if name == "set_Item":
            return Plan((*receiver, "[", *joined(given[:-1]), "] = ", *given[-1]))
        if name.startswith("get_") and method.IsSpecialName:
            return Plan((*receiver, f".{name.removeprefix('get_')}"), "query", name, result)
        role: Role = "query" if name.startswith(_QUERIES) and keyword(result) != "void" else "effect"
        code = (*receiver, f".{literals.identifier(name)}", *generic, "(", *joined(given), ")")
        return Plan(code, role, owner.name if name == "AsTensor" else name, result)

    def _use(self, held: Held, wanted: Any) -> Code:
        if held.code and type(held.code[0]) is Body:
            held.static = wanted
        elif isinstance(held.value, type):
            return ("typeof(", *held.code, ")")
        elif wanted is not None and held.static is not None and not wanted.IsAssignableFrom(held.static):
            return narrowed(held.code) if wanted.IsAssignableFrom(self._class(held)) else held.code
        return held.code

    def _sized(self, kind: Any, sizes: Any) -> Code:
        element = written(kind.GetElementType())
        return ("new ", element[0], f"[{', '.join(map(str, sizes))}]", *element[1:])

    def _listed(self, items: Any, kind: Any) -> Code:
        codes = [self.argument(item, kind.GetElementType()) for item in items]
        return ("new ", *written(kind), " { ", *joined(codes), " }") if codes else self._sized(kind, [0])


def _cast(method: Any, operand: Code) -> Plan:
    return Plan(("(", *written(method.ReturnType), ")(", *operand, ")"), "query", "", method.ReturnType, loose=True)


def _operation(symbol: str, operands: list[Code], result: Any) -> Plan:
    code = joined(operands, f" {symbol} ") if len(operands) > 1 else (symbol, *operands[0])
    return Plan(code, "query", "value", result, loose=True)
