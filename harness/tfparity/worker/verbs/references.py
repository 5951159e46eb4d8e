"""Letting go of what earlier steps returned, so that a collector can take it."""

from typing import Any

from tfparity.worker.interpreter import Interpreter


def keep_only(run: Interpreter, kept: list[Any]) -> None:
    """No later step may use any other earlier value."""
    wanted = set(map(id, kept))
    for register, value in run.registers.items():
        if wanted.isdisjoint(map(id, [value, *value] if type(value) is list else [value])):
            run.registers[register] = None
