"""Calls through JPype as Java. JPype goes by an object's class and javac by its declared type, hence the casts."""

import dataclasses
from collections.abc import Hashable, Iterator
from typing import Any

import jpype

from tfparity.bindings.java.recording import literals, supporting, types
from tfparity.bindings.java.recording.roles import role_of
from tfparity.bindings.java.recording.types import Static, is_a, reflected, written
from tfparity.program import Array
from tfparity.worker.recording.dialect import LITERAL_LIMIT, Dialect, bare, narrowed, too_long, unknown
from tfparity.worker.recording.events import BREAK, Body, Code, Name, Returned, joined
from tfparity.worker.recording.proxy import Held, Plan, Proxy

OPERAND, TENSOR = "org.tensorflow.Operand", "org.tensorflow.Tensor"
_ARRAYS = Name("java.util.Arrays", "Arrays")
_RESOURCES = tuple(f"org.tensorflow.{name}" for name in ("Graph", "Session", "EagerSession", "SavedModelBundle"))
_INLINE_ITEMS = 256
_MOST_COORDINATES = 8


class Language(Dialect):
    memory = supporting.MEMORY
    together = supporting.TOGETHER

    def root(self, value: Any, path: str) -> Held:
        if not isinstance(value, jpype.JClass):
            return Held(value, (Name(path.rpartition(".")[0], ".".join(path.split(".")[-2:])),), Static(None))
        return Held(value, written(value.class_))

    def attribute(self, held: Held, name: str) -> Plan | None:
        kind = self._class(held)
        field = next((field for field in kind.getFields() if field.getName() == name), None)
        if field is None or types.methods(kind, name):
            return self.length(held) if name == "length" and kind.isArray() else None
        owner = self.argument(held, field.getDeclaringClass()) if held.static else held.code
        return Plan((*owner, f".{name}"), "path", name, types.declared(field.getGenericType()))

    def deferred(self, held: Held, key: Any, value: Any) -> Held | None:
        if isinstance(value, jpype.JClass):
            return Held(value, written(value.class_))
        if type(key) is not str:
            return None
        if key == "class_":
            return Held(value, (*held.code, ".class"), Static(reflected("java.lang.Class")))
        # JPype adds an underscore to a name that is a keyword in Python.
        name = next((name for name in (key, key[:-1]) if types.methods(self._class(held), name)), None)
        return None if name is None else Held(value, (), name=name, owner=held)

    def assign(self, held: Held, name: str, value: Any) -> Plan:
        field = self._class(held).getField(name)
        return Plan(
            (*self.argument(held, field.getDeclaringClass()), f".{name} = ", *self.argument(value, field.getType()))
        )

    def call(self, held: Held, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Plan | None:
        if held.owner is not None:
            return self._invocation(held.owner, held.name, arguments)
        kind = held.value.class_
        if kind.isArray():
            given = arguments[0]
            sized = isinstance(given, int)
            code = self._new_array(kind, given) if sized else ("new ", *written(kind), " ", *self._braces(given, kind))
            return Plan(code, "literal", "array", Static(kind, items=() if sized else tuple(given)))
        constructor, kinds = types.choose(list(kind.getConstructors()), bare(arguments))
        diamond = "<>" if len(kind.getTypeParameters()) else ""
        if str(kind.getName()).startswith("java.util."):
            diamond = ""  # An empty collection has nothing to infer its elements from.
        code = ("new ", *held.code, f"{diamond}(", *self._arguments(constructor, arguments, kinds), ")")
        return Plan(code, "effect", "", Static(kind))

    def item(self, held: Held, key: Any) -> Plan | None:
        if held.static is None or type(key) is slice:
            return None
        kind = self._class(held)
        if not kind.isArray():
            return self._invocation(held, "get", (key,))
        index = key + len(held.value) if key < 0 else key
        element = held.static.element or Static(kind.getComponentType(), vague=True)
        return Plan((*self.argument(held, kind), f"[{index}]"), "query", held.name, element)

    def assign_item(self, held: Held, key: Any, value: Any) -> Plan:
        kind = self._class(held)
        if not kind.isArray():
            return self._invocation(held, "put" if is_a(held.value, "java.util.Map") else "set", (key, value))
        return Plan((*self.argument(held, kind), f"[{key}] = ", *self.argument(value, kind.getComponentType())))

    def length(self, held: Held) -> Plan:
        if self._class(held).isArray():
            return Plan((*self.argument(held, self._class(held)), ".length"), "query", "length")
        return self._invocation(held, "size", ())

    def array(self, value: Any) -> Held | None:
        if not isinstance(value, jpype.JArray):
            return None
        kind, size = type(value).class_, len(value)
        element = kind.getComponentType()
        data = bytes(memoryview(value)) if size and element.isPrimitive() else b""
        uniform = bool(data) and size > 8 and data == data[: len(data) // size] * size
        blank = bool(data) and size > 1 and not any(data[: 8 if uniform else None])
        code = (
            self._new_array(kind, size)
            if blank or uniform
            else ("new ", *written(kind), " ", *self._braces(value, kind))
        )
        held = self.recorder.record(Plan(code, "literal", "values", Static(kind)), lambda: value)
        if uniform and not blank:
            fill = (_ARRAYS, ".fill(", *held.code, ", ", *self.argument(value[0], element), ")")
            self.recorder.record(Plan(fill), lambda: None)
        return held

    def argument(self, value: Any, wanted: Any = None, any_argument: bool = False) -> Code:
        """`wanted` is the parameter's class; `any_argument` says that it takes every type argument."""
        if type(value) is Held:
            return self._use(value, wanted, any_argument)
        if value is None or types.is_null(value):
            return ("null",) if wanted is None else ("(", *written(wanted), ") null")
        if isinstance(value, jpype.JClass) or is_a(value, "java.lang.Class"):
            return (*written(value.class_ if isinstance(value, jpype.JClass) else value), ".class")
        if own := literals.own_type(value):
            name = "" if wanted is None else str(wanted.getName())
            return literals.number(value, name if name in literals.BOXES.values() else literals.BOXES.get(name, own))
        if isinstance(value, str) or is_a(value, "java.lang.String"):
            return (literals.text(str(value)),)
        if held := self.recorder.known(value) or self.array(value):
            return self._use(held, wanted, any_argument)
        if is_a(value, "java.lang.Enum"):
            return (*written(value.getDeclaringClass()), f".{value.name()}")
        if wanted is not None and wanted.isArray():
            return ("new ", *written(wanted), " ", *self._braces(value, wanted))
        if type(value) in (list, tuple):
            return (_ARRAYS, ".asList(", *joined([self.argument(item) for item in value]), ")")
        if type(value) is dict:
            pairs = [self.argument(part) for pair in value.items() for part in pair]
            return (Name("java.util.Map", "Map"), ".of(", *joined(pairs), ")")
        return unknown(value)

    def returned(self, number: int, held: Held) -> Returned:
        if not isinstance(held.value, jpype.JObject) or types.is_null(held.value):
            return Returned(number)
        kind = self._class(held)
        erased = exact = written(kind)
        if len(kind.getTypeParameters()) == 1 and is_a(held.value, OPERAND) and held.static.vague:
            try:
                exact = (*erased, "<", *written(held.value.type()), ">")
            except jpype.JException:  # Resources and variants have no tensor type.
                exact = erased
        hint = "tensor" if is_a(held.value, TENSOR) else str(kind.getSimpleName()).replace("[]", "s")
        resource = any(is_a(held.value, name) for name in _RESOURCES)
        return Returned(number, exact, erased, "tf" if hint == "Ops" else hint, resource)

    def signature(self, callback: Held, count: int) -> tuple[list[Any], Any]:
        method = types.abstract_method(callback.static)
        return [types.declared(generic) for generic in method.getGenericParameterTypes()], method.getReturnType()

    def result(self, value: Any, wanted: Any) -> Code:
        return () if wanted.getName() == "void" else self.argument(value, wanted, any_argument=True)

    def is_plain(self, held: Held) -> bool:
        value = held.value
        return value is None or isinstance(value, int | float | str) or is_a(value, "java.lang.String")

    def is_void(self, held: Held) -> bool:
        return held.static is None or str(held.static.erased) == "void"

    def identity(self, value: Any) -> Hashable:
        if not isinstance(value, jpype.JObject):
            return id(value)
        return "java", int(jpype.JClass("java.lang.System").identityHashCode(value))

    def items(self, proxy: Proxy) -> Iterator[Any]:
        if isinstance(proxy._held.value, jpype.JArray) or is_a(proxy._held.value, "java.util.List"):
            yield from super().items(proxy)
            return
        iterator = proxy if is_a(proxy._held.value, "java.util.Iterator") else proxy.iterator()
        while iterator._held.value.hasNext():
            yield iterator.next()

    def leave(self, proxy: Proxy, error: tuple[Any, ...]) -> None:
        proxy.close()

    def is_content(self, held: Held) -> bool:
        containers = ("org.tensorflow.ndarray.NdArray", "java.util.List")
        return isinstance(held.value, jpype.JArray) or any(is_a(held.value, name) for name in containers)

    def content(self, held: Held, seen: Array) -> Code:
        quoting = (supporting.QUOTE,) if seen.dtype == "string" else ()
        if is_a(held.value, TENSOR):
            tensor = self._use(held, reflected(TENSOR), True)
        elif is_a(held.value, OPERAND):
            tensor = (*self._use(held, reflected(OPERAND), True), ".asTensor()")
        elif quoting:
            return (_silent(supporting.QUOTE), supporting.FLAT_STRINGS, "(", *held.code, ")")
        elif self.is_plain(held):
            return held.code
        elif isinstance(held.value, jpype.JArray):
            kind = self._class(held)
            method = ".deepToString(" if kind.getComponentType().isArray() else ".toString("
            return (_ARRAYS, method, *self._use(held, kind, True), ")")
        else:
            return (supporting.FLAT, "(", *held.code, ")")
        return (*map(_silent, quoting), supporting.SHOW_BY_DTYPE.get(seen.dtype, supporting.SHOW), "(", *tensor, ")")

    def class_name(self, held: Held) -> tuple[Code, str]:
        if held.value is None:
            return held.code, "null"
        return (*held.code, ".getClass().getSimpleName()"), str(types.class_of(held.value).getSimpleName())

    def _class(self, held: Held) -> Any:
        if isinstance(held.value, jpype.JClass):
            return held.value.class_
        kind, static = types.nameable(types.class_of(held.value)), held.static and held.static.erased
        return kind if static is None or static.isAssignableFrom(kind) else static

    def _invocation(self, owner: Held, name: str, arguments: tuple[Any, ...]) -> Plan:
        kind, receiver = self._class(owner), owner.static
        method, kinds = types.choose(types.methods(kind, name), bare(arguments))
        if method.isVarArgs() and kinds and kinds[-1].isArray() and (items := self._spread(arguments[-1])) is not None:
            arguments, kinds = (*arguments[:-1], *items), kinds[:-1] + [kinds[-1].getComponentType()] * len(items)
        code = owner.code
        if receiver is not None and receiver.erased is not None:
            if declared := types.same_method(receiver.erased, method):
                method = declared
            else:
                code, receiver = narrowed(code), None
        static = types.result_of(method, receiver)
        role = role_of(kind, method, name, bool(arguments))
        if role == "query" and is_a(owner.value, "org.tensorflow.op.RawOp") and not arguments:
            only = is_a(owner.value, OPERAND) and static.erased == reflected("org.tensorflow.Output")
            role, name_hint = "path", owner.name
            static = dataclasses.replace(static, op=owner) if only else static
        else:
            name_hint = owner.name if name in ("get", "asOutput", "asTensor") else name
        dot = "." if method.getModifiers() & types.STATIC or not arguments else f"{BREAK}."
        return Plan((*code, f"{dot}{name}(", *self._arguments(method, arguments, kinds), ")"), role, name_hint, static)

    def _spread(self, value: Any) -> tuple[Any, ...] | None:
        """The items of an array that a driver made only because JPype cannot always tell which overload is meant."""
        if type(value) is Held:
            return (value.static and value.static.items) or None
        coordinates = isinstance(value, jpype.JArray(jpype.JLong)) and len(value) <= _MOST_COORDINATES
        return tuple(value) if coordinates and not self.recorder.known(value) else None

    def _arguments(self, method: Any, arguments: tuple[Any, ...], kinds: list[Any]) -> Code:
        generics = [str(generic.getTypeName()) for generic in method.getGenericParameterTypes()]
        generics += generics[-1:] * len(arguments)
        lenient = [("<" not in text and "." in text) or "<?>" in text for text in generics]
        codes = [self.argument(*each) for each in zip(arguments, kinds, lenient, strict=False)]
        if generics[-1:] in (["long[]"], ["long..."]) and method.isVarArgs():
            fixed = method.getParameterCount() - 1
            codes[fixed:] = [_without_suffix(code) for code in codes[fixed:]]
        return joined(codes)

    def _use(self, held: Held, wanted: Any, any_argument: bool) -> Code:
        if held.code and type(held.code[0]) is Body:
            held.static = wanted
            return (Body(held.code[0].block, len(types.abstract_method(wanted).getParameterTypes())),)
        if isinstance(held.value, jpype.JClass):
            return (*held.code, ".class")
        static = held.static
        if not isinstance(held.value, jpype.JObject):
            return held.code
        if static.op is not None and wanted == reflected(OPERAND):
            return self._use(static.op, wanted, any_argument)
        too_general = wanted is not None and static.erased is not None and not wanted.isAssignableFrom(static.erased)
        vague = static.vague and not any_argument and is_a(held.value, OPERAND)
        return narrowed(held.code) if too_general or vague else held.code

    def _new_array(self, kind: Any, size: int) -> Code:
        element = written(kind.getComponentType())
        return ("new ", element[0], f"[{size}]", *element[1:])

    def _braces(self, items: Any, kind: Any) -> Code:
        element = kind.getComponentType()
        if len(items) > LITERAL_LIMIT:
            return too_long(len(items))
        if element.isPrimitive():
            signed = memoryview(items).cast("b") if type(items) is bytes else items
            codes = [literals.number(item, str(element.getName()), element=True) for item in signed]
        else:
            nested = element.isArray()
            codes = [
                self._braces(item, element)
                if nested and item is not None and type(item) is not Held and len(item) <= _INLINE_ITEMS
                else self.argument(item, element, any_argument=True)
                for item in items
            ]
        return ("{", *joined(codes), "}")


def _without_suffix(code: Code) -> Code:
    """A small `long` among variable arguments reads better as `2` than as `2L`."""
    return (code[0].removesuffix("L"),) if len(code) == 1 and type(code[0]) is str and len(code[0]) < 10 else code


def _silent(helper: Any) -> Any:
    """Has a helper defined that only another one calls."""
    return type(helper)("", helper.source, helper.imports)
