"""The optimizers of `tf.train` over several steps, and the initializers, beside those of `tf.compat.v1`."""

import math
from collections.abc import Callable
from typing import Any

from numpy.linalg import svd

from tfparity.cases import Scenario, Tolerance, Value, case
from tfparity.suites.api._calls import Call, Entry, emit, method, net, tf, v1
from tfparity.suites.api.dotnet._inputs import constant, numbers
from tfparity.suites.api.dotnet._twin import Twin, twin

STEPS = 3

OPTIMIZERS: dict[str, tuple[str, Any, dict[str, Any]]] = {
    "GradientDescent": ("GradientDescentOptimizer", 0.1, {}),
    "GradientDescent-tensor-rate": ("GradientDescentOptimizer", constant(0.1), {}),
    "Adam": ("AdamOptimizer", 0.1, {"epsilon": 0.01}),
    "Adam-defaults": ("AdamOptimizer", 0.1, {}),
    "Adam-tensor-rate": ("AdamOptimizer", constant(0.1), {}),
}


def _total(x: Any) -> Call:
    return tf.reduce_sum(tf.square(x))


# The loss of two variables.
LOSSES: dict[str, Callable[[Value, Value], Call]] = {
    "separate": lambda a, b: tf.add(_total(a), _total(tf.exp(b))),
    "unused-variable": lambda a, b: _total(a),
    "stopped-variable": lambda a, b: _total(tf.multiply(a, tf.stop_gradient(b))),
    "gathered": lambda a, b: tf.add(_total(tf.gather(a, constant([2, 0, 2]))), _total(b)),
}


def _v1(t: Scenario, call: Callable[[Entry], Call]) -> Value:
    return t.by_binding(dotnet=lambda: emit(t, call(tf)), others=lambda: emit(t, call(tf.compat.v1)))


@case("tf.train.Optimizer", vary={"kind": OPTIMIZERS, "loss": tuple(LOSSES)}, bindings=("dotnet",), handwritten=True)
def an_optimizer_takes_pythons_steps(t: Scenario, kind: tuple[str, Any, dict[str, Any]], loss: str) -> None:
    name, rate, options = kind
    subject = name if loss == "separate" else f"optimizers-{loss}"
    t.cause, t.title = subject, f"tf.train.{name} does not take Python's steps"
    t.repeats = 2
    with t.graph() as graph:
        variables = [t.variable(numbers(3, 2, start=start)) for start in (1, 20)]
        cost = emit(t, LOSSES[loss](*map(t.read, variables)))
        train = _v1(t, lambda root: method("minimize")(getattr(root.train, name)(rate, **options), cost))
    session = graph.session()
    for step in range(1, STEPS + 1):
        session.run(targets=[train])
        t.observe(f"step {step}", session.run(variables))


Initializer = Callable[[Entry], Call]


def _initialised(t: Scenario, initializer: Initializer, shape: list[int], dtype: str = "float32") -> Value:
    with t.graph() as graph:
        _v1(t, lambda root: root.set_random_seed(3))
        made = _v1(t, initializer)
        variable = emit(t, tf.compat.v1.get_variable("weights", shape=shape, dtype=dtype, initializer=made))
    return graph.session().fetch(variable)


EXACT: dict[str, Initializer] = {
    "zeros": lambda root: root.zeros_initializer(),
    "ones": lambda root: root.ones_initializer(),
    "constant": lambda root: root.constant_initializer(1.5),
    "random_normal": lambda root: root.random_normal_initializer(5.0, 0.25, seed=7),
    "truncated_normal": lambda root: root.truncated_normal_initializer(5.0, 0.25, seed=7),
    "random_normal-defaults": lambda root: root.random_normal_initializer(seed=7),
    "truncated_normal-defaults": lambda root: root.truncated_normal_initializer(seed=7),
    "variance_scaling": lambda root: root.variance_scaling_initializer(seed=7),
}


@case(
    "initializer-values",
    vary={"name": tuple(EXACT), "dtype": ("float32", "float64")},
    bindings=("dotnet",),
    handwritten=True,
)
def a_fixed_or_seeded_initializer_gives_pythons_values(t: Scenario, name: str, dtype: str) -> None:
    t.cause, t.title = f"{name}_initializer", f"tf.{name}_initializer does not give Python's values"
    t.observe("weights", _initialised(t, EXACT[name], [2, 3], dtype))


def _scaling(mode: str, distribution: str) -> Initializer:
    return lambda root: root.variance_scaling_initializer(2.0, mode, distribution)


SPREAD: dict[str, Initializer] = {
    "glorot_uniform": lambda root: root.glorot_uniform_initializer(),
    "fan_in-truncated": _scaling("fan_in", "truncated_normal"),
    "fan_out-untruncated": _scaling("fan_out", "untruncated_normal"),
    "fan_avg-uniform": _scaling("fan_avg", "uniform"),
}


@case(
    "initializer-spread",
    vary={"initializer": SPREAD, "shape": {"matrix": [160, 40], "kernel": [3, 5, 12, 36]}},
    title="An initializer draws from another distribution than Python's",
    bindings=("dotnet",),
    handwritten=True,
)
def an_initializer_has_pythons_mean_and_deviation(t: Scenario, initializer: Initializer, shape: list[int]) -> None:
    # Between two samples of 6,400, either measure has a standard error under 0.02.
    t.tolerance = Tolerance(0.0, 0.1)
    weights = t.observe("weights", _initialised(t, initializer, shape), compare=False)
    t.derive("mean in deviations", lambda w: None if w is None else w.mean() / w.std(), weights)
    t.derive("log of the deviation", lambda w: None if w is None else w.dtype.type(math.log(w.std())), weights)


@twin("RandomUniform", dtype=("float32", "float64"))
def a_seeded_uniform_initializer_gives_pythons_values(s: Twin, dtype: str) -> None:
    with s.t.graph() as graph:
        s.do(v1.set_random_seed(3))
        ours = net.Operations.Initializers.RandomUniform(minval=-2.0, maxval=5.0, seed=7)
        values = s.do(
            ours.Apply(net.InitializerArgs([2, 3], dtype)), v1.random_uniform_initializer(-2.0, 5.0, 7)([2, 3], dtype)
        )
    s.fetch("values", graph.session(), values)


@twin("Orthogonal", cause="keras-Orthogonal-seed", shape={"tall": [5, 3], "wide": [2, 2, 6]})
def an_orthogonal_matrix_has_its_gain_and_repeats_with_a_seed(s: Twin, shape: list[int]) -> None:
    ours = net.Operations.Initializers.Orthogonal(2.0, 7).Apply(net.InitializerArgs(shape))
    seen = []
    for label in ("first", "second"):
        s.do(v1.set_random_seed(3))
        seen.append(s.see(label, ours, v1.orthogonal_initializer(2.0, 7)(shape), compare=False))
    s.do(None, tf.random.set_seed(None))
    s.t.derive("singular values", lambda w: None if w is None else svd(w.reshape(-1, shape[-1]))[1], seen[0])
    s.t.derive("repeats", lambda one, other: None if one is None else bool((one == other).all()), *seen)
