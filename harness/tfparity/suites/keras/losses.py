"""Losses: their values for each option, reduction and kind of weight, and their gradients."""

from collections.abc import Iterator
from typing import Any

import numpy

from tfparity.cases import Case, Context, Scenario, Value
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.keras._both import KERAS_2, Both, keras, make, member
from tfparity.suites.keras._labels import CLASSES, EXTREMES, LOGITS, ONE_HOT, PROBABILITIES, TRUTHS, WEIGHTS
from tfparity.suites.keras._layer import OPTIONS_ARE_FLOAT32, gradients
from tfparity.suites.keras._uses import Use, checked, given

TARGETS, GUESSES = numbers(4, 3, start=15), numbers(4, 3, start=45)
REDUCTIONS = ("none", "sum", "sum_over_batch_size", "auto")


def _check(t: Scenario, entry: Both, use: Use) -> None:
    loss, (truth, guess, *weights) = make(t, use.of(entry)), use.inputs
    t.tolerance = OPTIONS_ARE_FLOAT32 if guess.dtype == "float64" else None

    def value(predicted: Any) -> Value:
        return make(t, member(loss, "Call", "")(truth, predicted, *weights))

    if use.only:
        t.observe("gradient", gradients(t, None, value, [t.constant(guess)]))
    else:
        t.observe("loss", value(guess))


def _loss(name: str, truth: Any, guess: Any, *uses: Use, entry: Both | None = None, differs: str = "") -> Case:
    """The first use is also tried with each reduction and kind of weight, which all losses share."""
    plain = uses[0].at("", truth, guess)
    every = [
        *(use if use.inputs else use.at("", truth, guess) for use in uses),
        plain.at("gradient", truth, guess).checking("gradient").through("Huber-gradient" * (name == "Huber")),
        plain.at("rank 3", numpy.stack([truth, truth[::-1]]), numpy.stack([guess, guess])),
        *(given(reduction=how, name="mine").at("", truth, guess) for how in REDUCTIONS),
        plain.at("weights", truth, guess, WEIGHTS),
        plain.at("one weight", truth, guess, tensor(2.5)),
        plain.at("column of weights", truth, guess, WEIGHTS[:, None]).through("loss-weights-column"),
    ]
    made = entry or getattr(keras.losses, name)
    return checked(f"losses.{name}", every, lambda t, use: _check(t, made, use), differs)


def _regression(name: str, *uses: Use, double: str = "") -> Case:
    return _loss(
        name,
        TARGETS,
        GUESSES,
        given(),
        given().at("zeros", TARGETS * 0, GUESSES * 1e-7),
        given().at("large", TARGETS * 500, GUESSES * 500),
        given().at("float64", TARGETS.astype("float64"), GUESSES.astype("float64")).through(double),
        *([] if name == "CosineSimilarity" else [given().at("int32 targets", (TARGETS * 3).astype("int32"), GUESSES)]),
        *uses,
    )


def _entropy(name: str, truth: Any, *uses: Use) -> Case:
    return _loss(
        name,
        truth,
        PROBABILITIES,
        given(),
        given().at("0 and 1", truth, EXTREMES),
        given().at("unnormalised", truth, PROBABILITIES * 0.5),
        given(from_logits=True).at("", truth, LOGITS),
        given(from_logits=True).at("large", truth, LOGITS * 60),
        given(from_logits=True).at("gradient", truth, LOGITS).checking("gradient"),
        *uses,
    )


def _focal(**options: Any) -> Any:
    return KERAS_2.losses.BinaryFocalCrossentropy(apply_class_balancing=True, **{"reduction": "none"} | options)


def generate(context: Context) -> Iterator[Case]:
    yield _regression("MeanSquaredError")
    yield _regression("MeanAbsoluteError")
    yield _regression("MeanAbsolutePercentageError")
    yield _regression("MeanSquaredLogarithmicError")
    yield _regression("LogCosh")
    yield _regression("Huber", given(delta=Both(tensor(0.4), 0.4)))
    yield _regression("CosineSimilarity", given(axis=0), double="/api/tf.linalg.l2_normalize")
    yield _entropy(
        "BinaryCrossentropy",
        TRUTHS,
        given(label_smoothing=0.2).through("BinaryCrossentropy-label_smoothing"),
        given(axis=0, reduction="none").through("BinaryCrossentropy-axis"),
        given().at("int32 targets", TRUTHS.astype("int32"), PROBABILITIES),
    )
    yield _entropy(
        "CategoricalCrossentropy",
        ONE_HOT,
        given().at("int32 targets", ONE_HOT.astype("int32"), PROBABILITIES),
    )
    yield _entropy("SparseCategoricalCrossentropy", CLASSES, given().at("column", CLASSES[:, None], PROBABILITIES))
    # With one label in a row, the sum over it is Keras's mean.
    yield _loss(
        "SigmoidFocalCrossEntropy",
        TRUTHS[:, :1],
        PROBABILITIES[:, :1],
        given(),
        given(alpha=0.6, gamma=1.5),
        given(from_logits=True).at("", TRUTHS[:, :1], LOGITS[:, :1]),
        entry=Both(KERAS_2.losses.SigmoidFocalCrossEntropy, _focal),
        differs="keras.losses.SigmoidFocalCrossEntropy sums over the last axis and reduces no further by default, "
        "as in TensorFlow Addons, where Keras's BinaryFocalCrossentropy takes means",
    )
