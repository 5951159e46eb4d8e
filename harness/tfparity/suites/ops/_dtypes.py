"""Chooses dtypes for a call's type attributes, among those that the reference has a CPU kernel for."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from tfparity.suites.ops._catalogue import Definition
from tfparity.suites.ops._recipe import Call, Data, Recipe, T, Typed, Variable

COMMON = ("float32", "float64", "int32", "int64", "float16", "bfloat16", "uint8", "uint16", "bool", "string")
RARE = ("complex64", "complex128", "int8", "int16", "uint32", "uint64")
QUANTIZED = ("quint8", "qint8", "qint32", "quint16", "qint16")

_ORDER = (*COMMON, *RARE, *QUANTIZED)
# These kernels read an int16 axis as an int32, half of it from stray memory.
_MISREAD = {("ArgMax", "Tidx", "int16"), ("ArgMin", "Tidx", "int16")}
_NATURAL = {bool: ("bool",), int: ("int32", "int64"), str: ("string",), bytes: ("string",)}


class Typing(Struct, frozen=True):
    name: str
    main: str
    """What `T` stands for in the recipe."""
    dtypes: dict[str, str]
    """By type attribute."""
    changed: str = ""
    """The attribute in which it differs from the call's usual typing."""

    @property
    def asked(self) -> str:
        """The dtype that it is about, if the call has any to choose."""
        return self.dtypes[self.changed] if self.changed else self.main if self.dtypes else ""


class _Slot(Struct, frozen=True):
    attribute: str
    preferred: tuple[str, ...]
    varied: tuple[str, ...]


def typings(definition: Definition, recipe: Recipe, call: Call) -> Sequence[Typing]:
    """The usual typing, then one for each other dtype of each attribute. Empty when no kernel fits the call."""
    given: dict[str, Any] = {}
    for argument, value in zip(definition.inputs, call.inputs, strict=True):
        if argument.type_attribute and not isinstance(given.get(argument.type_attribute), Data | Typed):
            given[argument.type_attribute] = _sample(value)
    main = _main(definition, call, given)
    slots = []
    for name, attribute in definition.types.items():
        value = given.get(name, call.attributes.get(name))
        allowed = tuple(dtype for dtype in _ORDER if dtype in (attribute.allowed or _ORDER))
        if isinstance(value, Typed) and value.dtype != T:
            slot = _Slot(name, (value.dtype,), ())
        elif name == main and recipe.dtypes:
            slot = _Slot(name, tuple(recipe.dtypes), tuple(recipe.dtypes))
        elif name in given:
            natural = _NATURAL.get(type(value), ())
            fixed = isinstance(value, str | bytes | Call) and name != main
            slot = _Slot(name, (*(d for d in natural if d in allowed), *allowed), () if fixed else allowed)
        else:
            usual = attribute.default if value in (None, T) else value
            slot = _Slot(name, (usual, *allowed) if usual else allowed, allowed)
        slots.append(_Slot(name, slot.preferred, ()) if name in recipe.keep else slot)
    slots.sort(key=lambda slot: slot.attribute != main)
    return _typings(definition, tuple(slots), main, (recipe.dtypes or _ORDER)[0])


def _sample(value: Any) -> Any:
    while isinstance(value, list | tuple | Variable):
        value = value.initial if isinstance(value, Variable) else value[0] if value else 0
    return value


def _main(definition: Definition, call: Call, given: dict[str, Any]) -> str:
    marked = [name for name, value in call.attributes.items() if value == T and name in definition.types]
    generated = [name for name, value in given.items() if isinstance(value, Data)]
    required = [name for name, a in definition.settable.items() if a.kind == "type" and not a.optional]
    floating = [name for name, value in given.items() if isinstance(value, float | Typed)]
    return next(iter([*marked, *generated, *required, *floating, *(name for name in given if name == T)]), "")


@functools.lru_cache(maxsize=16)
def _typings(definition: Definition, slots: tuple[_Slot, ...], main: str, otherwise: str) -> Sequence[Typing]:
    usual = _settled(definition, [(slot.attribute, slot.preferred) for slot in slots])
    if usual is None:
        return ()
    found = [Typing(usual.get(main, "usual"), usual.get(main, otherwise), usual)]
    for attribute, dtype, dtypes in _departures(definition, slots, usual):
        if all(dtypes != typing.dtypes for typing in found):
            name = dtype if attribute == main else f"{attribute}={dtype}"
            found.append(Typing(name, dtypes.get(main, otherwise), dtypes, attribute))
    return found


def _departures(
    definition: Definition, slots: tuple[_Slot, ...], usual: dict[str, str]
) -> Iterator[tuple[str, str, dict[str, str]]]:
    for slot in slots:
        rest = [(s.attribute, (usual[s.attribute], *s.varied)) for s in slots if s is not slot]
        for dtype in slot.varied:
            # Quantized dtypes are tried only for the ops that are about them.
            if dtype in QUANTIZED and usual[slot.attribute] not in QUANTIZED:
                continue
            if (definition.name, slot.attribute, dtype) in _MISREAD:
                continue
            if dtypes := _settled(definition, [(slot.attribute, (dtype,)), *rest]):
                yield slot.attribute, dtype, dtypes


def _settled(definition: Definition, wishes: list[tuple[str, tuple[str, ...]]]) -> dict[str, str] | None:
    """For each attribute in turn, the first of its dtypes that leaves a kernel."""
    kernels: Sequence[dict[str, frozenset[str]]] = definition.kernels
    dtypes = {}
    for attribute, choices in wishes:
        for dtype in choices:
            if left := [kernel for kernel in kernels if attribute not in kernel or dtype in kernel[attribute]]:
                kernels, dtypes[attribute] = left, dtype
                break
        else:
            return None
    return dtypes
