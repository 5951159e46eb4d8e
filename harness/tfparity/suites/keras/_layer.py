"""What a table says of a layer, and the steps that make, fill and call one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy
from msgspec import Struct

from tfparity.cases import Scenario, Tolerance, Value
from tfparity.cases.arrays import to_array
from tfparity.suites.api._calls import Held, emit
from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.keras._both import KERAS_2, TF, Both, keras, make, member, of, theirs
from tfparity.suites.keras._uses import Use

ROUNDING = Tolerance(2e-5, 1e-5)
"""A layer is a chain of ops, each of which rounds sums of terms up to about 10."""
OPTIONS_ARE_FLOAT32 = Tolerance(1e-6, 1e-9)
"""For float64 data: a rate or an epsilon is a C# `float`, and some of Keras's constants are float32 too."""
POOL = numbers(97, low=-0.8, high=0.9, start=3)
"""For weights. None is zero, and their count is prime, so that no two rows of a kernel are alike."""


def seed(t: Scenario) -> None:
    """So that what .NET wrongly leaves to chance is wrong alike in each run. In Python a seed would last."""
    t.by_binding(dotnet=lambda: emit(t, TF.set_random_seed(1)), others=lambda: None)


def plainly(layer: Value, inputs: Sequence[Any], **keywords: Any) -> Both:
    return member(layer, "Apply", "")(inputs[0] if len(inputs) == 1 else inputs, **keywords)


class Layer(Struct, frozen=True):
    """By custom, its first use leaves the options alone and its second sets many."""

    name: str
    inputs: tuple[numpy.ndarray[Any, Any], ...]
    uses: tuple[Use, ...]
    python: Callable[..., Any] | None = None
    """Takes the same arguments, where Python's name or signature is another."""
    entry: Both | None = None
    """Where it is not made by `keras.layers`."""
    weighted: bool = False
    also: tuple[str, ...] = ()
    """Aspects that are checked for each use, and not for the first alone."""
    never: tuple[str, ...] = ()
    causes: Mapping[str, str] = {}
    """By aspect or direction of saving, or under the empty name for every aspect."""
    calling: Callable[..., Both] = plainly
    pool: numpy.ndarray[Any, Any] = POOL
    hidden: bool = False
    """It has weights that .NET does not list, so that only a seed can make them the same in each run."""
    differs: str = ""
    traced: bool = False
    """Python saves it under a name that .NET does not know."""

    @property
    def typical(self) -> Use:
        return self.uses[:2][-1]

    def cause(self, use: Use, aspect: str) -> str:
        return use.causes.get(aspect) or self.causes.get(aspect) or use.causes.get("") or self.causes.get("", "")

    def data(self, use: Use) -> tuple[numpy.ndarray[Any, Any], ...]:
        return use.inputs or self.inputs

    def new(self, t: Scenario, use: Use) -> Value:
        if self.hidden:
            seed(t)
        entry = getattr(KERAS_2.layers, self.name)
        return make(t, use.of(self.entry or Both(entry, self.python or entry)))

    def call(self, t: Scenario, use: Use, made: Value, inputs: Sequence[Value], **keywords: Any) -> Value:
        return make(t, (use.calling or self.calling)(made, inputs, **keywords))

    def ready(self, t: Scenario, use: Use, pool: numpy.ndarray[Any, Any] | None = None) -> Value:
        """Built and filled. It is built on zeros, which leave no state behind."""
        made = self.new(t, use)
        if self.weighted:
            self.call(t, use, made, [t.constant(numpy.zeros_like(x)) for x in self.data(use)])
            fill(t, made, self.pool if pool is None else pool)
        return made

    def model(self, t: Scenario, use: Use, *head: Both) -> tuple[Value, Value]:
        """A filled model of this layer and then those of the head, and its symbolic output."""
        inputs = [symbolic(t, x) for x in self.data(use)]
        output = then(t, self.call(t, use, self.new(t, use), inputs), *head)
        return functional(t, inputs, output, self.pool), output


def layer(name: str, inputs: Any, *uses: Use, **more: Any) -> Layer:
    return Layer(name, inputs if isinstance(inputs, tuple) else (inputs,), uses, **more)


def fill(t: Scenario, subject: Value, pool: numpy.ndarray[Any, Any] = POOL) -> None:
    t.step("layers.set_weights", subject, to_array(pool))


def gradients(t: Scenario, subject: Value | None, body: Callable[..., Value], inputs: Sequence[Value]) -> Value:
    return t.step("layers.gradients", subject, t.block(body, len(inputs)), inputs, to_array(POOL[::-1]))


def symbolic(t: Scenario, example: numpy.ndarray[Any, Any]) -> Value:
    dtype = {} if example.dtype == "float32" else {"dtype": str(example.dtype)}
    return make(t, keras.Input(example.shape[1:], **dtype))


def then(t: Scenario, x: Value, *layers: Both) -> Value:
    for each in layers:
        x = make(t, plainly(make(t, each), [x]))
    return x


def functional(t: Scenario, inputs: Sequence[Value], output: Any, pool: numpy.ndarray[Any, Any] = POOL) -> Value:
    model = make(t, keras.Model(inputs[0] if len(inputs) == 1 else inputs, output))
    fill(t, model, pool)
    return model


def answer(t: Scenario, model: Value, data: Sequence[numpy.ndarray[Any, Any]], **keywords: Any) -> Value:
    return make(t, plainly(model, [t.constant(x) for x in data], **keywords))


SGD = Both(KERAS_2.optimizers.SGD, KERAS_2.optimizers.legacy.SGD)
MSE = keras.losses.MeanSquaredError()
QUIET = {"verbose": 0}
AS_MAPPING = {"return_dict": theirs(True), **QUIET}


def compiled(t: Scenario, model: Value, optimizer: Any = None, loss: Any = MSE, *metrics: Any) -> Value:
    """Python runs eagerly, as .NET always does; tracing would take longer than the work."""
    listed = [metrics] if metrics else []
    make(t, of(model).compile(optimizer or SGD(0.05), loss, *listed, run_eagerly=theirs(True)))
    return model


def arrays(data: Sequence[numpy.ndarray[Any, Any]]) -> Any:
    return Held(data[0]) if len(data) == 1 else [*map(Held, data)]
