"""Letting go of what earlier steps returned, so that a collector can take it."""

from tfparity.worker.interpreter import Interpreter


def keep_only(run: Interpreter, kept: list[object]) -> None:
    """Lets go of every other value that a step has returned. No later step may use one."""
    wanted = set(map(id, kept))
    for register, value in run.registers.items():
        if wanted.isdisjoint(map(id, [value, *value] if type(value) is list else [value])):
            run.registers[register] = None
