"""Small networks made of plain ops, which every binding can build."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfparity.cases import Graph, Scenario, Session, Tolerance, Value

CLOSE = Tolerance(1e-4, 1e-5)


def numbers(*shape: int, draw: int = 0) -> NDArray[np.float32]:
    """Between -1 and 1, and the same everywhere."""
    return np.asarray(np.sin(np.arange(math.prod(shape)) * 1.7 + draw + 1).round(2), np.float32).reshape(shape)


class Network(Struct, frozen=True):
    compute: Callable[..., Value]
    """Takes the scenario, the input and each weight."""
    weights: tuple[tuple[int, ...], ...]
    row: tuple[int, ...]
    """The shape of one example."""
    dtype: str = "float32"

    def batch(self, size: int) -> NDArray[Any]:
        if self.dtype == "string":
            return np.resize(np.array(["red", "grün", ""], object), (size, *self.row))
        return numbers(size, *self.row, draw=9)


def _dense(t: Scenario, x: Value, first: Value, bias: Value, second: Value) -> Value:
    return t.op("MatMul", t.op("Tanh", t.op("BiasAdd", t.op("MatMul", x, first), bias)), second)


def _convolutional(t: Scenario, x: Value, kernel: Value) -> Value:
    return t.op("Relu", t.op("Conv2D", x, kernel, strides=[1, 1, 1, 1], padding="VALID"))


def _recurrent(t: Scenario, x: Value, entry: Value, memory: Value) -> Value:
    steps = t.outputs("Unpack", x, num=3, axis=1)
    state = t.op("Tanh", t.op("MatMul", steps[0], entry))
    for index in (1, 2):
        state = t.op("Tanh", t.op("Add", t.op("MatMul", steps[index], entry), t.op("MatMul", state, memory)))
    return state


def _attention(t: Scenario, x: Value, query: Value, key: Value) -> Value:
    scores = t.op("MatMul", t.op("MatMul", x, query), t.op("MatMul", x, key), transpose_b=True)
    return t.op("MatMul", t.op("Softmax", scores), x)


def _text_lookup(t: Scenario, words: Value, rows: Value) -> Value:
    return t.op("GatherV2", rows, t.op("StringToHashBucketFast", words, num_buckets=5), 0)


SCALE = Network(lambda t, x, gain: t.op("Mul", x, gain), ((),), ())
TRAINED = {
    "dense": Network(_dense, ((3, 4), (4,), (4, 2)), (3,)),
    "convolutional": Network(_convolutional, ((2, 2, 1, 2),), (3, 3, 1)),
    "recurrent": Network(_recurrent, ((2, 3), (3, 3)), (3, 2)),
    "attention": Network(_attention, ((3, 2), (3, 2)), (3,)),
}
NETWORKS = {"scale": SCALE, **TRAINED, "text-lookup": Network(_text_lookup, ((5, 2),), (), "string")}


class Built(Struct, frozen=True):
    graph: Graph
    session: Session
    x: Value
    y: Value
    variables: Sequence[Value]


def build(t: Scenario, network: Network, kind: str = "ref") -> Built:
    with t.graph() as graph:
        x = t.placeholder(network.dtype, [-1, *network.row], "x")
        variables = [t.variable(numbers(*shape, draw=index), kind) for index, shape in enumerate(network.weights)]
        y = network.compute(t, x, *map(t.read, variables))
    return Built(graph, graph.session(), x, y, variables)


def retrain(t: Scenario, network: Network, built: Built, draw: int = 20) -> None:
    """Moves the weights away from their initial values, so that initialising them again cannot pass for restoring."""
    with built.graph.building():
        weights = enumerate(zip(built.variables, network.weights, strict=True))
        updates = [t.update(variable, "assign", numbers(*shape, draw=draw + i)) for i, (variable, shape) in weights]
    built.session.run(targets=updates)
