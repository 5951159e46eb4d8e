"""Follows constants through one method of a stack machine, in one pass, to learn the arguments of its calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tfparity.audit.code import CONSTRUCTOR, Code, Constant, Either, Items, Method, Site, Value

LONGEST_ARRAY = 64
_MOST_CHOICES = 8

_Moving = Literal["push", "load", "store", "address", "dup", "widen", "array", "item", "field"]
Action = Literal[_Moving, "call", "mention", "branch", "jump", "other"]


class Instruction(NamedTuple):
    """It pops and then pushes that many values. `other` pushes unknown ones, and with `pops` -1 empties the stack.

    The operand is a value for `push`; a slot for `load`, `store` and `address`; a dtype for `widen` and `array`; a name
    for `field`, which sets one; a `Site` without arguments for `call`, and for `mention`, which takes a method as a
    value; and the offsets that may come next for `branch`, and for `jump`, which does not fall through. An `other`
    that is given an address stores its operand there.
    """

    offset: int
    action: Action
    operand: Any = None
    pops: int = 0
    pushes: int = 0


@dataclass(eq=False)
class _Address(Items):
    slot: int = 0


class _State(NamedTuple):
    stack: list[Value]
    slots: dict[int, Value]


def run(code: Code, method: Method, instructions: Sequence[Instruction], slots: dict[int, Value]) -> None:
    """Adds its calls to the method, and what it puts into fields to the code. `slots` holds the parameters."""
    changing = _changed_in_loops(instructions)
    waiting: dict[int, _State] = {}
    state: _State | None = _State([], slots)
    for instruction in instructions:
        # What nothing jumps to is a handler of exceptions.
        state = _merged(state, waiting.pop(instruction.offset, None)) or _State([], dict(slots))
        for slot in changing.get(instruction.offset, ()):
            state.slots[slot] = None
        slots = state.slots
        if instruction.action in ("call", "mention"):
            instruction.operand.guarded = bool(waiting)
            method.sites.append(instruction.operand)
        _step(code, state, instruction)
        if instruction.action in ("branch", "jump"):
            for target in instruction.operand:
                if target > instruction.offset:
                    waiting[target] = _merged(_State([*state.stack], dict(slots)), waiting.get(target)) or state
            state = None if instruction.action == "jump" else state


def _step(code: Code, state: _State, instruction: Instruction) -> None:
    _, action, operand, pops, pushes = instruction
    stack, slots = state
    if pops < 0:
        stack.clear()
    taken = [stack.pop() if stack else None for _ in range(pops)][::-1]
    result: Value = None
    match action, taken:
        case "push", _:
            result = operand
        case "load", _:
            result = slots.get(operand)
        case "store", _:
            slots[operand] = taken[0] if taken else None
        case "address", _:
            result = _Address([], slot=operand)
        case "dup", [value]:
            result = value
        case "widen", [value]:
            result = Constant(value.value, operand) if isinstance(value, Constant) else value
        case "array", [Constant(int(length))] if 0 <= length <= LONGEST_ARRAY:
            result = Items([None] * length, operand)
        case "item", [Items(items), Constant(int(index)), value] if 0 <= index < len(items):
            items[index] = value
        case "item", [Items(items), *_]:
            items[:] = [None] * len(items)
        case "field", [*_, value]:
            code.stores[operand].append(value)
        case "call", _:
            result = _called(operand, taken, state)
        case "other", [_Address(slot=slot)]:
            slots[slot] = operand
    stack += [result] * pushes


def _called(site: Site, taken: list[Value], state: _State) -> Site:
    receivers = len(taken) - len(site.callee.parameters)
    site.receiver, site.arguments = taken[0] if receivers else None, taken[receivers:]
    for value in taken:
        if isinstance(value, _Address):
            state.slots[value.slot] = site if site.callee.name == CONSTRUCTOR else None
    if site.callee.name == CONSTRUCTOR and isinstance(site.receiver, Items):
        # The object was pushed empty, before its constructor's arguments.
        state.stack[:] = [site if value is site.receiver else value for value in state.stack]
        site.receiver = None
    return site


def _changed_in_loops(instructions: Sequence[Instruction]) -> dict[int, set[int]]:
    """By the offset at which a loop starts: the slots that it sets."""
    stores = [each for each in instructions if each.action in ("store", "address")]
    changed: dict[int, set[int]] = {}
    for jump in instructions:
        for start in jump.operand if jump.action in ("branch", "jump") else ():
            if start <= jump.offset:
                inside = {store.operand for store in stores if start <= store.offset <= jump.offset}
                # A loop whose test stands at its end is entered there, so what it sets is unknown after it too.
                for offset in (start, jump.offset):
                    changed.setdefault(offset, set()).update(inside)
    return changed


def _merged(one: _State | None, other: _State | None) -> _State | None:
    if one is None or other is None:
        return one or other
    slots = {slot: _either(value, other.slots.get(slot)) for slot, value in one.slots.items()}
    return _State([_either(*pair) for pair in zip(one.stack, other.stack, strict=False)], slots)


def _either(one: Value, other: Value) -> Value:
    if one is other:
        return one
    values = dict.fromkeys(v for value in (one, other) for v in (value.values if type(value) is Either else (value,)))
    return Either(tuple(values)) if len(values) <= _MOST_CHOICES else None
