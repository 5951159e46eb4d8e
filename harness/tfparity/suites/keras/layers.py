"""Each layer in each aspect that suits it. `docs/suites/keras.md` tells what the aspects are."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy

from tfparity.cases import Case, Context, Scenario, Tolerance, Value
from tfparity.suites.api._calls import Held
from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.keras._both import TF, Both, Build, keras, keras_case, make, member, of, on, tf
from tfparity.suites.keras._layer import (
    AS_MAPPING,
    QUIET,
    ROUNDING,
    SGD,
    Layer,
    answer,
    arrays,
    compiled,
    gradients,
)
from tfparity.suites.keras._tables import LAYERS
from tfparity.suites.keras._uses import Use, labelled

# The exponential of a large input overflows, and the variance of a small one is far below any epsilon.
LARGE, SMALL = 60.0, 1e-4
HEAD = keras.layers.Flatten(), keras.layers.Dense(1)


def _scaled(layer: Layer, use: Use, scale: float) -> list[numpy.ndarray[Any, Any]]:
    return [x * x.dtype.type(scale) if x.dtype.kind == "f" else x for x in layer.data(use)]


def _constants(t: Scenario, layer: Layer, use: Use, scale: float = 1.0) -> list[Value]:
    if scale != 1:
        t.tolerance = Tolerance(ROUNDING.relative, max(ROUNDING.absolute * scale, 2e-7))
    return [t.constant(x) for x in _scaled(layer, use, scale)]


def _call(t: Scenario, layer: Layer, use: Use, scale: float = 1.0) -> None:
    t.observe("output", layer.call(t, use, layer.ready(t, use), _constants(t, layer, use, scale)))


def _gradient(t: Scenario, layer: Layer, use: Use, scale: float = 1.0) -> None:
    made, inputs = layer.ready(t, use), _constants(t, layer, use, scale)
    varied = [index for index, x in enumerate(layer.data(use)) if x.dtype.kind == "f"]

    def body(*watched: Value) -> Value:
        every = dict(enumerate(inputs)) | dict(zip(varied, watched, strict=True))
        return layer.call(
            t, use, made, list(every.values()), **({"training": True} if "training" in layer.also else {})
        )

    t.observe("gradients", gradients(t, made, body, [inputs[index] for index in varied]))


def _weights(t: Scenario, layer: Layer, use: Use) -> None:
    made = layer.ready(t, use)
    t.observe("weights", make(t, of(made).get_weights()))
    t.observe("trainable", make(t, member(made, "TrainableVariables", "trainable_variables")()))
    t.observe("parameters", make(t, of(made).count_params()))


def _initial(t: Scenario, layer: Layer, use: Use) -> None:
    # What differs between two new layers is random, and only the rest can be compared.
    both = [layer.new(t, use), layer.new(t, use)]
    for name, made in zip(("first", "second"), both, strict=True):
        layer.call(t, use, made, _constants(t, layer, use))
        t.observe(name, t.step("layers.weights", made), compare=False)
    t.derive("initial weights, with NaN for a random one", _fixed, "first", "second")


def _fixed(one: Any, other: Any) -> Any:
    return None if one is None or other is None else numpy.where(one == other, one, one.dtype.type("nan"))


def _training(t: Scenario, layer: Layer, use: Use) -> None:
    made = layer.ready(t, use)
    for step, scale in enumerate((1.0, -0.5), 1):
        inputs = [t.constant(x) for x in _scaled(layer, use, scale)]
        t.observe(f"step {step}", layer.call(t, use, made, inputs, training=True))
    t.observe("weights after", t.step("layers.weights", made))
    t.observe("output after", layer.call(t, use, made, inputs, training=False))


def _drops(t: Scenario, layer: Layer, use: Use) -> None:
    # With so many rows, some element is dropped all but once in 2 ** 100 calls.
    use = use.at("", *(numpy.concatenate([x] * 20) for x in layer.data(use)))
    made, inputs = layer.ready(t, use), _constants(t, layer, use)
    cell = layer.name.endswith("Cell")
    for name, training in (("at rest", False), ("in training", True)):
        for reset in ("reset_dropout_mask", "reset_recurrent_dropout_mask") if cell else ():
            make(t, getattr(of(made), reset)())
        output = layer.call(t, use, made, inputs, training=training)
        t.observe(name, output[0] if cell else output, compare=False)
    t.expect_equal(t.derive("dropout changes the output", _differ, "at rest", "in training"), True)


def _differ(one: Any, other: Any) -> bool:
    return not numpy.array_equal(one, other)


def _pair(t: Scenario, layer: Layer, use: Use) -> None:
    # The second is made, with other options and weights, between the making and the use of the first.
    other = layer.typical
    first, second = layer.ready(t, use), layer.ready(t, other, layer.pool[::-1])
    t.observe("second", layer.call(t, other, second, _constants(t, layer, other)))
    t.observe("first", layer.call(t, use, first, _constants(t, layer, use)))


def _shape(t: Scenario, layer: Layer, use: Use) -> None:
    sizes = layer.data(use)[0].shape
    made = layer.new(t, use)
    layer.call(t, use, made, _constants(t, layer, use))
    ours = on(made).ComputeOutputShape(sizes).as_int_list()
    theirs = TF.TensorShape(on(made).compute_output_shape(TF.TensorShape(sizes))).as_list()
    t.observe("shape", make(t, tf.constant(Both(ours, theirs))))


def _model(t: Scenario, layer: Layer, use: Use) -> None:
    model, output = layer.model(t, use)
    if not use.keywords.get("return_state"):
        t.observe("static shape", t.step("api.static_shape", output))
    t.observe("output", answer(t, model, layer.data(use)))


def _targets(layer: Layer, use: Use) -> Held:
    return Held(numbers(len(layer.data(use)[0]), 1, start=90))


def _fit(t: Scenario, layer: Layer, use: Use) -> None:
    model = compiled(t, layer.model(t, use, *HEAD)[0], SGD(0.002))
    make(t, of(model).fit(arrays(layer.data(use)), _targets(layer, use), epochs=2, shuffle=False, **QUIET))
    t.observe("weights", t.step("layers.weights", model))


def _penalty(t: Scenario, layer: Layer, use: Use) -> None:
    model = compiled(t, layer.model(t, use, *HEAD)[0])
    t.observe("evaluated", make(t, of(model).evaluate(arrays(layer.data(use)), _targets(layer, use), **AS_MAPPING)))


ASPECTS: dict[str, tuple[Callable[[Scenario, Layer, Use], None], str]] = {
    "call": (_call, "does not give Keras's output"),
    "gradient": (_gradient, "does not have Keras's gradients"),
    "model": (_model, "does not give Keras's output or shape in a model"),
    "weights": (_weights, "does not have Keras's weights"),
    "initial": (_initial, "does not start with Keras's weights"),
    "large": (functools.partial(_call, scale=LARGE), "does not give Keras's output for large inputs"),
    "large-gradient": (functools.partial(_gradient, scale=LARGE), "does not have Keras's gradients at large inputs"),
    "small": (functools.partial(_call, scale=SMALL), "does not give Keras's output for small inputs"),
    "training": (_training, "does not give Keras's output or state in training"),
    "pair": (_pair, "does not give Keras's output beside another"),
    "shape": (_shape, "does not compute Keras's output shape"),
    "fit": (_fit, "is not trained as in Keras"),
    "drops": (_drops, "drops nothing in training"),
    "penalty": (_penalty, "adds nothing to the loss"),
}


def aspects(layer: Layer, use: Use) -> list[str]:
    options = " ".join(use.keywords)
    if use.only or "regularizer" in options:
        return list(use.only or ("penalty",))
    first, real = use is layer.uses[0], layer.data(use)[0].dtype.kind == "f"
    suits = {
        **dict.fromkeys(("call", "model"), True),
        "gradient": real or layer.weighted,
        "weights": layer.weighted,
        "initial": layer.weighted and (first or "initializer" in options),
        **dict.fromkeys(("large", "large-gradient", "small"), first and real),
        **dict.fromkeys(("training", "pair"), first),
        "shape": first and len(layer.data(use)) == 1,
        "fit": first and layer.weighted,
        "drops": "dropout" in options,
    }
    return [name for name in ASPECTS if (suits.get(name) or name in layer.also) and name not in layer.never]


def _builds(layer: Layer, context: Context) -> Iterator[tuple[str, Build]]:
    def build(t: Scenario, use: Use, aspect: str) -> None:
        check, does = ASPECTS[aspect]
        regularizing = "activity-regularizer" if "activity_regularizer" in use.keywords else "weight-regularizer"
        t.deliberate, t.tolerance = layer.differs, ROUNDING
        use.tell(
            t, f"keras.layers.{layer.name}", regularizing if aspect == "penalty" else layer.cause(use, aspect), does
        )
        check(t, layer, use)

    for name, use in labelled(layer.uses):
        for aspect in aspects(layer, use):
            yield f"{name}/{aspect}", functools.partial(build, use=use, aspect=aspect)


def generate(context: Context) -> Iterator[Case]:
    return (keras_case(f"layers.{layer.name}", functools.partial(_builds, layer)) for layer in LAYERS)
