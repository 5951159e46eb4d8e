"""`compile`, `fit`, `evaluate` and `predict`, from arrays and from datasets, with each option and with callbacks."""

from collections.abc import Iterator
from typing import Any

import numpy

from tfparity.cases import Case, Context, Scenario, Value
from tfparity.suites.api._calls import KERAS, Entry, Held
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.keras._both import CLASSES, KERAS_2, TF, TUPLE, Both, keras, make, of, ours, tf, theirs
from tfparity.suites.keras._layer import AS_MAPPING, MSE, QUIET, ROUNDING, SGD, arrays, compiled
from tfparity.suites.keras._networks import HIDDEN, NETWORKS, OTHER, X, Y, chain, two_inputs, two_outputs, with_op
from tfparity.suites.keras._uses import Use, checked, given

LABELS = tensor([1, 0, 0, 1, 1, 0])
WEIGHTS = tensor([0.5, 2.0, 0.0, 1.25, 1.0, 3.0])
HELD_OUT = numbers(4, 3, start=70), numbers(4, 2, start=85)
IN_ORDER = {"shuffle": False, **QUIET}
MAE = "mean_absolute_error"
PAIRS = Held(X), Held(Y)


def _dataset(*parts: Any, batch: int = 4) -> Both:
    slices = TF.data.Dataset.from_tensor_slices
    return Both(slices(*parts), slices(TUPLE(*parts) if len(parts) > 1 else parts[0])).batch(batch)


def _validation(*parts: Any) -> Both:
    held = [[*map(Held, part)] if isinstance(part, list) else Held(part) for part in parts]
    return Both(Entry("Tensorflow.Util.ValidationDataPack", KERAS)(held), TUPLE(*held))


def _model(t: Scenario, use: Use) -> Value:
    """A use's inputs are the function that builds its model, and the arguments of `compile`."""
    t.tolerance = ROUNDING
    build, *settings = use.inputs or (chain,)
    return compiled(t, build(t), *settings)


def _fitted(t: Scenario, model: Value, call: Both, history: bool = True) -> None:
    fitted = make(t, call)
    if history:
        t.observe("history", make(t, of(fitted).history()))
    t.observe("weights", t.step("layers.weights", model))


def _fit(t: Scenario, use: Use) -> None:
    model = _model(t, use)
    # With several outputs, the history's keys hold the layers' names, which count up through the process.
    _fitted(t, model, of(model).fit(*use.arguments, **IN_ORDER | dict(use.keywords)), two_outputs not in use.inputs)


def _evaluate(t: Scenario, use: Use) -> None:
    model = _model(t, use)
    for name in ("evaluated", "evaluated again"):
        t.observe(name, make(t, of(model).evaluate(*use.arguments, **AS_MAPPING, **use.keywords)))


def _predict(t: Scenario, use: Use) -> None:
    t.observe("predicted", make(t, of(_model(t, use)).predict(*use.arguments, **QUIET, **use.keywords)))


def _classifier(t: Scenario) -> Value:
    return chain(t, X, HIDDEN, keras.layers.Dense(2, activation="softmax"))


def _binary(t: Scenario) -> Value:
    return chain(t, X, HIDDEN, keras.layers.Dense(1, activation="sigmoid"))


def _fits() -> Iterator[Use]:
    sparse = _classifier, None, keras.losses.SparseCategoricalCrossentropy()
    one_hot = _classifier, None, keras.losses.CategoricalCrossentropy()
    classes, class_weight = (Held(X), Held(LABELS)), {"0": 0.5, "1": 2.0}
    both = [Held(X), Held(OTHER)]
    yield given(*PAIRS)
    yield given(*PAIRS, batch_size=4, epochs=3, initial_epoch=1, max_queue_size=3, workers=2, use_multiprocessing=True)
    yield given(*PAIRS, epochs=2, shuffle=True)
    yield given(*PAIRS, batch_size=4, epochs=2).at(
        "with Adam", chain, Both(KERAS_2.optimizers.Adam(0.1), KERAS_2.optimizers.legacy.Adam(0.1)), MSE, MAE
    )
    yield given(*PAIRS, batch_size=4, sample_weight=Held(WEIGHTS)).through("loss-weights-column")
    yield given(*PAIRS, epochs=2, validation_data=_validation(*HELD_OUT)).at("", chain, None, MSE, MAE)
    yield given(*PAIRS, validation_data=_validation(*HELD_OUT, WEIGHTS[:4])).through("loss-weights-column")
    yield given(*PAIRS, validation_split=0.5)
    yield given(*PAIRS, validation_split=0.4).through("validation_split-rounding")
    yield given(*classes, batch_size=4, epochs=2).at("sparse", *sparse, "accuracy")
    yield given(*classes, batch_size=4, class_weight=class_weight).at("", *sparse).through("loss-weights-column")
    yield given(Held(X), Held(numpy.eye(2, dtype="float32")[LABELS])).at("one-hot", *one_hot, "accuracy")
    binary = _binary, None, keras.losses.BinaryCrossentropy()
    yield given(Held(X), Held(LABELS.astype("float32")), epochs=2).at("binary", *binary, "accuracy")
    logits = keras.losses.BinaryCrossentropy(from_logits=True)
    yield (given(Held(X), Held((Y > 0).astype("float32"))).at("logits", chain, None, logits))
    scores = keras.metrics.BinaryAccuracy(), keras.metrics.Recall(name="recall")
    yield given(Held(X), Held(LABELS.astype("float32")), epochs=2).at("metric objects", *binary, *scores)
    yield given(_dataset(X, Y), epochs=2).at("dataset")
    held_out = _dataset(*HELD_OUT)
    yield given(_dataset(X, Y), epochs=2, validation_data=held_out, validation_step=ours(1)).through(
        "fit-validation_step"
    )
    yield given(both, Held(Y), batch_size=4, epochs=2).at("two inputs", two_inputs)
    yield given(both, Held(Y), validation_split=0.5).at("two inputs", two_inputs).through("several-inputs-validation")
    yield given([Held(X)], Held(Y), batch_size=4).at("a list of one input")
    yield given(Held(X), Held(Y)).at("two outputs", two_outputs).through("several-outputs")
    for name in ("sequential-deferred", "residual", "shared-layer", "nested", "convolutional"):
        network = NETWORKS[name]
        yield given(arrays(network.inputs), Held(Y), epochs=2).at(name, network.build, SGD(0.002))
    yield given(*PAIRS).at("with an op", with_op(tf.sigmoid))


def _by_name(t: Scenario, use: Use) -> None:
    model, (optimizer, loss, metric) = chain(t), use.arguments
    t.tolerance = ROUNDING
    t.deliberate = "Model.compile reports a metric given as mae or mape under its full name"
    # Keras's names stand for its newer optimizers, whose epsilon enters elsewhere.
    legacy = getattr(KERAS_2.optimizers.legacy, {"rmsprop": "RMSprop", "sgd": "SGD", "adam": "Adam"}[optimizer])
    make(t, of(model).compile(Both(optimizer, legacy()), loss, [metric], run_eagerly=theirs(True)))
    _fitted(t, model, of(model).fit(*PAIRS, **IN_ORDER))


def _stopping(t: Scenario, use: Use) -> None:
    """The losses fall in every epoch."""
    t.tolerance = ROUNDING
    model = compiled(t, chain(t), SGD(0.05))
    settings = CLASSES.Callbacks.CallbackParams(Model=model, Epochs=4)
    stopping = Both(CLASSES.Callbacks.EarlyStopping, KERAS_2.callbacks.EarlyStopping)
    callbacks = [stopping(ours(settings), **use.keywords)]
    held_out = {} if "monitor" in use.keywords else {"validation_data": _validation(X[:4], Y[:4])}
    _fitted(t, model, of(model).fit(*PAIRS, epochs=4, callbacks=callbacks, **held_out, **IN_ORDER))


def _history(t: Scenario, use: Use) -> None:
    model = _model(t, use)
    settings = CLASSES.Callbacks.CallbackParams(Model=model, Epochs=2, Steps=1)
    history = make(t, Both(CLASSES.Callbacks.History(settings), KERAS_2.callbacks.History()))
    make(t, of(model).fit(*PAIRS, epochs=2, callbacks=[history], **IN_ORDER))
    t.observe("history", make(t, of(history).history()))


def generate(context: Context) -> Iterator[Case]:
    yield checked("Model.fit", _fits(), _fit)
    both = [X, OTHER]
    evaluations = [
        given(*PAIRS).at("", chain, None, MSE, MAE, "mean_absolute_percentage_error"),
        given(*PAIRS, batch_size=4, max_queue_size=3, workers=2, use_multiprocessing=True).at(
            "", chain, None, MSE, MAE
        ),
        given(*PAIRS, batch_size=2, steps=2),
        given(*PAIRS, sample_weight=Held(WEIGHTS)).through("loss-weights-column"),
        given(_dataset(X, Y)).at("dataset"),
        given(both, Y).at("two inputs", two_inputs),
    ]
    yield checked("Model.evaluate", evaluations, _evaluate)
    predictions = [
        given(X),
        given(X, batch_size=2, steps=2, max_queue_size=3, workers=2, use_multiprocessing=True),
        given(_dataset(X)).at("dataset"),
        given(_dataset(X, Y), steps=1).at("dataset with targets"),
    ]
    yield checked("Model.predict", predictions, _predict)
    names = [
        given("rmsprop", "mse", MAE),
        given("rmsprop", "mae", Both("mape", "mean_absolute_percentage_error")),
        given("sgd", "mse", MAE).through("compile-optimizer-name"),
        given("adam", "mse", MAE).through("compile-optimizer-name"),
        given("rmsprop", "huber", MAE).through("compile-loss-name"),
    ]
    yield checked("Model.compile", names, _by_name)
    stops = [
        given(mode="max", patience=1, restore_best_weights=True, verbose=0),
        given(monitor="loss", min_delta=5.0, patience=1),
        given(monitor="loss", mode="max", patience=1, start_from_epoch=1),
        given(monitor="loss", baseline=0.01, patience=2).through("EarlyStopping-while-improving"),
        given().through("EarlyStopping-while-improving"),
    ]
    yield checked("callbacks.EarlyStopping", stops, _stopping)
    yield checked("callbacks.History", [given()], _history)
