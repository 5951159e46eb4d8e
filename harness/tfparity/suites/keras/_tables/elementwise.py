"""Activations as layers, merging, rescaling and dropout."""

from collections.abc import Sequence
from typing import Any

from tfparity.cases import Value
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.keras._both import KERAS_2, Both, on, stated
from tfparity.suites.keras._layer import Layer, layer
from tfparity.suites.keras._tables._values import GRADIENTS, ROWS, STEPS
from tfparity.suites.keras._uses import given

WIDE = ROWS * 4
OTHERS = numbers(2, 5, 3, start=50), numbers(2, 5, 3, start=70)
MASK = tensor([[1, 1, 0, 1], [0, 1, 1, 0], [1, 0, 0, 0]])


def one_by_one(made: Value, inputs: Sequence[Value], **keywords: Any) -> Both:
    """.NET takes a list where Python takes several arguments."""
    return Both(on(made).Apply(list(inputs), **keywords), on(made)(*inputs, **keywords))


def _activation(name: str, function: str) -> Layer:
    return layer(name, WIDE, given(), python=lambda: KERAS_2.layers.Activation(function), traced=True)


LAYERS = (
    layer("ELU", WIDE, given(alpha=stated(0.1)), given(alpha=0.7)),
    layer("LeakyReLU", WIDE, given(), given(alpha=0.7), traced=True),
    layer(
        "ReLU6",
        WIDE,
        given(),
        python=lambda: KERAS_2.layers.ReLU(6.0),
        traced=True,
        causes=dict.fromkeys(GRADIENTS, "Relu6-gradient"),
    ),
    _activation("SELU", "selu"),
    _activation("Softplus", "softplus"),
    _activation("Softsign", "softsign"),
    _activation("HardSigmoid", "hard_sigmoid"),
    _activation("Swish", "swish"),
    _activation("Tanh", "tanh"),
    _activation("Exponential", "exponential"),
    layer(
        "Softmax",
        STEPS,
        given(),
        given(axis=1),
        given([1, 2]),
        given().at("masked", ROWS, MASK).called(one_by_one).through("Softmax-mask").checking("call", "gradient"),
    ),
    layer("Rescaling", STEPS, given(0.25), given(3.0, offset=-1.5, input_shape=[5, 3]), given(0.5).at("int32", MASK)),
    layer("Dropout", STEPS, given(0.25), given(0.5, noise_shape=[2, 1, 3], seed=7), never=("training",)),
    layer("Add", (STEPS, *OTHERS), given(), given().at("broadcast", STEPS, numbers(2, 1, 3))),
    layer("Subtract", OTHERS, given()),
    layer(
        "Concatenate",
        (STEPS, *OTHERS),
        given(),
        given(axis=1),
        given(axis=-2).at("uneven", STEPS, STEPS[:, :2]),
        causes={"to-python": "saved-build-shape"},
    ),
)
