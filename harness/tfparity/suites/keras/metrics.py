"""Metrics: the result before any batch, after one, after two and after a reset; and the functions behind them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy

from tfparity.cases import Case, Context, Scenario
from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.keras._both import CLASSES as DOTNET
from tfparity.suites.keras._both import KERAS_2, TF, Both, keras, make, member, of, ours, stated
from tfparity.suites.keras._labels import CLASSES, EXTREMES, LOGITS, ONE_HOT, PROBABILITIES, TRUTHS, WEIGHTS
from tfparity.suites.keras._uses import Use, checked, function, given

MANY = numbers(4, 7, low=0.01, high=0.99, start=4)
"""Enough classes for the default of five best ones to leave some out."""
RANKED = numpy.argsort(MANY)[range(4), [1, 2, 5, 6]].astype("int32")
RANKED_ONE_HOT = numpy.eye(7, dtype="float32")[RANKED]


def _check(t: Scenario, entry: Both, use: Use) -> None:
    metric = make(t, use.of(entry))
    if "name" in use.only:
        # Keras numbers the names that it chooses.
        told = t.observe("its name", make(t, member(metric, "Name", "name")()), compare=False)
        t.derive("its name, without a number", lambda text: re.sub(r"_\d+$", "", str(text)), told)
        return
    if "empty" in use.only:
        t.observe("before any batch", make(t, of(metric).result()))
        return
    truth, guess, *weights = use.inputs
    batches = {"one batch": use.inputs, "two batches": (truth[::-1], guess[[1, 0, 2, 3]] * 0.9, *weights)}
    for name, batch in batches.items():
        make(t, of(metric).update_state(*batch))
        t.observe(f"after {name}", make(t, of(metric).result()))
    make(t, member(metric, "reset_states", "reset_state")())
    make(t, of(metric).update_state(*use.inputs))
    t.observe("after a reset and one batch", make(t, of(metric).result()))


def _metric(
    name: str, truth: Any, guess: Any, *uses: Use, entry: Both | None = None, never: Sequence[str] = (), **causes: str
) -> Case:
    """`causes` may name the code behind its `weights`, its `empty` result and its `default_name`. `never` names the
    uses that Keras refuses."""
    first = uses[0]
    named = Use(first.arguments, {**first.keywords, "name": "mine"}, only=("name",))
    double = Use(first.arguments, {**first.keywords, "dtype": "float64"}).through("metrics-dtype")
    every = [
        *(use if use.inputs else use.at("", truth, guess) for use in (*uses, double)),
        first.at("weights", truth, guess, WEIGHTS).through(causes.get("weights", "")),
        first.at("empty").checking("empty").through(causes.get("empty", "")),
        first.at("name").checking("name").through(causes.get("default_name", "")),
        named,
    ]
    made = entry or getattr(keras.metrics, name)
    every = [use for use in every if not {use.note, *use.keywords} & set(never)]
    return checked(f"metrics.{name}", every, lambda t, use: _check(t, made, use))


def _scores(name: str, **beta: Any) -> Case:
    """Keras takes the number of classes from the first batch."""
    classes, threshold = ours(3), {"threshold": 0.3, **beta}
    return _metric(
        name,
        ONE_HOT,
        PROBABILITIES,
        given(classes, **threshold),
        given(classes, **{key: stated(0.1) for key in beta}).through("FBetaScore-threshold"),
        *(given(classes, average=how, **threshold) for how in ("micro", "macro", "weighted")),
        never=("dtype", "empty"),
    )


def _confusion(name: str, *uses: Use, **causes: Any) -> Case:
    shared: dict[str, Any] = {"weights": "confusion-weights", "empty": "precision-recall-nan"}
    chosen = given(class_id=0).through("confusion-class-0")
    return _metric(name, TRUTHS, PROBABILITIES, given(), given(thresholds=0.3), chosen, *uses, **shared, **causes)


def _hamming(mode: str, threshold: float | None = None, name: str = "hamming_loss", dtype: str | None = None) -> Any:
    """Keras has none, so it is spelt out: the share of wrong labels, or of rows whose class was missed."""

    def wrong(truth: Any, guess: Any) -> Any:
        chosen = TF.greater(guess, threshold) if threshold else TF.equal(guess, TF.reduce_max(guess, -1, True))
        ones = TF.cast(chosen, TF.as_dtype(dtype or "float32"))
        if mode == "multiclass":
            return TF.subtract(TF.ones([], dtype or "float32"), TF.reduce_sum(TF.multiply(truth, ones), -1))
        return TF.reduce_mean(TF.abs(TF.subtract(truth, ones)), -1)

    return KERAS_2.metrics.MeanMetricWrapper(wrong, name, dtype)


def _mean(t: Scenario, use: Use) -> None:
    mean = make(t, Both(DOTNET.Metrics.Mean(), KERAS_2.metrics.Mean()))
    for step in (1, 2):
        make(t, of(mean).update_state(use.inputs[0] * step, *use.inputs[1:]))
        t.observe(f"after batch {step}", make(t, of(mean).result()))


def _functions() -> Iterator[Case]:
    def mirrored(name: str, *uses: Use) -> Case:
        return function(f"metrics.{name}()", getattr(keras.metrics, name), *uses)

    yield mirrored("binary_accuracy", given(TRUTHS, PROBABILITIES))
    yield mirrored("categorical_accuracy", given(ONE_HOT, PROBABILITIES))
    yield mirrored("sparse_categorical_accuracy", given(CLASSES, PROBABILITIES))
    yield mirrored("top_k_categorical_accuracy", given(RANKED_ONE_HOT, MANY), given(RANKED_ONE_HOT, MANY, k=2))
    yield mirrored("mean_absolute_error", given(TRUTHS, LOGITS))
    yield mirrored("mean_absolute_percentage_error", given(TRUTHS, LOGITS))
    yield mirrored(
        "categorical_crossentropy",
        given(ONE_HOT, PROBABILITIES, axis=-1),
        given(ONE_HOT, PROBABILITIES).through("categorical_crossentropy-default-axis"),
        given(ONE_HOT, LOGITS, from_logits=True, label_smoothing=0.2, axis=-1),
        given(ONE_HOT.T, PROBABILITIES.T, axis=0),
        given(ONE_HOT.T, PROBABILITIES.T, label_smoothing=0.2, axis=0).through("label_smoothing-axis"),
    )
    yield mirrored(
        "sparse_categorical_crossentropy",
        given(CLASSES, EXTREMES),
        given(CLASSES, LOGITS, from_logits=True),
        given(CLASSES, PROBABILITIES, ignore_class=2),
        given(CLASSES, PROBABILITIES.T, axis=0),
    )


def generate(context: Context) -> Iterator[Case]:
    yield _metric("Accuracy", TRUTHS, numpy.round(PROBABILITIES), given(), weights="metrics-weights-broadcast")
    yield _metric(
        "BinaryAccuracy",
        TRUTHS,
        PROBABILITIES,
        given(),
        given(threshold=0.3),
        given().at("vector and column", TRUTHS[:, 0], PROBABILITIES[:, :1]).through("metrics-squeeze"),
        weights="metrics-weights-broadcast",
    )
    yield _metric("CategoricalAccuracy", ONE_HOT, PROBABILITIES, given())
    column = given().at("column", CLASSES[:, None], PROBABILITIES)
    yield _metric("SparseCategoricalAccuracy", CLASSES, PROBABILITIES, given(), column)
    yield _metric("TopKCategoricalAccuracy", RANKED_ONE_HOT, MANY, given(), given(k=2), never=("dtype",))
    yield _metric("SparseTopKCategoricalAccuracy", RANKED, MANY, given(), given(k=2), never=("dtype",))
    yield _metric("CosineSimilarity", TRUTHS, LOGITS, given(), given(axis=0))
    yield _metric(
        "CategoricalCrossentropy",
        ONE_HOT,
        PROBABILITIES,
        given(),
        given().at("0 and 1", ONE_HOT, EXTREMES),
        given(from_logits=True).at("", ONE_HOT, LOGITS),
        given(label_smoothing=0.2),
        given(axis=0),
    )
    yield _metric(
        "SparseCategoricalCrossentropy",
        CLASSES,
        PROBABILITIES,
        given(),
        column,
        given(from_logits=True).at("", CLASSES, LOGITS),
        given(ignore_class=2),
        given(axis=0).at("", CLASSES[:3], PROBABILITIES),
    )
    yield _confusion(
        "Precision",
        given(thresholds=0.3, top_k=1, class_id=1),
        given(thresholds=stated(0.5), top_k=2),
        default_name="Precision-name",
    )
    yield _confusion("Recall", given(thresholds=0.1, top_k=1), given(class_id=1))
    yield _scores("F1Score")
    yield _scores("FBetaScore", beta=2.0)
    yield _metric(
        "HammingLoss",
        ONE_HOT,
        PROBABILITIES,
        given("multilabel", threshold=0.3),
        given("multiclass", threshold=0.5),
        given("multiclass"),
        entry=Both(KERAS_2.metrics.HammingLoss, _hamming),
    )
    each_row = given().at("weights", LOGITS, WEIGHTS).through("metrics-weights-broadcast")
    yield checked(
        "metrics.Mean", [given().at("", LOGITS), given().at("vector", LOGITS[:, 0], WEIGHTS), each_row], _mean
    )
    yield from _functions()
