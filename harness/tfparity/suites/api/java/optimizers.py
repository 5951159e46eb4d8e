"""The optimizers, over several steps of one graph, beside `tf.compat.v1.train` or Keras's legacy ones."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.suites.api._calls import named
from tfparity.suites.api.java import _races
from tfparity.suites.api.java._checks import SINGLE_PRECISION, disagrees, label, subject
from tfparity.suites.api.java._data import reals
from tfparity.suites.api.java._sides import either

STEPS = 3
REPEATS = 3
_GOAL = reals(2, 2, draw=2)

_V1 = "tf.compat.v1.train."
_LEGACY = "keras.optimizers.legacy."
_MOMENTS = {"beta_1": 0.8, "beta_2": 0.9, "epsilon": 0.01}
_STRENGTHS = {"l1_regularization_strength": 0.0, "l2_regularization_strength": 0.0}
_PENALTIES = [{"l1_regularization_strength": 0.5}, {"l2_regularization_strength": 0.7}]

# Java class: its Python counterpart, what follows the learning rate in Java's constructor, and changes to that.
OPTIMIZERS: dict[str, tuple[str, dict[str, Any], list[dict[str, Any]]]] = {
    "AdaDelta": (_V1 + "AdadeltaOptimizer", {"rho": 0.8, "epsilon": 0.01}, []),
    "AdaGrad": (_V1 + "AdagradOptimizer", {"initial_accumulator_value": 0.3}, []),
    "AdaGradDA": (
        _V1 + "AdagradDAOptimizer",
        {"initial_gradient_squared_accumulator_value": 0.3} | _STRENGTHS,
        _PENALTIES,
    ),
    "Adam": (_V1 + "AdamOptimizer", {"beta1": 0.8, "beta2": 0.9, "epsilon": 0.01}, []),
    "Adamax": (_LEGACY + "Adamax", _MOMENTS, []),
    "Ftrl": (
        _V1 + "FtrlOptimizer",
        {"learning_rate_power": -0.5, "initial_accumulator_value": 0.3}
        | _STRENGTHS
        | {"l2_shrinkage_regularization_strength": 0.0},
        [{"learning_rate_power": -0.3}, *_PENALTIES, {"l2_shrinkage_regularization_strength": 0.4}],
    ),
    "GradientDescent": (_V1 + "GradientDescentOptimizer", {}, []),
    "Momentum": (_V1 + "MomentumOptimizer", {"momentum": 0.8, "use_nesterov": False}, [{"use_nesterov": True}]),
    "Nadam": (_LEGACY + "Nadam", _MOMENTS, []),
    "RMSProp": (
        _V1 + "RMSPropOptimizer",
        {"decay": 0.8, "momentum": 0.0, "epsilon": 0.01, "centered": False},
        [{"momentum": 0.6}, {"centered": True}, {"momentum": 0.6, "centered": True}],
    ),
}

Loss = Callable[[Scenario, Value, Value, str], Value]


def _total(t: Scenario, x: Value) -> Value:
    return t.op("Sum", t.op("Square", x), [0, 1])


def _separate(t: Scenario, a: Value, b: Value, dtype: str) -> Value:
    distances = [_total(t, t.op("Sub", x, _GOAL.astype(dtype))) for x in (a, b)]
    return t.op("Add", *distances)


def _coupled(t: Scenario, a: Value, b: Value, dtype: str) -> Value:
    """Each gradient reads the other variable, which must not have been updated yet."""
    return t.op("Sum", t.op("MatMul", a, b), [0, 1])


def _only_the_first(t: Scenario, a: Value, b: Value, dtype: str) -> Value:
    return _total(t, a)


def _second_stopped(t: Scenario, a: Value, b: Value, dtype: str) -> Value:
    return _total(t, t.op("Mul", a, t.op("StopGradient", b)))


def generate(context: Context) -> Iterator[Case]:
    for name, (counterpart, _, _) in OPTIMIZERS.items():
        path = f"framework.optimizers.{name}"
        yield subject(path, disagrees(path, counterpart), functools.partial(_variants, name))
    yield subject("framework.optimizers.Optimizer", "Optimizer.minimize mishandles a graph of two variables", _shared)


def _variants(name: str) -> Iterator[Variant]:
    for change in ({}, *OPTIMIZERS[name][2]):
        yield _training(name, change, _separate).variant(label(change))
    yield _training(name, {}, _separate, "float64").variant("float64")


def _shared() -> Iterator[Variant]:
    losses = {"coupled-variables": _coupled, "unused-variable": _only_the_first, "stopped-variable": _second_stopped}
    for variant, loss in losses.items():
        t = _training("GradientDescent", {}, loss)
        t.cause, t.repeats = f"optimizers-{variant}", REPEATS * (4 if loss is _coupled else 1)
        yield t.variant(variant)


def _training(name: str, change: dict[str, Any], loss: Loss, dtype: str = "float32") -> Scenario:
    counterpart, parameters, _ = OPTIMIZERS[name]
    options = {"learning_rate": 0.1} | parameters | change
    t = Scenario()
    t.repeats, t.tolerance = REPEATS, SINGLE_PRECISION
    t.deliberate = "Optimizers train only ref variables, where Keras's train only resource variables"

    def java(j: Any, cost: Value, variables: list[Value]) -> Any:
        return named(j.framework.optimizers, name)(*options.values()).minimize(cost)

    def python(py: Any, cost: Value, variables: list[Value]) -> Any:
        step = {"global_step": py.tf.compat.v1.train.create_global_step()} if name == "AdaGradDA" else {}
        optimizer = named(py, counterpart)(**options, **step)
        if counterpart.startswith(_LEGACY):
            return py.tf.group(optimizer.get_updates(cost, variables))
        return optimizer.minimize(cost, **step)

    starts = [reals(2, 2, draw=draw).astype(np.dtype(dtype)) for draw in (0, 1)]
    if loss is _coupled:
        t.orderings = functools.cache(lambda: _races.coupled(options["learning_rate"], starts, STEPS))
    elif name in _races.RACING:
        t.orderings = functools.cache(lambda: _races.separate(name, options, starts, _GOAL, STEPS))
    with t.graph() as graph:
        # Java trains only ref variables, and Keras only resource variables.
        variables = [
            either(t, lambda j, x: t.variable(x, "ref"), lambda py, x: t.variable(x, "resource"), x) for x in starts
        ]
        cost = loss(t, t.read(variables[0]), t.read(variables[1]), dtype)
        train = either(t, java, python, cost, variables)
    session = graph.session()
    for step in range(1, STEPS + 1):
        session.run(targets=[train])
        t.observe(f"step {step}", session.run(variables))
    return t
