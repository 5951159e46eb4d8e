"""Runs one op for the script, and records it with the values that went in and came out."""

import contextlib
import itertools
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy
import tensorflow
from msgspec import Struct
from tensorflow.python.eager import backprop, context, execute
from tensorflow.python.eager.record import stop_recording

from tfparity.bindings.python.script import definitions
from tfparity.bindings.python.script.definitions import Attributes
from tfparity.bindings.python.script.ledger import Ledger
from tfparity.bindings.script_calls import Call, Place, Variable
from tfparity.program import Array
from tfparity.worker.driver import failure


class Use(Struct, frozen=True):
    """An op, as one line uses it."""

    op: str
    attributes: Attributes
    outputs: int
    place: Place
    caller: Place | None = None
    name: str | None = None

    def run(self, inputs: Sequence[Any]) -> list[Any]:
        """Unseen, by us and by gradient tapes."""
        made = execute.quick_execute(self.op, self.outputs, list(inputs), self.flat, context.context(), self.name)
        return list(made)

    @property
    def flat(self) -> tuple[object, ...]:
        return tuple(itertools.chain(*self.attributes.items()))


class Watcher:
    def __init__(self, ledger: Ledger, read: Callable[[Any], Any]) -> None:
        self.ledger = ledger
        self._read = read
        self._thread = threading.local()

    @property
    def muted(self) -> bool:
        """Whether this thread's calls are our own."""
        return getattr(self._thread, "muted", False)

    def run(self, use: Use, inputs: Sequence[Any]) -> list[Any]:
        if use.op in definitions.IDLE or self._obstructed(use, use.op, inputs):
            return use.run(inputs)
        # While we hold a variable's value, the core changes a copy of it.
        before = [_content(use, tensor) for tensor in inputs]
        try:
            outputs = use.run(inputs)
        except tensorflow.errors.OpError as error:
            refusal = failure(type(error).__name__, error.message, isinstance(error, tensorflow.errors.InternalError))
            self._add(use, use.op, inputs, before, (), failure=refusal)
            raise
        if not self._obstructed(use, use.op, outputs):
            self._add(use, use.op, inputs, before, outputs)
        return outputs

    def differentiate(self, use: Use, inputs: Sequence[Any], by: Sequence[int]) -> None:
        """Records the gradient of the op's first output at these inputs, for an upstream gradient of our own."""
        found, label = definitions.definition(use.op), f"the gradient of {use.op}"
        by = tuple(index for index in by if inputs[index].dtype.is_floating or inputs[index].dtype.is_complex)
        if not by or not found or found.is_stateful or self._obstructed(use, label, inputs):
            return
        if not self.ledger.wants(use.place, label):
            return self.ledger.overflow(use.place, label)
        with self._unseen():
            outputs = use.run(inputs)
            if self._obstructed(use, label, outputs):
                return
            count = next(definitions.sizes(found.output_arg, use.attributes)) or 1
            upstream = [*map(_made_up, outputs[:count]), *map(tensorflow.zeros_like, outputs[count:])]
            slopes = backprop._gradient_function(use.op, use.flat, len(inputs), inputs, outputs, upstream, (), "")
            slopes = slopes if isinstance(slopes, list | tuple) else [slopes]
            dense = [tensorflow.convert_to_tensor(slopes[index]) for index in by]
        self._add(use, label, inputs, inputs, dense, by=by, upstream=tuple(map(self._read, upstream[:count])))

    def _obstructed(self, use: Use, label: str, tensors: Sequence[Any]) -> bool:
        if why := definitions.obstacle(use.op, tensors):
            self.ledger.gap(use.place, label, why)
        return bool(why)

    def _add(
        self, use: Use, label: str, inputs: Sequence[Any], before: Sequence[Any], outputs: Sequence[Any], **more: Any
    ) -> None:
        shapes = tuple((t._shape_tuple(), t.dtype.size) for t in (*before, *outputs) if t is not None)
        if not self.ledger.admits(use.place, label, shapes, sum(math.prod(shape) * size for shape, size in shapes)):
            return

        def value(tensor: Any, content: Any) -> Array | Variable:
            if tensor.dtype != tensorflow.resource:
                array: Array = self._read(tensor)
                return array
            after = None if use.outputs or "failure" in more else _content(use, tensor)
            return Variable(*(None if each is None else self._read(each) for each in (content, after)))

        values = list(map(value, inputs, before))
        sizes, rest = list(definitions.sizes(definitions.definition(use.op).input_arg, use.attributes)), iter(values)
        grouped = tuple(tuple(itertools.islice(rest, 1 if size is None else size)) for size in sizes)
        lists = tuple(index for index, size in enumerate(sizes) if size is not None)
        settings, results = definitions.settings(use.op, use.attributes), tuple(map(self._read, outputs))
        more["default_types"] = {
            name: dtype for name, dtype in definitions.types(use.op).items() if name not in settings
        }
        self.ledger.add(Call(use.place, use.caller, use.op, grouped, lists, settings, results, **more))

    @contextlib.contextmanager
    def _unseen(self) -> Iterator[None]:
        self._thread.muted = True
        try:
            with stop_recording():
                yield
        finally:
            self._thread.muted = False


def _content(use: Use, tensor: Any) -> Any:
    """The tensor, or the value of the variable that it is the handle of; None if that has no value."""
    if tensor.dtype != tensorflow.resource:
        return tensor
    if not Use("VarIsInitializedOp", {}, 1, use.place).run([tensor])[0]:
        return None
    dtype = use.attributes.get("dtype") or use.attributes["T"]
    return Use("ReadVariableOp", {"dtype": dtype}, 1, use.place).run([tensor])[0]


def _made_up(output: Any) -> Any:
    """Distinct values show a gradient that sends one to the wrong place, which ones would not."""
    values = numpy.random.default_rng(0).integers(4, 17, output._shape_tuple()) / 8
    return tensorflow.constant(numpy.asarray(values).astype(output.dtype.as_numpy_dtype), output.dtype)
