"""Runs a program's steps: resolves arguments, calls verbs, and sorts what goes wrong by whose error it is."""

import functools
import importlib
import traceback
from collections.abc import Callable, Iterable
from typing import Any

from msgspec import structs

from tfparity.bindings import WITNESS
from tfparity.program import (
    Argument,
    Array,
    Block,
    Bytes,
    Failure,
    Fields,
    File,
    Items,
    Opaque,
    Outcome,
    Program,
    Ref,
    Seen,
    Step,
)
from tfparity.target import Target
from tfparity.verbs import SHARED
from tfparity.worker import placement
from tfparity.worker.driver import BaseDriver, Refusal, Unsupported, absent

_PLAIN = frozenset({Array, Failure, Opaque, str, int, float, bool, type(None)})
_NO_STEP = Step("", (), 0)


class Interpreter:
    records = False

    def __init__(self, driver: BaseDriver, target: Target) -> None:
        self.driver = driver
        self.target = target
        self.registers: dict[int, Any] = {}
        self.seen: dict[str, Seen] = {}
        self._failed: tuple[Step, Exception] | None = None

    def run(self, program: Program) -> Outcome:
        # A recording is of the calls that a user would make, and the witness is asked only after the proof.
        proving = program.subject and self.target.device != "cpu" and not (self.records or self.target.library)
        self.driver.placed = [] if proving else None
        try:
            outcome = Outcome("ran", self.seen, self.attempt(lambda: self._run(program.steps)))
            if self.driver.placed is not None and not outcome.failure:
                placement.require_proof(program, self.driver.placed, self.target.device)
        except Unsupported as gap:
            outcome = Outcome("unsupported", detail=str(gap), lacks=gap.lacks)
        except Exception:
            outcome = Outcome("harness-error", detail=traceback.format_exc(limit=-6))
        self.registers.clear()
        # After a fault in a kernel, CUDA refuses every later call of the process.
        sound = self.target.device != "gpu" or not outcome.failure or outcome.failure.kind != "broke"
        return outcome if self.driver.finish() and sound else structs.replace(outcome, spent=True)

    def attempt(self, work: Callable[[], object]) -> Failure | None:
        """Runs `work` and returns the binding's error, if any. Our own errors and `Unsupported` pass through."""
        try:
            work()
        except Exception as error:
            # A binding may wrap what a nested block raised; the innermost error tells whose it is.
            step, innermost = self._failed or (_NO_STEP, error)
            self._failed = None
            if isinstance(innermost, Refusal):
                return Failure("refused", "Refusal", str(innermost), verb=step.verb, step=step.register)
            failure = None if isinstance(innermost, Unsupported) else self.driver.failure(innermost)
            if failure is None:
                raise innermost from None
            if self.target.device != "cpu":
                placement.require_kernel(failure, self.target.device)
            return structs.replace(failure, verb=step.verb, step=step.register)
        return None

    def observe(self, label: str, value: Any) -> None:
        if type(value) in (list, tuple):
            self.seen[f"{label}.count"] = len(value)
            for index, item in enumerate(value):
                self.observe(f"{label}[{index}]", item)
        elif type(value) is dict:
            for key, item in value.items():
                self.observe(f"{label}.{key}", item)
        else:
            self.seen[label] = value if type(value) in _PLAIN else self.driver.read(value)

    def _run(self, steps: Iterable[Step]) -> None:
        for step in steps:
            try:
                verb, shared = _verb(self.target.driver, step.verb)
                arguments = [self._resolve(argument) for argument in step.arguments]
                self.registers[step.register] = verb(self if shared else self.driver, *arguments)
            except Exception as error:
                self._failed = self._failed or (step, error)
                raise
            self._failed = None

    def _resolve(self, argument: Argument) -> Any:
        if type(argument) is Ref:
            value = self.registers[argument.register]
            return value if argument.item is None else value[argument.item]
        if type(argument) is Items:
            return [self._resolve(item) for item in argument.items]
        if type(argument) is Fields:
            return {name: self._resolve(item) for name, item in argument.fields.items()}
        if type(argument) is Block:
            return self._callable(argument)
        if type(argument) is Bytes:
            return argument.data
        if type(argument) is File:
            return argument.path
        return argument

    def _callable(self, block: Block) -> Callable[..., Any]:
        def body(*values: Any) -> Any:
            self.registers.update(zip(block.parameters, values, strict=True))
            self._run(block.steps)
            return self._resolve(block.result)

        return body


@functools.cache
def _verb(driver: str, name: str) -> tuple[Callable[..., Any], bool]:
    """The verb's function, and whether it is one that all bindings share."""
    family, _, function = name.rpartition(".")
    verbs = importlib.import_module(f"tfparity.bindings.{driver}.driver.verbs").VERBS
    field = family.replace(".", "_")
    if not hasattr(verbs, field):
        return getattr(importlib.import_module(f"{SHARED}.{family}"), function), True
    if (verb := getattr(getattr(verbs, field), function, absent)) is not absent:
        return verb, False
    # The C API has no hand-written layer to mirror; in a binding's driver a missing verb is our gap.
    if driver == WITNESS:
        raise Unsupported(f"the C API has no counterpart of {name}")
    raise LookupError(f"the {driver} driver has no verb {name}")
