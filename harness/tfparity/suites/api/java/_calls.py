"""Lets a case spell a call as a user would: `j.tf.booleanMask(x, mask)`, `py.tf.boolean_mask(x, mask)`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfparity.cases import Scenario, Value

_VERBS = {"java": "api.calls.invoke", "python": "api_keras.invoke"}

Side = Callable[..., Any]
"""Takes the root of one language's API, then the operands."""


class Member:
    """A dotted name below an object, or below the root of the API. Calling it adds a step."""

    def __init__(self, t: Scenario, binding: str, subject: Value | None = None, path: tuple[str, ...] = ()) -> None:
        self._t, self._binding, self._subject, self._path = t, binding, subject, path

    def __getattr__(self, name: str) -> "Member":
        return Member(self._t, self._binding, self._subject, (*self._path, name))

    def __call__(self, *arguments: Any, **keywords: Any) -> "Returned":
        """A NumPy value is passed as a constant, and a function as a body of one operand."""
        passed = [self._passed(argument) for argument in arguments]
        step = self._t.step(_VERBS[self._binding], self._subject, self._path, passed, *([keywords] if keywords else []))
        return Returned(Member(self._t, self._binding, step), step)

    def _passed(self, argument: Any) -> Any:
        if isinstance(argument, np.ndarray | np.generic):
            return self._t.constant(argument)
        return self._t.block(argument, 1) if callable(argument) and not isinstance(argument, Value) else argument


class Returned(Value):
    """What a call will return. Its members can be called in turn."""

    __slots__ = ("_members",)

    def __init__(self, members: Member, value: Value) -> None:
        super().__init__(value.ref)
        self._members = members

    def __getattr__(self, name: str) -> Member:
        return self._members.__getattr__(name)

    def __call__(self, *arguments: Any, **keywords: Any) -> "Returned":
        return self._members(*arguments, **keywords)


def either(t: Scenario, java: Side, python: Side, *operands: Any) -> Value:
    """Runs the side of the target's language."""
    return t.by_binding(
        java=lambda: java(Member(t, "java"), *operands), python=lambda: python(Member(t, "python"), *operands)
    )


def named(root: Any, path: str) -> Any:
    for name in path.split("."):
        root = getattr(root, name)
    return root
