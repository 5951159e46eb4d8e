"""Optimizers over three steps, beside Keras 2's legacy ones, which they are written after; and a schedule."""

from collections.abc import Iterator
from typing import Any

from tfparity.cases import Case, Context, Scenario
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.keras._both import CLASSES, KERAS_2, TF, Both, make, member, of, tf
from tfparity.suites.keras._layer import OPTIONS_ARE_FLOAT32
from tfparity.suites.keras._uses import Use, checked, given

START = numbers(2, 3), numbers(3, start=20)
# A default learning rate moves a weight by 0.001, which would be lost in the rounding of one near 1.
NEAR_ZERO = tuple(x * 1e-3 for x in START)
LEGACY = KERAS_2.optimizers.legacy


def _steps(t: Scenario, entry: Both, use: Use) -> None:
    """The gradients change from step to step, or the decay of their averages would cancel out."""
    scale, *start = use.inputs or (1.0, *NEAR_ZERO)
    t.tolerance = OPTIONS_ARE_FLOAT32 if start[0].dtype == "float64" else None
    optimizer = make(t, use.of(entry))
    variables = [make(t, tf.Variable(x, name=name)) for x, name in zip(start, ("kernel", "bias"), strict=False)]
    for step in (1, 2, 3):
        gradients = [numbers(*x.shape, start=step * 11, dtype=str(x.dtype)) * scale for x in start]
        pairs = [[gradient, variable] for gradient, variable in zip(gradients, variables, strict=True)]
        if "none" in use.only:
            pairs[1][0] = None
        make(t, of(optimizer).apply_gradients(Both(pairs[0], pairs) if len(pairs) == 1 else pairs))
        t.observe(f"step {step}", variables)


def _optimizer(name: str, python: Any, *uses: Use) -> Case:
    first = uses[0]
    every = [
        *uses,
        first.at("gradients near epsilon", 1e-7, *NEAR_ZERO),
        first.at("one variable", 1.0, NEAR_ZERO[0]),
        first.at("float64", 1.0, *(x.astype("float64") for x in NEAR_ZERO)).through("optimizers-float64"),
        first.at("a gradient is missing").checking("none").through("optimizers-null-gradient"),
    ]
    entry = Both(getattr(KERAS_2.optimizers, name), python)
    return checked(f"optimizers.{name}", every, lambda t, use: _steps(t, entry, use))


def _adam_w(no_decay_params: list[str] | None = None, **options: Any) -> Any:
    made = KERAS_2.optimizers.AdamW(jit_compile=False, **options)
    return TF.nest.flatten([made, made.exclude_from_weight_decay(var_names=no_decay_params or [])]).pop(0)


def _schedule(t: Scenario, use: Use) -> None:
    schedule = make(t, use.of(Both(CLASSES.Optimizers.PolynomialDecay, KERAS_2.optimizers.schedules.PolynomialDecay)))
    for step in (0, 3, 25):
        count = t.variable(tensor(step, "int64"))
        t.observe(f"rate at step {step}", make(t, member(schedule, "__call__", "")(count)))


def generate(context: Context) -> Iterator[Case]:
    adam = {"learning_rate": 0.1, "beta_1": 0.6, "beta_2": 0.8, "epsilon": 0.25, "name": "mine"}
    yield _optimizer("SGD", LEGACY.SGD, given(), given(learning_rate=0.1, momentum=0.8).at("", 1.0, *START))
    yield checked(
        "Optimizers.SGD",
        [
            given(0.1, 0.9, nesterov=True).through("SGD-nesterov"),
            given(0.1, decay=0.5).through("SGD-decay"),
        ],
        lambda t, use: _steps(t, Both(CLASSES.Optimizers.SGD, LEGACY.SGD), use),
    )
    yield _optimizer("Adam", LEGACY.Adam, given(), given(**adam), given(amsgrad=True))
    yield _optimizer(
        "AdamW",
        _adam_w,
        given(),
        given(learning_rate=0.1).at("large weights", 1.0, *(x * 100 for x in START)),
        given(weight_decay=0.5, no_decay_params=["bias"], **adam).at("", 1.0, *START),
        given(amsgrad=True),
    )
    yield _optimizer(
        "RMSprop",
        LEGACY.RMSprop,
        given(),
        given(learning_rate=0.1, rho=0.6, epsilon=0.25, name="mine"),
        given(momentum=0.5).through("RMSprop-momentum"),
        given(centered=True),
    )
    decays = given(0.1, 10), given(0.1, 10, end_learning_rate=0.02, power=2.0, name="mine"), given(0.1, 10, cycle=True)
    yield checked("Optimizers.PolynomialDecay", decays, _schedule)
