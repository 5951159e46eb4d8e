"""Small models, one for each way of putting layers together."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy
from msgspec import Struct

from tfparity.cases import Scenario, Value
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.keras._both import Both, keras, make, of
from tfparity.suites.keras._layer import POOL, answer, fill, functional, plainly, symbolic, then

X, OTHER, Y = numbers(6, 3), numbers(6, 2, start=30), numbers(6, 2, start=60)
IMAGES = numbers(6, 4, 4, 1, start=8)
WORDS = tensor([[1, 4, 0], [3, 0, 0], [2, 2, 1], [4, 3, 0], [1, 0, 0], [2, 1, 3]])
layers = keras.layers
GRAPH_MODE = "Embedding-graph-mode"
HIDDEN, LAST = layers.Dense(4, activation="tanh"), layers.Dense(2)


class Network(Struct, frozen=True):
    build: Callable[[Scenario], Value]
    inputs: tuple[numpy.ndarray[Any, Any], ...] = (X,)
    outputs: int = 1
    sequential: bool = False
    causes: Mapping[str, str] = {}
    """By aspect, or under the empty name for all."""
    pool: numpy.ndarray[Any, Any] = POOL

    def cause(self, aspect: str) -> str:
        if self.sequential and aspect == "from_config":
            return "Sequential-get_config"
        return self.causes.get(aspect) or self.causes.get("", "")


def _filled(t: Scenario, model: Value) -> Value:
    fill(t, model)
    return model


def chain(t: Scenario, example: numpy.ndarray[Any, Any] = X, *parts: Any) -> Value:
    x = symbolic(t, example)
    return functional(t, [x], then(t, x, *(parts or (HIDDEN, LAST))))


def _listed(t: Scenario) -> Value:
    return _filled(t, make(t, keras.Sequential([layers.InputLayer([3], name="rows"), HIDDEN, LAST], name="mine")))


def _added(t: Scenario) -> Value:
    model = make(t, keras.Sequential())
    for part in (keras.Input([3]), HIDDEN, LAST):
        make(t, of(model).add(part))
    return _filled(t, model)


def _shaped(t: Scenario) -> Value:
    return _filled(t, make(t, keras.Sequential([layers.Dense(4, activation="tanh", input_shape=[3]), LAST])))


def _deferred(t: Scenario) -> Value:
    model = make(t, keras.Sequential([HIDDEN, LAST]))
    answer(t, model, [X])
    return _filled(t, model)


def two_inputs(t: Scenario) -> Value:
    x, other = symbolic(t, X), symbolic(t, OTHER)
    joined = make(t, plainly(make(t, layers.Concatenate()), [then(t, x, HIDDEN), other]))
    return functional(t, [x, other], then(t, joined, LAST))


def two_outputs(t: Scenario) -> Value:
    x = symbolic(t, X)
    hidden = then(t, x, HIDDEN)
    return functional(t, [x], [then(t, hidden, LAST), then(t, hidden, layers.Dense(2, activation="sigmoid"))])


def _residual(t: Scenario) -> Value:
    x = symbolic(t, X)
    inner = then(t, x, layers.Dense(3, activation="relu"))
    return functional(t, [x], then(t, make(t, plainly(make(t, layers.Add()), [x, inner])), LAST))


def _shared(t: Scenario) -> Value:
    x, twice = symbolic(t, X), make(t, layers.Dense(3, activation="tanh"))
    return functional(t, [x], then(t, make(t, plainly(twice, [make(t, plainly(twice, [x]))])), LAST))


def _nested(t: Scenario) -> Value:
    inner, x = chain(t, X, HIDDEN), symbolic(t, X)
    return functional(t, [x], then(t, make(t, plainly(inner, [x])), LAST))


def with_op(op: Callable[[Value], Both]) -> Callable[[Scenario], Value]:
    """.NET makes a function named after the op, which outlasts the model. So each op serves one variant."""

    def build(t: Scenario) -> Value:
        x = symbolic(t, X)
        return functional(t, [x], then(t, make(t, op(then(t, x, HIDDEN))), LAST))

    return build


def _normalized(t: Scenario) -> Value:
    x = symbolic(t, IMAGES)
    parts = layers.Conv2D(2, [2, 2], activation="relu"), layers.BatchNormalization(momentum=0.5), layers.MaxPooling2D()
    return functional(t, [x], then(t, x, *parts, layers.Flatten(), LAST), abs(POOL) + 0.1)


def _masked(t: Scenario) -> Value:
    return chain(t, WORDS, layers.Embedding(5, 3, mask_zero=True), layers.GlobalAveragePooling1D(), LAST)


NETWORKS = {
    "functional": Network(chain),
    "sequential": Network(_listed, sequential=True),
    "sequential-added": Network(_added, sequential=True),
    "sequential-input_shape": Network(_shaped, sequential=True),
    "sequential-deferred": Network(_deferred, sequential=True),
    "two-inputs": Network(two_inputs, (X, OTHER), causes={"to-python": "saved-build-shape"}),
    "two-outputs": Network(two_outputs, outputs=2),
    "residual": Network(_residual),
    "shared-layer": Network(_shared),
    "nested": Network(_nested, causes=dict.fromkeys(("reloaded", "from-python"), "save.nested")),
    "convolutional": Network(_normalized, (IMAGES,), pool=abs(POOL) + 0.1),
    "masked": Network(
        _masked, (WORDS,), causes={"": "masking", "reloaded": GRAPH_MODE, "from-python": "load-input_length"}
    ),
}
