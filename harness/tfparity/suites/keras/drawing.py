"""Initializers and dropout. Nothing promises Python's stream of numbers, so each side is held to the distribution."""

import math
from collections.abc import Iterator
from typing import Any

import numpy

from tfparity.cases import Bound, Case, Context, Scenario, Tolerance, Value
from tfparity.suites.api._calls import KERAS, Entry
from tfparity.suites.keras._both import Both, keras, make, of, on
from tfparity.suites.keras._layer import plainly, seed
from tfparity.suites.keras._uses import Use, checked, given

ARGUMENTS = Entry("Tensorflow.InitializerArgs", KERAS)
FAN_IN, FAN_OUT = 120, 40
TRUNCATED = 2 / 0.8796256610342398
"""The bound of a truncated normal, in the deviations that it is left with."""


def _draw(t: Scenario, initializer: Both, shape: list[int]) -> Value:
    made = on(make(t, initializer))
    return make(t, Both(made.Apply(ARGUMENTS(shape)), made(shape)))


def _spread(t: Scenario, values: Value, deviation: float, bound: float) -> None:
    """Of 4,800 values, the mean and the deviation miss these bounds less than once in a billion samples."""
    t.observe("values", values, compare=False)
    t.expect_within(Bound("mean", ("values",), -0.1 * deviation, 0.1 * deviation))
    t.expect_within(Bound("deviation", ("values",), 0.93 * deviation, 1.07 * deviation))
    t.expect_within(Bound("greatest", ("values",), 0.9 * bound, 1.001 * bound))


def _he_normal(t: Scenario, use: Use) -> None:
    seed(t)
    deviation = math.sqrt(2 / FAN_IN)
    _spread(t, _draw(t, use.of(keras.initializers.HeNormal), use.inputs[0]), deviation, TRUNCATED * deviation)


def _orthogonal(t: Scenario, use: Use) -> None:
    def gram(values: Any) -> Any:
        rows = values.reshape(-1, values.shape[-1])
        return rows.T @ rows if len(rows) >= rows.shape[1] else rows @ rows.T

    t.tolerance = Tolerance(0.0, 1e-4)
    values = t.observe("values", _draw(t, use.of(keras.initializers.Orthogonal), use.inputs[0]), compare=False)
    t.derive("products of its vectors", lambda seen: None if seen is None else gram(seen), values)


def _repeats(t: Scenario, use: Use) -> None:
    name, seeds = use.arguments[0], use.arguments[1:]
    for order, number in zip(("first", "second"), seeds, strict=True):
        t.observe(order, _draw(t, getattr(keras.initializers, name)(seed=number), [3, 4]), compare=False)
    t.derive("the two are equal", lambda one, other: bool(numpy.array_equal(one, other)), "first", "second")


def _kernel(t: Scenario, use: Use) -> None:
    """The kernel that a layer draws, by default or by the initializer's name."""
    entry, x, deviation, bound = use.inputs
    seed(t)
    made = make(t, use.of(entry))
    make(t, plainly(made, [t.constant(x)]))
    _spread(t, make(t, of(made).get_weights())[0], deviation, bound)


def _dropout(t: Scenario, use: Use) -> None:
    def dropped() -> Value:
        layer = make(t, use.of(keras.layers.Dropout))
        return make(t, plainly(layer, [t.constant(numpy.ones((60, 80), "float32"))], training=True))

    rate, kept = use.arguments[0], 1 / (1 - use.arguments[0])
    t.observe("output", dropped(), compare=False)
    t.derive("its values", numpy.unique, "output")
    if "noise_shape" in use.keywords:
        t.derive("its rows are alike", lambda seen: bool((seen == seen[0]).all()), "output")
    else:
        t.expect_within(Bound("mean", ("output",), (1 - rate - 0.05) * kept, (1 - rate + 0.05) * kept))


def generate(context: Context) -> Iterator[Case]:
    shapes = [FAN_IN, FAN_OUT], [3, 2, FAN_IN // 6, FAN_OUT]
    yield checked("initializers.HeNormal", [given().at(str(shape), shape) for shape in shapes], _he_normal)
    tall, wide = given().at("tall", [5, 3]), given(gain=2.0).at("wide", [2, 4])
    yield checked("initializers.Orthogonal", [tall, wide, given(gain=0.5).at("kernel", [2, 2, 3])], _orthogonal)
    seeds = ((7, 7), (7, 8), (None, None))
    uses = [given(name, *pair).through(f"{name}-seed") for name in ("HeNormal", "Orthogonal") for pair in seeds]
    yield checked("initializers.seed", uses, _repeats)

    glorot, he = math.sqrt(2 / (FAN_IN + FAN_OUT)), math.sqrt(2 / FAN_IN)
    rows, steps, words = (
        numpy.ones((1, FAN_IN), "float32"),
        numpy.ones((1, 1, FAN_IN), "float32"),
        numpy.zeros((1, 1), "int32"),
    )
    layers = keras.layers
    drawn = [
        given(FAN_OUT).at("Dense", layers.Dense, rows, glorot, glorot * 3**0.5),
        given(FAN_OUT, [1]).at("Conv1D", layers.Conv1D, steps, glorot, glorot * 3**0.5),
        given(FAN_IN, FAN_OUT).at("Embedding", layers.Embedding, words, 0.05 / 3**0.5, 0.05),
        given(FAN_OUT, [1], kernel_initializer="he_normal")
        .at("Conv1D", layers.Conv1D, steps, he, he * TRUNCATED)
        .through("initializer-by-name"),
    ]
    yield checked("initializers.in-layers", drawn, _kernel)
    noise = given(0.5, noise_shape=[1, 80]).through("Dropout-noise_shape")
    yield checked("layers.Dropout-in-training", [given(0.25), given(0.6, seed=7), noise], _dropout)
