"""Activations, constraints and regularizers: each is a function of one tensor."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import structs

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import named
from tfparity.suites.api.java._checks import ANY_SHAPE, ONCE, RANKED, RELATIVE, STATIC, Check, label, mirrored
from tfparity.suites.api.java._data import reals
from tfparity.suites.api.java._sides import Side

# Linear returns its input, which a session cannot both feed and fetch; Keras's softmax needs the rank.
_MODES = {"activations.Linear": STATIC, "activations.Softmax": RANKED}
_AXES = (0, 1, -1, [0, 1], [-1, 0])


def _relu(alpha: float = 0.0, max_value: float | None = None, threshold: float = 0.0) -> dict[str, Any]:
    return {"alpha": alpha, "max_value": max_value, "threshold": threshold}


# Java class: its Keras name, then sets of options, by Keras's names in the order of Java's constructor.
TRANSFORMS: dict[str, tuple[Any, ...]] = {
    "activations.ELU": ("elu", {}, {"alpha": 0.3}, {"alpha": 2.0}),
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
        _relu(max_value=1.0),
        _relu(alpha=1.0, threshold=1.0),
        _relu(alpha=0.2, threshold=-1.5),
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
    "regularizers.L1L2": (
        "L1L2",
        {"l1": 0.3, "l2": 0.2},
        {"l1": 0.0, "l2": 0.2},
        {"l1": 0.3, "l2": 0.0},
        {"l1": 0.0, "l2": 0.0},
        {"l1": 1.0, "l2": 1.0},
    ),
    "regularizers.L2": ("L2", {}, {"l2": 0.2}),
}


def generate(context: Context) -> Iterator[Case]:
    for name, (counterpart, *option_sets) in TRANSFORMS.items():
        keras = f"keras.{name.split('.')[0]}.{counterpart}"
        yield mirrored(f"framework.{name}", keras, functools.partial(_checks, name, keras, option_sets))


def _checks(name: str, keras: str, option_sets: list[dict[str, Any]]) -> Iterator[Check]:
    for options in option_sets:
        yield from _with_options(name, keras, options, thorough=options in option_sets[:2])


def _with_options(name: str, keras: str, options: dict[str, Any], thorough: bool) -> Iterator[Check]:
    activation = name.startswith("activations")

    def made(j: Any) -> Any:
        # Java says "no maximum" with NaN.
        return named(j.framework, name)(*(math.nan if value is None else value for value in options.values()))

    def java(j: Any, x: Any) -> Any:
        return made(j).call(x)

    def python(py: Any, x: Any) -> Any:
        return named(py, keras)(x, **options) if activation else named(py, keras)(**options)(x)

    def check(variant: str, x: Any, modes: Sequence[str], side: Side = java, differentiated: bool = False) -> Check:
        note = "ReLU takes NaN for no maximum, where Keras takes None" * ("ReLU" in name)
        return Check(f"{label(options)}/{variant}", side, python, [x], modes, ("",), differentiated, deliberate=note)

    cube = reals(2, 3, 4)
    yield check("rank3", cube, _MODES.get(name, ANY_SHAPE) if thorough else STATIC)
    yield check("matrix", reals(3, 4), ONCE)
    yield check("extremes", np.array([[0, -0.0, 1.5, 6], [1e-6, -20, 20, 7]], np.float32), ONCE)
    if name.startswith("constraints"):
        yield structs.replace(check("tiny", cube * 1e-7, ONCE), tolerance=RELATIVE)
    if activation and name != "activations.Softmax":
        yield check("float16", cube.astype(np.float16), ONCE)
    if name != "constraints.NonNeg":  # Keras's takes only float32.
        yield check("float64", cube.astype(np.float64), ONCE)
    if thorough and not name.startswith("constraints"):
        yield check("gradient", cube, ["graph"], differentiated=True)
    if activation:
        yield check("from-config", cube, ONCE, lambda j, x: _created(j, made(j).getConfig(), x))
    if activation and not options:
        yield check("by-name", cube, ONCE, lambda j, x: _created(j, keras.rpartition(".")[2], x))


def _created(j: Any, description: Any, x: Any) -> Any:
    return j.framework.activations.Activation.create(description).call(x)
