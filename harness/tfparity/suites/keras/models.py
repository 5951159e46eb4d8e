"""Whole models: how they are put together, and what they answer."""

from collections.abc import Callable, Iterator
from typing import Any

from tfparity.cases import Case, Context, Scenario, Value
from tfparity.suites.api._calls import Held
from tfparity.suites.keras._both import CLASSES, KERAS_2, TUPLE, Both, keras, keras_case, make, member, of, on, tf
from tfparity.suites.keras._layer import QUIET, ROUNDING, answer, fill, functional, plainly, then
from tfparity.suites.keras._networks import GRAPH_MODE, NETWORKS, Network, X, with_op
from tfparity.suites.keras._uses import Use, checked, given

layers = keras.layers


def _called(t: Scenario, network: Network) -> None:
    t.tolerance = ROUNDING
    model = network.build(t)
    t.observe("output", answer(t, model, network.inputs))
    t.observe("for another batch", answer(t, model, [x[:2] for x in network.inputs]))


def _described(t: Scenario, network: Network) -> None:
    model = network.build(t)
    t.observe("parameters", make(t, of(model).count_params()))
    t.observe("trainable", make(t, member(model, "TrainableWeights", "trainable_weights")()))
    t.observe("not trainable", make(t, member(model, "NonTrainableWeights", "non_trainable_weights")()))


def _predicted(t: Scenario, network: Network) -> None:
    inputs = [t.constant(x) for x in network.inputs]
    given = inputs[0] if len(inputs) == 1 else inputs
    t.observe("predicted", make(t, of(network.build(t)).predict(given, batch_size=4, **QUIET)))


def _from_config(t: Scenario, network: Network) -> None:
    config = on(network.build(t)).get_config()
    copy = make(t, Both(KERAS_2.models.from_config(config), _rebuilt(config, network)))
    fill(t, copy, network.pool)
    t.observe("output", answer(t, copy, network.inputs))


def _rebuilt(config: Any, network: Network) -> Any:
    return (KERAS_2.Sequential if network.sequential else KERAS_2.Model).from_config(config)


ASPECTS: dict[str, tuple[Callable[[Scenario, Network], None], str]] = {
    "call": (_called, "does not give Keras's output"),
    "weights": (_described, "does not list Keras's weights"),
    "predict": (_predicted, "does not predict what Keras predicts"),
    "from_config": (_from_config, "is not made again from its config"),
}


def _case(name: str, network: Network) -> Case:
    def build(t: Scenario, aspect: str) -> None:
        check, does = ASPECTS[aspect]
        t.tolerance = ROUNDING
        given().tell(t, f"A Keras model ({name})", network.cause(aspect), does)
        check(t, network)

    return keras_case(f"Model.{name}", lambda _: ((one, lambda t, one=one: build(t, one)) for one in ASPECTS))


def _in_order(t: Scenario, use: Use) -> None:
    """`set_weights` takes them in this order, so a list of Python's must fit."""
    t.observe("weights", make(t, of(NETWORKS["convolutional"].build(t)).get_weights()))


def _built(t: Scenario, use: Use) -> None:
    layer, shape = make(t, use.inputs[0]), [-1, 3]
    make(t, of(layer).build(Both(CLASSES.Saving.KerasShapesWrapper(shape), TUPLE(None, 3))))
    t.observe("parameters", make(t, of(layer).count_params()))
    t.observe("still eager", make(t, tf.executing_eagerly()))


def _summary(t: Scenario, use: Use) -> None:
    make(t, of(NETWORKS[use.note].build(t)).summary())
    for line in use.inputs:
        t.expect_equal(t.observe(f"it prints {line!r}", t.step("flow.logged", line)), True)


def _input(t: Scenario, use: Use) -> None:
    x = make(t, use.of(use.inputs[0]))
    t.observe("static shape", t.step("api.static_shape", x))
    t.observe("output", answer(t, functional(t, [x], then(t, x, layers.Flatten())), use.inputs[1:]))


def _names(t: Scenario, use: Use) -> None:
    x = make(t, keras.Input([3], name="features"))
    model = make(t, keras.Model(x, then(t, x, layers.BatchNormalization(name="scaled")), name="mine"))
    t.observe("model", make(t, member(model, "Name", "name")()))
    t.observe("outputs", make(t, of(model).output_names()))
    listed = make(t, member(model, "Layers", "layers")())
    for index in (0, 1):
        t.observe(f"layer {index}", make(t, member(listed[index], "Name", "name")()))


def _refusal(t: Scenario, use: Use) -> None:
    dense = make(t, layers.Dense(2))
    make(t, plainly(dense, [t.constant(X)]))
    with t.attempt("the call"):
        make(t, use.inputs[0](dense))


def generate(context: Context) -> Iterator[Case]:
    yield from (_case(name, network) for name, network in NETWORKS.items())
    ops = [
        given().at("of one tensor", tf.tanh),
        given().at("with a constant", lambda x: tf.multiply(x, 2.5)),
    ]
    yield checked("Model.with-an-op", ops, lambda t, use: _called(t, Network(with_op(*use.inputs))))
    built = given().at("Dense", layers.Dense(2)), given().at("Embedding", layers.Embedding(5, 2)).through(GRAPH_MODE)
    yield checked("Layer.build", built, _built)
    summaries = (
        given().at("sequential", "Total params: 26", "(None, 4)"),
        given().at("two-inputs", "Total params: 30", "Connected to"),
        given().at("convolutional", "Trainable params: 20", "Non-trainable params: 4"),
    )
    yield checked("Model.summary", summaries, _summary)
    yield checked("Model.get_weights", [given()], _in_order)
    uses = [
        use.at(where, entry, X.astype(use.keywords.get("dtype", "float32")))
        for where, entry in (("keras", keras.Input), ("layers", layers.Input))
        for use in (
            given(shape=[3], batch_size=6, name="mine"),
            given(batch_input_shape=[6, 3], dtype="int32"),
            given(batch_shape=[6, 3]).through("Input-batch_shape"),
        )
    ]
    yield checked("Input", uses, _input)
    yield checked("Model.names", [given()], _names)
    refused: dict[str, Callable[[Value], Both]] = {
        "too few weights": lambda dense: of(dense).set_weights([Held(X[:3, :2])]),
        "a weight of another shape": lambda dense: of(dense).set_weights([Held(X[:2]), Held(X[0, :2])]),
        "an input of another width": lambda dense: plainly(dense, [X[:, :2]]),
        "an unknown activation": lambda dense: layers.Dense(2, activation="rleu"),
    }
    yield checked("refusals", [given().at(name, call) for name, call in refused.items()], _refusal)
