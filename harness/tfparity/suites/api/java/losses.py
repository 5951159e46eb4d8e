"""The loss classes: each one's formula, then the weighting and reduction that they all share."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct, structs

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import named
from tfparity.suites.api.java._checks import (
    ONCE,
    RANKED,
    RELATIVE,
    STATIC,
    Check,
    label,
    mirrored,
    softmax_causes,
    sparse_softmax_causes,
)
from tfparity.suites.api.java._data import bits, chances, distributions, doubled, one_hot, reals, sparse_labels

_PLAIN = {"name": None, "reduction": "none"}
_SMOOTHED = {"name": None, "from_logits": False, "label_smoothing": 0.0, "reduction": "none"}


class Loss(Struct, frozen=True):
    labels: Callable[..., Any]
    predictions: Callable[..., Any]
    parameters: dict[str, Any] = {}
    """Those of Java's longest constructor, in order and by Keras's names, where they are not name and reduction."""
    options: Sequence[dict[str, Any]] = ()


_AXES = [{"axis": axis} for axis in (0, 1, -2)]
_OTHER_REALS = functools.partial(reals, draw=1)

LOSSES = {
    "BinaryCrossentropy": Loss(
        bits,
        chances,
        _SMOOTHED,
        [{"from_logits": True}, {"label_smoothing": 0.2}, {"from_logits": True, "label_smoothing": 0.2}],
    ),
    "CategoricalCrossentropy": Loss(
        one_hot,
        distributions,
        _SMOOTHED | {"axis": -1},
        [
            {"from_logits": True},
            {"label_smoothing": 0.2},
            *_AXES,
            {"from_logits": True, "axis": 0},
            {"from_logits": True, "axis": 1},
            {"label_smoothing": 0.2, "axis": 1},
        ],
    ),
    "CategoricalHinge": Loss(one_hot, reals),
    "CosineSimilarity": Loss(_OTHER_REALS, reals, {"name": None, "axis": -1, "reduction": "none"}, _AXES),
    "Hinge": Loss(bits, reals),
    "Huber": Loss(_OTHER_REALS, reals, {"name": None, "delta": 1.0, "reduction": "none"}, [{"delta": 2.5}]),
    "KLDivergence": Loss(functools.partial(distributions, draw=1), distributions),
    "LogCosh": Loss(_OTHER_REALS, reals),
    "MeanAbsoluteError": Loss(_OTHER_REALS, reals),
    "MeanAbsolutePercentageError": Loss(_OTHER_REALS, reals),
    "MeanSquaredError": Loss(_OTHER_REALS, reals),
    "MeanSquaredLogarithmicError": Loss(_OTHER_REALS, reals),
    "Poisson": Loss(bits, chances),
    "SparseCategoricalCrossentropy": Loss(
        sparse_labels,
        distributions,
        {"name": None, "from_logits": False, "reduction": "none", "axis": -1},
        [{"from_logits": True}],
    ),
    "SquaredHinge": Loss(bits, reals),
}


def generate(context: Context) -> Iterator[Case]:
    for name in LOSSES:
        yield mirrored(f"framework.losses.{name}", f"keras.losses.{name}", functools.partial(_formula, name))
    yield mirrored("framework.losses.Reduction", "reduction of a weighted loss", _weighting)


def _check(name: str, variant: str, options: dict[str, Any] | None, inputs: Any, modes: Sequence[str] = ONCE) -> Check:
    """No options at all calls the constructor without parameters."""
    given = {} if options is None else (LOSSES[name].parameters or _PLAIN) | options

    def java(j: Any, labels: Any, predictions: Any, weights: Any = None) -> Any:
        return named(j.framework.losses, name)(*given.values()).call(labels, predictions, weights)

    def python(py: Any, *operands: Any) -> Any:
        keywords = dict(given)
        if name == "SparseCategoricalCrossentropy" and keywords.pop("axis", -1) != -1:  # Only the function has an axis.
            return py.keras.losses.sparse_categorical_crossentropy(*operands, given["from_logits"], given["axis"])
        return named(py.keras.losses, name)(**keywords)(*operands)

    return Check(variant, java, python, inputs, modes)


def _formula(name: str) -> Iterator[Check]:
    loss = LOSSES[name]
    for options in ({}, *loss.options):
        predictions = reals if options.get("from_logits") else loss.predictions
        for shape in ((3, 4), (2, 3, 4)):
            inputs = (loss.labels(*shape), predictions(*shape))
            modes = STATIC if "axis" in options else RANKED
            check = _check(name, f"{label(options)}/rank{len(shape)}", options, inputs, modes)
            yield _attributed(name, options, len(shape), check)
        if "axis" not in options:
            pair = (loss.labels(3, 4), predictions(3, 4))
            check = _check(name, f"{label(options)}/gradient", options | {"reduction": "auto"}, pair, ["graph"])
            yield structs.replace(check, differentiated=True)

    inputs = (loss.labels(3, 4), loss.predictions(3, 4))
    yield _check(name, "no-arguments", None, inputs)
    if name != "Huber":  # Keras's computes in float32.
        yield _check(name, "float64", {}, doubled(*inputs))
    yield _check(name, "certain", {}, (inputs[0], one_hot(3, 4, draw=2)))
    if name != "CosineSimilarity":  # Keras's does not convert them.
        yield _check(name, "integer-labels", {}, (np.ceil(inputs[0]).astype(np.int64), inputs[1]))
        yield _check(name, "float64-labels", {}, (inputs[0].astype(np.float64), inputs[1]))
    yield from _tiny(name)
    for reduction in ("sum", "sum_over_batch_size"):
        yield _check(name, f"weighted/{reduction}", {"reduction": reduction}, (*inputs, chances(3)))
    yield from _particular(name)


def _tiny(name: str) -> Iterator[Check]:
    """Labels and predictions of the size of the epsilon that guards a division or a logarithm."""
    labels, small = LOSSES[name].labels(3, 4), chances(3, 4) * 3e-7
    pairs = {
        "CosineSimilarity": (labels * 3e-7, small),
        "KLDivergence": (small[::-1], small * 0.01),
        "MeanAbsolutePercentageError": (small[::-1], small),
        "MeanSquaredLogarithmicError": (labels, small),
        "CategoricalCrossentropy": (labels, np.where(one_hot(3, 4) > 0, small, 0.4)),
    }
    if name in pairs or name in ("BinaryCrossentropy", "Poisson"):
        yield structs.replace(_check(name, "tiny", {}, pairs.get(name, (labels, small))), tolerance=RELATIVE)


def _attributed(name: str, options: dict[str, Any], rank: int, check: Check) -> Check:
    """Names the shared function that does the work, so that its fault is one finding wherever it shows."""
    if name == "CategoricalCrossentropy" and options.get("from_logits"):
        causes = softmax_causes(rank, options.get("axis", -1))
    elif name == "CategoricalCrossentropy" and "label_smoothing" in options:
        causes = ["label-smoothing-classes"]
    elif name == "SparseCategoricalCrossentropy":
        causes = sparse_softmax_causes(rank)
    else:
        return check
    return structs.replace(check, causes=causes)


def _particular(name: str) -> Iterator[Check]:
    if name in ("Hinge", "SquaredHinge"):
        yield _check(name, "signed-labels", {}, (bits(3, 4) * 2 - 1, reals(3, 4)))
    if name == "CategoricalCrossentropy":
        yield _check(name, "unnormalised", {}, (one_hot(3, 4), chances(3, 4)))
        for axis, options in itertools.product((0, 1, -2), ({}, *LOSSES[name].options[:2])):
            moved = [np.moveaxis(array, -1, axis) for array in (one_hot(2, 3, 4), distributions(2, 3, 4))]
            options = options | {"axis": axis}
            yield _attributed(name, options, 3, _check(name, f"classes-on-axis/{label(options)}", options, moved))
    if name == "SparseCategoricalCrossentropy":
        for shape in ((3, 4), (2, 3, 4)):
            inputs = (sparse_labels(*shape)[..., None], distributions(*shape))
            yield _check(name, f"column-labels/rank{len(shape)}", {}, inputs, STATIC)
        for axis in (0, 1, -2):
            logits = np.moveaxis(reals(2, 3, 4), -1, axis)
            yield _check(name, f"axis={axis}", {"from_logits": True, "axis": axis}, (sparse_labels(2, 3, 4), logits))


def _weighting() -> Iterator[Check]:
    """One plain loss stands for all, since they share this code."""
    name = "MeanSquaredError"
    pair = (reals(2, 3, 4, draw=1), reals(2, 3, 4))
    weights = {"none": None, "scalar": (), "sample": (2,), "column": (2, 1), "step": (2, 3), "trailing": (2, 3, 1)}
    for reduction in ("none", "sum", "sum_over_batch_size", "auto"):
        for kind, shape in weights.items():
            inputs = pair if shape is None else (*pair, chances(*shape))
            modes = RANKED if kind in ("none", "step") or reduction == "sum" else ONCE
            yield _check(name, f"{reduction}/weights={kind}", {"reduction": reduction}, inputs, modes)
    yield _check(name, "empty-batch", {"reduction": "auto"}, (reals(0, 4), reals(0, 4)))

    # A trailing dimension of 1 is dropped from the labels, the predictions or the weights; no other is.
    for width in (4, 1):
        flat, column = reals(3, width), reals(3, width, 1, draw=1)
        for kind, operands in {
            "labels": (column, flat),
            "predictions": (flat, column),
            "weights": (reals(3, width, 2), reals(3, width, 2, draw=1), chances(3, width, 1)),
        }.items():
            check = _check(name, f"squeezed-{kind}/width={width}", {}, operands, (*STATIC, "batched"))
            yield structs.replace(check, causes=["losses-squeeze"])
    for variant, given in {"unweighted": pair, "weighted": (*pair, chances(2, 3))}.items():
        check = _check(name, variant, {"reduction": "sum"}, given, ["unranked"])
        yield structs.replace(check, causes=["losses-unknown-rank"])
