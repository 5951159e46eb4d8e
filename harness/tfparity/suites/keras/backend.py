"""`keras.backend`, and the layers that are called as functions."""

from collections.abc import Iterator
from typing import Any

from tfparity.cases import Case, Context, Scenario
from tfparity.suites.api._calls import KERAS, Entry, Held
from tfparity.suites.api.dotnet._inputs import tensor
from tfparity.suites.keras._both import KERAS_2, Both, keras, make
from tfparity.suites.keras._labels import CLASSES, EXTREMES, LOGITS, ONE_HOT, TRUTHS
from tfparity.suites.keras._layer import ROUNDING, seed
from tfparity.suites.keras._tables._values import IMAGES, INITIALIZERS, ROWS, SIGMOID, STEPS
from tfparity.suites.keras._uses import Use, checked, function, given

BACKEND = keras.backend
V1 = Entry("Tensorflow.Keras.tensorflow_layers", KERAS)().layers()


def _function(name: str, *uses: Use) -> Case:
    return function(f"backend.{name}", getattr(BACKEND, name), *uses)


def _setting(t: Scenario, use: Use) -> None:
    """It is put back whatever happens, since it would outlast the program."""
    name, usual, other, probe = use.inputs
    make(t, getattr(BACKEND, f"set_{name}")(other))
    with t.attempt("using it"):
        t.observe("changed", make(t, probe))
    make(t, getattr(BACKEND, f"set_{name}")(usual))
    t.observe("restored", make(t, probe))


def _assigned(t: Scenario, use: Use) -> None:
    variable = t.variable(ROWS)
    make(t, use.inputs[0](variable, Held(ROWS * 2)))
    t.observe("variable", t.read(variable))


def _counted(t: Scenario, use: Use) -> None:
    make(t, BACKEND.reset_uids())
    for order, prefix in enumerate("aab"):
        t.observe(f"call {order}", make(t, BACKEND.get_uid(prefix)))


def _cleared(t: Scenario, use: Use) -> None:
    t.fresh = True
    for name in ("before", "after"):
        t.observe(f"name {name}", make(t, Both(KERAS_2.layers.Dense(2).Name(), KERAS_2.layers.Dense(2).name())))
        make(t, BACKEND.clear_session())


def _as_function(name: str, owner: Entry, layer: str, *uses: Use) -> Case:
    def python(x: Any, *arguments: Any, **options: Any) -> Any:
        return getattr(KERAS_2.layers, layer)(*arguments, **options)(x)

    def check(t: Scenario, use: Use) -> None:
        t.tolerance = ROUNDING
        seed(t)
        t.observe("output", make(t, use.of(Both(getattr(owner, name.rpartition(".")[2]), python))))

    return checked(name, uses, check)


def generate(context: Context) -> Iterator[Case]:
    yield _function("mean", given(STEPS, axis=1), given(STEPS > 0, axis=0), given(STEPS, axis=1, keepdims=True))
    yield _function("concatenate", given([STEPS, STEPS * 2]), given([STEPS, STEPS * 2], axis=-2))
    yield _function("repeat_elements", given(STEPS, 2, 2))
    yield _function("reverse", given(STEPS, 1), given(STEPS, [0, 2]))
    margins = Both(Held(tensor([[1, 0], [2, 3]])), [[1, 0], [2, 3]])
    yield _function("spatial_2d_padding", given(IMAGES), given(IMAGES, margins, "channels_first"))
    yield _function("resize_images", given(IMAGES, 2, 3, "channels_last"))
    yield _function("binary_crossentropy", given(TRUTHS, EXTREMES), given(TRUTHS, LOGITS, from_logits=True))
    yield _function("categorical_crossentropy", given(ONE_HOT, EXTREMES), given(ONE_HOT.T, LOGITS.T, True, 0))
    yield _function("sparse_categorical_crossentropy", given(CLASSES, EXTREMES), given(CLASSES, LOGITS, True))
    pooling_layer = KERAS_2.layers.GlobalMaxPooling2D(None)
    pooled = Both(pooling_layer.Apply, pooling_layer)(IMAGES)
    settings = [
        given().at("epsilon", "epsilon", 1e-7, 0.01, BACKEND.binary_crossentropy(TRUTHS, EXTREMES)),
        given().at(
            "floatx", "floatx", "float32", "float64", keras.metrics.top_k_categorical_accuracy(ONE_HOT, LOGITS, 1)
        ),
        given()
        .at("image_data_format", "image_data_format", "channels_last", "channels_first", pooled)
        .through("image_data_format"),
    ]
    told = Both(KERAS_2.backend.image_data_format().ToString(), KERAS_2.backend.image_data_format())
    settings.append(given().at("its name", "image_data_format", "channels_last", "channels_first", told))
    yield checked("backend.settings", settings, _setting)
    assignments = (
        given().at("set_value", BACKEND.set_value),
        given().at("batch_set_value", lambda variable, value: BACKEND.batch_set_value([[variable, value]])),
    )
    yield checked("backend.set_value", assignments, _assigned)
    yield _function("learning_phase", given())
    yield checked("backend.get_uid", [given()], _counted)
    yield checked("backend.clear_session", [given()], _cleared)

    dense = given(ROWS, 2, activation=SIGMOID, **INITIALIZERS), given(ROWS, 2, use_bias=False, **INITIALIZERS)
    pooling = given(IMAGES, [3, 2], [2, 1], padding="same")
    yield _as_function("layers.dense", KERAS_2.layers, "Dense", *dense)
    yield _as_function("layers.max_pooling2d", KERAS_2.layers, "MaxPooling2D", pooling)
    yield _as_function("tf.layers.dense", V1, "Dense", *dense)
    yield _as_function("tf.layers.MaxPooling2D", V1, "MaxPooling2D", pooling)
    yield _as_function("tf.layers.conv2d", V1, "Conv2D", given(IMAGES, 2, [3, 2], [2, 1], "same", **INITIALIZERS))
    yield _as_function("tf.layers.flatten", V1, "Flatten", given(IMAGES), given(IMAGES, data_format="channels_first"))
    yield _as_function("tf.layers.batch_normalization", V1, "BatchNormalization", given(IMAGES, epsilon=0.25))
