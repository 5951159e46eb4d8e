"""Collects steps into a program, turning Python values into arguments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, get_args

import numpy as np

from tfparity.cases.arrays import to_array
from tfparity.cases.dataflow import DRAWING
from tfparity.program import Argument, Block, Bytes, Fields, Items, Ref, Step

_AS_THEY_ARE = frozenset(get_args(Argument))


class Value:
    """Stands for what a step will return in the worker. Index it when that is a list or a mapping."""

    __slots__ = ("ref",)
    __iter__ = None  # Its length is known only in the worker.

    def __init__(self, ref: Ref) -> None:
        self.ref = ref

    def __getitem__(self, item: int | str) -> "Value":
        if self.ref.item is not None:
            raise TypeError("a value can be indexed only once")
        return Value(Ref(self.ref.register, item))


class Outputs(Value):
    """A value that is a list of tensors."""

    __slots__ = ()


def argument(value: Any) -> Argument:
    if type(value) in _AS_THEY_ARE:
        return value  # type: ignore[no-any-return]
    if isinstance(value, Value):
        return value.ref
    if isinstance(value, (list, tuple)):
        return Items(tuple(map(argument, value)))
    if isinstance(value, dict):
        return Fields({name: argument(item) for name, item in value.items()})
    if isinstance(value, np.generic):
        return argument(value.item())
    if isinstance(value, np.ndarray):
        return to_array(value)
    if isinstance(value, bytes):
        return Bytes(value)
    raise TypeError(f"a step cannot take a {type(value).__name__}")


class Steps:
    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._registers = 0
        self._draws = False

    def step(self, verb: str, *arguments: Any) -> Value:
        """Adds a call of any verb; the other methods are shorthand for this one."""
        register = self._register()
        self._draws = self._draws or (verb == "ops.call" and arguments[0] in DRAWING)
        self._steps.append(Step(verb, tuple(map(argument, arguments)), register))
        return Value(Ref(register))

    def block(self, body: Callable[..., Any], parameters: int = 0) -> Block:
        """The steps that `body` adds, as an argument that the driver can call."""
        registers = tuple(self._register() for _ in range(parameters))
        with self._collecting() as steps:
            result = argument(body(*(Value(Ref(register)) for register in registers)))
        return Block(tuple(steps), registers, result)

    @contextmanager
    def within(self, verb: str, *arguments: Any) -> Iterator[None]:
        """Calls `verb` with the steps of the `with` body as its last argument."""
        with self._collecting() as steps:
            yield
        self.step(verb, *arguments, Block(tuple(steps)))

    @contextmanager
    def _collecting(self) -> Iterator[list[Step]]:
        outer, self._steps = self._steps, []
        try:
            yield self._steps
        finally:
            self._steps = outer

    def _register(self) -> int:
        self._registers += 1
        return self._registers
