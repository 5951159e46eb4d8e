"""Runs a program while it is recorded, adding what no host call tells: its loops and what it observes."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy

from tfparity.program import Argument, Array, Failure, Fields, Items, Ref, Seen, Step
from tfparity.target import Target
from tfparity.worker.driver import BaseDriver, Refusal
from tfparity.worker.interpreter import Interpreter
from tfparity.worker.recording.events import Begin, Body, Code, End, Folder, Forget, Gap, Show, joined
from tfparity.worker.recording.proxy import Held, Plan
from tfparity.worker.recording.recorder import Recorder, number_of

ERROR = "error"
"""The label of the program's own outcome."""


class RecordingInterpreter(Interpreter):
    records = True

    def __init__(self, recorder: Recorder, driver: BaseDriver, target: Target) -> None:
        super().__init__(driver, target)
        self._recorder = recorder
        self._dialect = recorder.dialect
        self._origins: dict[int, list[Held]] = {}
        """By register: the host values that its step touched."""
        self._sources: list[Held] = []
        """Those of the value being observed."""
        self._readings: dict[int, tuple[Array, Held]] = {}
        self._depth = 0
        self._refused: Held | None = None
        self._folders = 0
        self._read = driver.read
        driver.read = self._reading  # type: ignore[method-assign]

    def attempt(self, work: Any) -> Failure | None:
        self._depth += 1
        self._recorder.raised = None
        try:
            failure = super().attempt(work)
        finally:
            self._depth -= 1
        if not self._depth:
            self._show_outcome(ERROR, failure)
            self._recorder.aside = True
        return failure

    def observe(self, label: str, value: Any) -> None:
        if type(value) in (list, tuple):
            self._recorder.send(Show(f"{label}.count", "value", self._count(value)))
        super().observe(label, value)
        if type(value) not in (list, tuple, dict):
            try:
                show = self._show(label, value)
            except Exception as error:
                show = Show(label, "value", (Gap(f"{label} could not be printed: {error}"),))
            self._recorder.send(show)

    def _run(self, steps: Iterable[Step]) -> None:
        for step in steps:
            start = len(self._recorder.touched)
            self._sources = [
                held for register in _registers(step.arguments) for held in self._origins.get(register, ())
            ]
            inherited = self._sources if step.verb == "flow.same" else []
            if step.verb == "flow.repeat":
                self.registers[step.register] = self._repeat(*map(self._resolve, step.arguments))
            elif step.verb == "threads.together":
                self.registers[step.register] = self._together(*map(self._resolve, step.arguments))
            else:
                self._step(step)
                self._note(step, self.registers[step.register])
            self._origins[step.register] = inherited + self._recorder.touched[start:]

    def _step(self, step: Step) -> None:
        try:
            super()._run((step,))
        except Refusal:
            results = (held for held in reversed(self._recorder.touched) if number_of(held.code))
            self._refused = self._refused or next(results, None)
            raise

    def _note(self, step: Step, result: Any) -> None:
        """Records what a verb that involves no binding did."""
        if step.verb == "flow.attempt":
            label = str(step.arguments[0])
            self._show_outcome(label, self.seen[label])
        elif step.verb == "flow.logged":
            self._recorder.touched.append(Held(result, (), name="logged", static=step.arguments[0]))
        elif step.verb in ("process.resident_bytes", "leaks.allocated_bytes"):
            self._recorder.record(Plan((self._dialect.memory, "()"), "query", "bytes"), lambda: result)
        elif step.verb == "references.keep_only":
            self._recorder.send(Forget())
        elif step.verb in ("folders.new", "folders.unpack"):
            self._folders += 1
            name = f"model{self._folders}" if self._folders > 1 else "model"
            cells = step.arguments[0].strings if step.arguments and type(step.arguments[0]) is Array else ()
            self._recorder.send(Folder(name, dict(zip(map(bytes.decode, cells[::2]), cells[1::2], strict=True))))
            self._recorder.record(Plan((f'"{name}"',), "path"), lambda: result)

    def _together(self, bodies: list[Callable[[], Any]]) -> list[Any]:
        """Records the threads one after another."""
        blocks, results = [next(self._recorder.numbers) for _ in bodies], []
        plan = Plan((self._dialect.together, "(", *joined([(Body(block),) for block in blocks]), ")"))

        def run() -> None:
            for block, body in zip(blocks, bodies, strict=True):
                self._recorder.send(Begin(block, "callback"))
                try:
                    results.append(body())
                finally:
                    self._recorder.send(End(block))

        self._recorder.record(plan, run)
        return results

    def _repeat(self, times: int, body: Callable[[], Any]) -> Any:
        """Two rounds tell all: the first makes what a driver makes only once, and the second is the loop's body."""
        if times < 2:
            for _ in range(times):
                body()
            return
        with self._recorder.set_aside():
            body()
        block = next(self._recorder.numbers)
        self._recorder.send(Begin(block, "repeat", (str(times),)))
        try:
            body()
        finally:
            self._recorder.send(End(block))

    def _reading(self, value: Any) -> Seen:
        held = self._recorder.known(value)
        if held is None:
            return self._read(value)
        # Reading can itself fail or crash, and then printing the value is the call that stands for it.
        plan = self._recorder.planned(lambda: Plan(self._dialect.content(held, Array("float32", ())), "query"))
        touched = len(self._recorder.touched)
        with self._recorder.set_aside():
            seen: Seen = self._recorder.record(plan or Plan(()), lambda: self._read(value)).value
        self._recorder.touched[touched:] = [held]
        if type(seen) is Array:
            self._readings[id(seen)] = seen, held
        return seen

    def _show_outcome(self, label: str, seen: Any) -> None:
        raised = self._recorder.raised
        if type(seen) is not Failure:
            self._recorder.send(Show(label, "outcome"))
        elif seen.type == "Refusal" and self._refused and (number_of(self._refused.code) or 0) > (raised or 0):
            # The binding raised nothing; the driver took what it returned for a refusal.
            self._recorder.send(Show(label, "token", *self._dialect.class_name(self._refused)))
        elif raised is None:
            self._recorder.send(Show(label, "outcome", (Gap(f"no call raised the error: {seen.message}"),)))
        else:
            self._recorder.send(Show(label, "outcome", raised=raised))
        self._refused = None

    def _show(self, label: str, value: Any) -> Show:
        seen = self.seen[label]
        if type(seen) is Array:
            return Show(label, "value", self._content(seen))
        held = None if seen is value else self._recorder.known(value)
        return self._plain(label, seen) if held is None else Show(label, "token", *self._dialect.class_name(held))

    def _count(self, items: list[Any] | tuple[Any, ...]) -> Code:
        for held in reversed(self._sources):
            # A tensor has a length too, unless it is a scalar; but it is no list of results.
            listed = self._dialect.is_content(held) or isinstance(held.value, tuple)
            if listed and not hasattr(held.value, "shape") and hasattr(held.value, "__len__"):
                plan = self._recorder.planned(lambda: self._dialect.length(held))  # noqa: B023
                if plan and len(held.value) == len(items):
                    return plan.code
        return (Gap("the number of results is that of a signature, which no call returns"),)

    def _content(self, seen: Array) -> Code:
        if id(seen) in self._readings:
            return self._dialect.content(self._readings[id(seen)][1], seen)
        # The driver put it together itself, from one container or from one result for each element.
        sources = list(dict.fromkeys(self._sources))
        loose = [held for held in sources if number_of(held.code) not in self._recorder.used]
        scalars = [held for held in loose if self._dialect.is_plain(held) and held.value is not None]
        containers = [held for held in self._sources if self._dialect.is_content(held)]
        size = math.prod(seen.shape)
        if containers and (containers[-1] in loose or len(scalars) < max(size, 1)):
            return self._dialect.content(containers[-1], seen)
        if size == 1 and seen.data:
            number = numpy.frombuffer(seen.data, seen.dtype)[0]
            scalars = [held for held in scalars if held.value == number] or scalars
        if 0 < size <= len(scalars):
            return joined([self._dialect.content(held, seen) for held in scalars[-size:]], ' + ", " + ')
        if containers:
            return self._dialect.content(containers[-1], seen)
        return (Gap("the driver made the observed tensor from nothing that was recorded"),)

    def _plain(self, label: str, seen: Any) -> Show:
        """A text, number or truth value: the call that returned it, or else what the driver concluded it from."""
        for held in reversed(self._sources):
            if held.name == "logged" and not held.code:
                return Show(label, "logged", text=held.static)
            if self._dialect.is_plain(held) and held.value == seen:
                return Show(label, "value", held.code)
        arrays = [held for held in self._sources if self._dialect.is_content(held) and hasattr(held.value, "__len__")]
        if seen is None and arrays and (length := self._dialect.length(arrays[-1])):
            # A result that is missing from the array of them.
            return Show(label, "token", (*length.code, ' + " in all"'), f"{len(arrays[-1].value)} in all")
        for held in reversed(self._sources):
            if not self._dialect.is_plain(held) and number_of(held.code) is not None:
                return Show(label, "token", *self._dialect.class_name(held))
            if held.value is not None and number_of(held.code) not in self._recorder.used:
                return Show(label, "token", held.code, str(held.value))
        return Show(label, "value", (Gap(f"the driver concluded {label} from nothing that was recorded"),))


def _registers(arguments: Iterable[Argument]) -> Iterator[int]:
    for argument in arguments:
        if type(argument) is Ref:
            yield argument.register
        elif type(argument) is Items:
            yield from _registers(argument.items)
        elif type(argument) is Fields:
            yield from _registers(argument.fields.values())
