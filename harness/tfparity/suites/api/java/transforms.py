"""Activations, constraints and regularizers: each is a function of one tensor."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from tfparity.cases import Case, Context
from tfparity.suites.api.java._calls import named
from tfparity.suites.api.java._checks import ANY_SHAPE, ONCE, STATIC, Check, label, mirrored
from tfparity.suites.api.java._data import doubled, reals

_AXES = (0, 1, -1, [0, 1], [-1, 0])


def _relu(alpha: float = 0.0, max_value: float | None = None, threshold: float = 0.0) -> dict[str, Any]:
    return {"alpha": alpha, "max_value": max_value, "threshold": threshold}


# Java class: its Keras name, then sets of options, by Keras's names in the order of Java's constructor.
TRANSFORMS: dict[str, tuple[Any, ...]] = {
    "activations.ELU": ("elu", {}, {"alpha": 0.3}),
    "activations.Exponential": ("exponential", {}),
    "activations.GELU": ("gelu", {}, {"approximate": True}),
    "activations.HardSigmoid": ("hard_sigmoid", {}),
    "activations.Linear": ("linear", {}),
    "activations.ReLU": (
        "relu",
        {},
        _relu(alpha=0.2),
        _relu(max_value=2.5),
        _relu(max_value=6.0),
        _relu(threshold=1.5),
        _relu(threshold=-1.5),
        _relu(0.2, 2.5),
        _relu(0.2, 6.0, 1.5),
    ),
    "activations.SELU": ("selu", {}),
    "activations.Sigmoid": ("sigmoid", {}),
    "activations.Softmax": ("softmax", {}, {"axis": 0}, {"axis": 1}, {"axis": -2}),
    "activations.Softplus": ("softplus", {}),
    "activations.Softsign": ("softsign", {}),
    "activations.Swish": ("swish", {}),
    "activations.Tanh": ("tanh", {}),
    "constraints.MaxNorm": ("MaxNorm", {}, *({"max_value": 3.5, "axis": axis} for axis in _AXES)),
    "constraints.MinMaxNorm": (
        "MinMaxNorm",
        {},
        *({"min_value": 3.0, "max_value": 4.0, "rate": 0.6, "axis": axis} for axis in _AXES),
    ),
    "constraints.NonNeg": ("NonNeg", {}),
    "constraints.UnitNorm": ("UnitNorm", {}, *({"axis": axis} for axis in _AXES)),
    "regularizers.L1": ("L1", {}, {"l1": 0.3}),
    "regularizers.L1L2": ("L1L2", {"l1": 0.3, "l2": 0.2}, {"l1": 0.0, "l2": 0.2}, {"l1": 0.3, "l2": 0.0}),
    "regularizers.L2": ("L2", {}, {"l2": 0.2}),
}


def generate(context: Context) -> Iterator[Case]:
    for name, (twin, *option_sets) in TRANSFORMS.items():
        keras = f"keras.{name.split('.')[0]}.{twin}"
        yield mirrored(f"framework.{name}", keras, functools.partial(_checks, name, keras, option_sets))


def _checks(name: str, keras: str, option_sets: list[dict[str, Any]]) -> Iterator[Check]:
    extremes = np.array([[0, -0.0, 1.5, 6], [1e-6, -20, 20, 7]], np.float32)
    for index, options in enumerate(option_sets):
        # Java says "no maximum" with NaN.
        arguments = [math.nan if value is None else value for value in options.values()]

        def java(j: Any, x: Any, arguments: list[Any] = arguments) -> Any:
            return named(j.framework, name)(*arguments).call(x)

        def python(py: Any, x: Any, options: dict[str, Any] = options) -> Any:
            twin = named(py, keras)
            return twin(x, **options) if name.startswith("activations") else twin(**options)(x)

        # Keras's softmax needs the rank.
        shapes = ANY_SHAPE[:-1] if name == "activations.Softmax" else ANY_SHAPE
        yield Check(f"{label(options)}/rank3", java, python, [reals(2, 3, 4)], STATIC if index > 1 else shapes)
        yield Check(f"{label(options)}/matrix", java, python, [reals(3, 4)], ONCE)
        yield Check(f"{label(options)}/extremes", java, python, [extremes], ONCE)
        yield Check(f"{label(options)}/float64", java, python, doubled(reals(2, 3, 4)), ONCE)
