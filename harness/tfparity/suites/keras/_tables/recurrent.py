"""Recurrent cells, each for one step, and the layers that run them over time."""

from collections.abc import Sequence
from typing import Any

from tfparity.cases import Value
from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.keras._both import TF, Both, keras, on
from tfparity.suites.keras._layer import Layer, layer
from tfparity.suites.keras._tables._values import (
    CONSTANT,
    INITIALIZERS,
    NAMED_INITIALIZERS,
    RELU,
    ROWS,
    SATURATED,
    SIGMOID,
)
from tfparity.suites.keras._uses import Use, given

STEPS = numbers(2, 3, 4, start=10)
STATES = numbers(3, 2, start=40), numbers(3, 2, start=60), numbers(3, 2, start=80)
ONES = {**NAMED_INITIALIZERS, "recurrent_initializer": "ones"}
GATES = {"activation": "relu", "recurrent_activation": "tanh"}
SEEDED = {"recurrent_initializer": "glorot_uniform"}
"""For weights that cannot be set: .NET's default, which is orthogonal, heeds no seed."""
EVERYTHING = {"return_sequences": True, "return_state": True}
LOOP = "recurrent-first-step"
"""Every layer that runs over time goes through this loop, so a fault in it shows in all of them."""
SAVED = dict.fromkeys(("reloaded", "from-python"), "saved-cell-weights")


def _one_step(cell: Value, inputs: Sequence[Value], **keywords: Any) -> Both:
    x, *states = inputs
    return Both(on(cell).Apply(x, states, **keywords), TF.nest.flatten(on(cell)(x, states, **keywords)))


def _from_a_state(made: Value, inputs: Sequence[Value], **keywords: Any) -> Both:
    x, *states = inputs
    return Both(on(made).Apply(x, states, **keywords), on(made)(x, initial_state=states, **keywords))


def _cell(name: str, states: int, *uses: Use, **more: Any) -> Layer:
    never = ("model", "fit", "shape", *SATURATED)
    return layer(name, (ROWS, *STATES[:states]), *uses, weighted=True, calling=_one_step, never=never, **more)


def _seeded_cell(units: int) -> Both:
    return keras.layers.SimpleRNNCell(units, **SEEDED)


def _dropping(*arguments: Any) -> list[Use]:
    options = ("dropout", "recurrent_dropout")
    return [
        given(*arguments, **{name: 0.5}).through("recurrent-dropout", "drops").checking("drops") for name in options
    ]


def _over_time(*arguments: Any, **more: Any) -> list[Use]:
    return [
        given(*arguments, go_backwards=True, **more).checking("call"),
        given(*arguments, time_major=True, **more).checking("call"),
        given(*arguments, unroll=True, **more).through("recurrent-unroll").checking("call"),
        given(*arguments, stateful=True, **more).through("recurrent-stateful").checking("training"),
    ]


def _looping(name: str, *uses: Use, causes: dict[str, str], **more: Any) -> Layer:
    return layer(name, STEPS, *uses, weighted=True, causes={"": LOOP} | causes, never=SATURATED, **more)


SIMPLE, LSTM, GRU = keras.layers.SimpleRNNCell(2), keras.layers.LSTMCell(2), keras.layers.GRUCell(2)

LAYERS = (
    _cell("SimpleRNNCell", 1, given(2), given(2, activation="relu", **ONES), given(2, use_bias=False), *_dropping(2)),
    _cell(
        "LSTMCell",
        2,
        given(2).through("LSTMCell-forget-bias", "initial"),
        given(2, unit_forget_bias=False, **GATES, **ONES),
        given(2, use_bias=False),
        given(2, implementation=1).through("LSTMCell-implementation-1"),
        *_dropping(2),
    ),
    _cell(
        "GRUCell",
        1,
        given(2),
        given(2, **GATES, **ONES),
        given(2, use_bias=False),
        given(2, reset_after=False),
        *_dropping(2),
        causes={"": "GRUCell-gates", "initial": "GRUCell-bias_initializer", "gradient": "GRUCell-gradient"},
    ),
    _cell(
        "StackedRNNCells",
        3,
        given([_seeded_cell(2) for _ in STATES]).through("StackedRNNCells-weights").checking("call", "weights"),
        given([SIMPLE, LSTM]).checking("call"),
        hidden=True,
    ),
    _looping(
        "SimpleRNN",
        given(2),
        given(3, activation="linear", **ONES, **EVERYTHING),
        given(2).at("from a state", STEPS, STATES[0][:2]).called(_from_a_state).checking("call"),
        causes=SAVED,
    ),
    _looping(
        "LSTM",
        given(2),
        given(
            3,
            activation=RELU,
            recurrent_activation=SIGMOID,
            unit_forget_bias=False,
            recurrent_initializer=CONSTANT(0.125),
            **INITIALIZERS,
            **EVERYTHING,
        ),
        given(2, use_bias=False).through("LSTM-use_bias").checking("weights"),
        given(2, implementation=1).checking("call"),
        *_over_time(2),
        *_dropping(2),
        causes={"initial": "LSTMCell-forget-bias", **SAVED},
    ),
    _looping(
        "GRU",
        given(2, **SEEDED),
        given(3, reset_after=False, **GATES, **ONES, **EVERYTHING),
        given(2, use_bias=False, **SEEDED),
        *_over_time(2, **SEEDED),
        *_dropping(2),
        causes={"": "GRU-shared-cell", "initial": "GRUCell-bias_initializer"}
        | dict.fromkeys(("gradient", "fit"), "GRUCell-gradient"),
        hidden=True,
    ),
    _looping(
        "RNN",
        given(SIMPLE),
        given(LSTM, **EVERYTHING),
        given([_seeded_cell(2), _seeded_cell(3)]).through("StackedRNNCells-weights").checking("call", "weights"),
        *_over_time(SIMPLE),
        causes={},
        hidden=True,
    ),
    _looping(
        "Bidirectional",
        given(keras.layers.LSTM(2, recurrent_initializer=CONSTANT(0.125))),
        given(keras.layers.SimpleRNN(2, return_sequences=True, **SEEDED), merge_mode="sum"),
        *(
            given(keras.layers.SimpleRNN(2, **SEEDED), merge_mode=mode).checking("call")
            for mode in ("mul", "ave", None)
        ),
        given(
            keras.layers.LSTM(2, recurrent_initializer=CONSTANT(0.125)),
            backward_layer=keras.layers.LSTM(3, go_backwards=True, recurrent_initializer=CONSTANT(0.125)),
        ).checking("call"),
        given(keras.layers.LSTM(2, return_state=True, recurrent_initializer=CONSTANT(0.125)))
        .through("Bidirectional-return_state")
        .checking("call"),
        causes={
            "": "Bidirectional-weights",
            **dict.fromkeys(("reloaded", "to-python", "from-python"), "saved-Bidirectional"),
        },
        hidden=True,
    ),
)
