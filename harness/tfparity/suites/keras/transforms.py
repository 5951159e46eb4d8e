"""Activations and regularizers, with their gradients."""

from collections.abc import Callable, Iterator

from tfparity.cases import Case, Context, Scenario, Value
from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.keras._both import CLASSES, KERAS_2, TF, Both, make, on
from tfparity.suites.keras._layer import OPTIONS_ARE_FLOAT32, gradients
from tfparity.suites.keras._uses import Use, checked, given

X = numbers(2, 3, 4, low=-8, high=8)
ACTIVATIONS = ("Linear", "Relu", "Relu6", "Sigmoid", "Softmax", "Tanh", "Mish")


def _observe(t: Scenario, use: Use, body: Callable[[Value], Value]) -> None:
    x = t.constant(use.inputs[0])
    t.tolerance = OPTIONS_ARE_FLOAT32 if use.note == "float64" else None
    if use.only:
        t.observe("gradient", gradients(t, None, body, [x]))
    else:
        t.observe("result", body(x))


def _tried(use: Use, double: str = "", gradient: str = "") -> list[Use]:
    return [
        use.at("", X),
        use.at("large", X * 60),
        use.at("small", X * 1e-4),
        use.at("float64", X.astype("float64")).through(double),
        use.at("gradient", X).checking("gradient").through(gradient),
    ]


def _activation(name: str) -> Case:
    python = TF.nn.relu6 if name == "Relu6" else getattr(KERAS_2.activations, name.lower())

    def check(t: Scenario, use: Use) -> None:
        by_name = KERAS_2.activations.GetActivationFromName(*use.arguments)
        found = by_name if use.arguments else getattr(KERAS_2.activations, name)()
        _observe(t, use, lambda x: make(t, Both(found.Apply(x), python(x))))

    uses = [*_tried(given(), gradient=f"{name}-gradient"), given(name.lower()).at("", X)]
    return checked(f"activations.{name}", uses, check)


def _regularizer(name: str, entry: Both, *uses: Use) -> Case:
    def check(t: Scenario, use: Use) -> None:
        made = on(make(t, use.of(entry)))
        _observe(t, use, lambda x: make(t, Both(made.Apply(CLASSES.RegularizerArgs(x)), made(x))))

    return checked(f"regularizers.{name}", [each for use in uses for each in _tried(use, "/number-on-the-left")], check)


def generate(context: Context) -> Iterator[Case]:
    yield from map(_activation, ACTIVATIONS)
    yield _regularizer("l2", Both(KERAS_2.regularizers.l2, KERAS_2.regularizers.l2), given(), given(l2=0.3))
    for name, options in {"L1": {"l1": 0.3}, "L2": {"l2": 0.3}, "L1L2": {"l1": 0.3, "l2": 0.7}}.items():
        entry = Both(getattr(CLASSES, name), getattr(KERAS_2.regularizers, name))
        yield _regularizer(f"{name}-class", entry, *([] if name == "L1L2" else [given()]), given(**options))
