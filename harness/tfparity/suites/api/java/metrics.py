"""The metric classes, over two batches and a reset. Java has them in graphs only."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.suites.api._calls import Literal, emit, named
from tfparity.suites.api.java._checks import (
    SINGLE_PRECISION,
    disagrees,
    label,
    placeholders,
    sparse_softmax_causes,
    subject,
)
from tfparity.suites.api.java._data import bits, chances, classes, distributions, doubled, one_hot, reals, sparse_labels
from tfparity.suites.api.java._sides import either


class Metric(Struct, frozen=True):
    family: str
    """The code that it shares with others: `mean`, `confusion`, or none."""
    makers: Sequence[Callable[..., Any]]
    """Make the labels and predictions, or the values."""
    options: Sequence[dict[str, Any]] = ({},)
    """By Keras's names, in the order of Java's constructor. The first set is also tried with other inputs."""
    elementwise: bool = False
    """It takes a weight for each element, not for each sample."""


class Setting(Struct, frozen=True):
    name: str
    options: dict[str, Any]
    mode: str = "static"
    shape: tuple[int, ...] = (6, 4)
    weights: tuple[int, ...] | None = None
    dtype: str = "float32"
    cause: str = ""
    change: Callable[..., Sequence[Any]] | None = None
    """Alters the labels and predictions."""


def _other_reals(*shape: int, draw: int) -> Any:
    return reals(*shape, draw=draw + 2)


def _three_classes(*shape: int, draw: int) -> Any:
    return classes(*shape, count=3, draw=draw).astype(np.float32)


def _guessed_classes(*shape: int, draw: int) -> Any:
    return _three_classes(*shape, draw=draw + 2)


def _mixed(*arrays: Any) -> list[Any]:
    """The labels, or the values, in another dtype than the metric and the rest."""
    whole = np.array_equal(arrays[0], arrays[0].round())
    return [arrays[0].astype(np.int64 if whole else np.float64), *arrays[1:]]


def _auc(curve: str = "ROC", method: str = "interpolation", **others: Any) -> dict[str, Any]:
    rest = {"thresholds": None, "multi_label": False, "label_weights": None}
    return {"num_thresholds": 7, "curve": curve, "summation_method": method} | rest | others


def _selecting(thresholds: Any = None, top_k: int | None = None, class_id: int | None = None) -> dict[str, Any]:
    return {"thresholds": thresholds, "top_k": top_k, "class_id": class_id}


def _smoothed(from_logits: bool = False, label_smoothing: float = 0.0) -> dict[str, Any]:
    return {"from_logits": from_logits, "label_smoothing": label_smoothing}


def _at(target: str) -> Metric:
    options = [{target: value, "num_thresholds": count} for value, count in ((0.4, 12), (0.72, 5), (0.2, 1))]
    return Metric("confusion", _BINARY, options, True)


_BINARY = (bits, chances)
_ERRORS = Metric("mean", (_other_reals, reals))
_HINGES = Metric("mean", (bits, reals))
_COUNTS = Metric("confusion", _BINARY, [{}, {"thresholds": 0.3}, {"thresholds": [0.7, 0.2, 0.5]}], True)
_RATIOS = Metric(
    "confusion",
    _BINARY,
    [
        _selecting([0.3, 0.6]),
        {},
        _selecting([0.3, 0.6], top_k=2),
        _selecting([0.3, 0.6], class_id=1),
        _selecting(None, 2),
    ],
    True,
)
_LABEL_WEIGHTS = np.array([0.5, 1, 2, 4], np.float32)

METRICS = {
    "AUC": Metric(
        "confusion",
        _BINARY,
        [
            _auc(),
            {},
            *(_auc(curve, method) for curve in ("ROC", "PR") for method in ("minoring", "majoring")),
            _auc("PR"),
            _auc(thresholds=[0.7, 0.2, 0.5]),
            _auc(multi_label=True),
            _auc(label_weights=_LABEL_WEIGHTS),
        ],
        True,
    ),
    "Accuracy": Metric("mean", (_three_classes, _guessed_classes), elementwise=True),
    "BinaryAccuracy": Metric("mean", _BINARY, [{"threshold": 0.3}, {"threshold": 0.5}]),
    "BinaryCrossentropy": Metric("mean", _BINARY, [_smoothed(), _smoothed(True), _smoothed(False, 0.2)]),
    "CategoricalAccuracy": Metric("mean", (one_hot, distributions)),
    "CategoricalCrossentropy": Metric(
        "mean",
        (one_hot, distributions),
        [_smoothed(), _smoothed(True), _smoothed(False, 0.2), _smoothed() | {"axis": 0}],
    ),
    "CategoricalHinge": Metric("mean", (one_hot, reals)),
    "CosineSimilarity": Metric("mean", _ERRORS.makers, [{}, {"axis": 0}]),
    "FalseNegatives": _COUNTS,
    "FalsePositives": _COUNTS,
    "Hinge": _HINGES,
    "KLDivergence": Metric("mean", (one_hot, distributions)),
    "LogCoshError": _ERRORS,
    "Mean": Metric("mean", (reals,), elementwise=True),
    "MeanAbsoluteError": _ERRORS,
    "MeanAbsolutePercentageError": _ERRORS,
    "MeanIoU": Metric("", (_three_classes, _guessed_classes), [{"num_classes": 3}, {"num_classes": 5}], True),
    "MeanRelativeError": Metric(
        "mean", _ERRORS.makers, [{"normalizer": chances(6, 4)}, {"normalizer": [0.5, 1.0, 2.0, 4.0]}], True
    ),
    "MeanSquaredError": _ERRORS,
    "MeanSquaredLogarithmicError": _ERRORS,
    "MeanTensor": Metric("", (reals,), elementwise=True),
    "Poisson": Metric("mean", _BINARY),
    "Precision": _RATIOS,
    "PrecisionAtRecall": _at("recall"),
    "Recall": _RATIOS,
    "RecallAtPrecision": _at("precision"),
    "RootMeanSquaredError": Metric("mean", _ERRORS.makers, elementwise=True),
    "SensitivityAtSpecificity": _at("specificity"),
    "SparseCategoricalAccuracy": Metric("mean", (sparse_labels, distributions)),
    "SparseCategoricalCrossentropy": Metric(
        "mean", (sparse_labels, distributions), [{"from_logits": False, "axis": -1}, {"from_logits": True, "axis": 1}]
    ),
    "SparseTopKCategoricalAccuracy": Metric("mean", (sparse_labels, distributions), [{"k": 2}]),
    "SpecificityAtSensitivity": _at("sensitivity"),
    "SquaredHinge": _HINGES,
    "Sum": Metric("", (reals,), elementwise=True),
    "TopKCategoricalAccuracy": Metric("mean", (one_hot, distributions), [{"k": 2}]),
    "TrueNegatives": _COUNTS,
    "TruePositives": _COUNTS,
}

_AT_A_TARGET = ("PrecisionAtRecall", "SensitivityAtSpecificity", "SpecificityAtSensitivity")
_VECTOR_OF_ONE = (
    "TruePositives and the other counts, PrecisionAtRecall, SensitivityAtSpecificity and SpecificityAtSensitivity give"
    " one value as a vector of one, where Keras gives a scalar"
)
_PROTECTED = ("Mean", "MeanIoU", "MeanRelativeError")


def generate(context: Context) -> Iterator[Case]:
    for name in METRICS:
        path = f"framework.metrics.{name}"
        yield subject(path, disagrees(path, f"keras.metrics.{name}"), functools.partial(_variants, name))


def _variants(name: str) -> Iterator[Variant]:
    return (_variant(name, setting) for setting in _settings(name))


def _settings(name: str) -> Iterator[Setting]:
    metric = METRICS[name]
    first = metric.options[0]
    weights = (6, 4) if metric.elementwise else (6,)
    for options in metric.options:
        shown = {
            key: "tensor" if hasattr(value, "dtype") else value
            for key, value in options.items()
            if value is not None and value is not False
        }
        own_path = next(
            (f"metrics-auc-{key.replace('_', '-')}" for key in ("multi_label", "label_weights") if key in shown), ""
        )
        yield Setting(label(shown) if shown or not options else "explicit-defaults", options, cause=own_path)
    yield Setting("weighted", first, weights=weights, dtype="float32" if "TopK" in name else "float64")
    if name != "MeanRelativeError":
        cause = sparse_softmax_causes(3)[0] if name == "SparseCategoricalCrossentropy" else ""
        yield Setting("rank3", first, shape=(2, 3, 4), cause=cause)
    yield Setting("mixed-dtypes", first, weights=weights, change=_mixed)
    if name == "MeanTensor":  # Its state has the shape of its input, in Keras too.
        for shape in ((), (6,), (6, 1), (1, 4)):
            yield Setting(f"weights={list(shape)}".replace(" ", ""), first, weights=shape)
        return
    # Weights take the count past the code that all means share, so that a class's own fault still shows.
    yield Setting("weighted", first, "batched", weights=weights)
    if metric.family == "mean":
        yield Setting("unweighted", first, "batched", cause="metrics-mean-count")
    if name in ("Mean", "Sum", "MeanSquaredError", "TruePositives", "Precision", "MeanIoU"):
        cause = "metrics-mean-count" if metric.family == "mean" else ""
        yield Setting("unweighted", first, "fed", cause=cause)
    if name in ("Mean", "Sum", "TruePositives"):
        for shape in ((), (6,), (6, 1), (1, 4)):
            yield Setting(f"weights={list(shape)}".replace(" ", ""), first, weights=shape)
        yield Setting("vector", first, "batched", shape=(6,), cause="metrics-mean-count" * (name == "Mean"))
        yield Setting("weighted", first, "fed", weights=weights)
    yield from _particular(name)


def _particular(name: str) -> Iterator[Setting]:
    first = METRICS[name].options[0]
    if name in ("Mean", "Sum"):
        yield Setting("rank3-weights=[2]", first, shape=(2, 3, 4), weights=(2,), cause="metrics-sample-weights")
    if name in ("BinaryAccuracy", "BinaryCrossentropy", "RootMeanSquaredError", "Precision"):
        # What a model with one output unit gives.
        yield Setting("column-predictions", first, shape=(6,), change=lambda y, p: (y, p[:, None]))
    if name.startswith("Sparse"):
        yield Setting("column-labels", first, change=lambda y, p: (y[:, None], p))
    if name in ("MeanAbsoluteError", "MeanSquaredError"):
        yield Setting(
            "integers", first, cause="metrics-integer-predictions", change=lambda y, p: (y, p.astype("int32"))
        )
    if name == "CategoricalCrossentropy":
        yield Setting("classes-on-axis-0", _smoothed() | {"axis": 0}, change=lambda y, p: (y.T, p.T))
    if name in ("Mean", "MeanIoU", "Precision"):
        yield Setting("vector-weighted", first, shape=(6,), weights=(6,))
    if name in ("TruePositives", "BinaryAccuracy", "AUC", "RecallAtPrecision"):
        yield Setting(
            "on-the-thresholds",
            {} if name in ("TruePositives", "AUC") else METRICS[name].options[1],
            change=lambda y, p: (y, (p * 2).round() / 2),
        )
    if name == "MeanRelativeError":
        yield Setting("double-normalizer", {"normalizer": Literal(np.array([0.5, 1, 2, 4]))})
    if name == "AUC":
        yield Setting("weighted/PR", _auc("PR"), weights=(6, 4), change=lambda y, p: (y, p * 0.9))
        for options in (_auc("PR", multi_label=True), _auc(multi_label=True, label_weights=_LABEL_WEIGHTS)):
            yield Setting(f"multi-label/{options['curve']}", options, cause="metrics-auc-multi-label")
    if name in ("Precision", "Recall"):
        yield Setting("top-k", _selecting([0.3, 0.6], top_k=2), "fed", cause="metrics-top-k-unknown-classes")
        yield Setting("class-id-rank3", _selecting([0.3, 0.6], class_id=1), shape=(2, 3, 4), cause="metrics-class-id")


def _variant(name: str, setting: Setting) -> Variant:
    t = Scenario()
    t.cause, t.tolerance = "metrics-best-threshold" if name in _AT_A_TARGET else setting.cause, SINGLE_PRECISION
    flat = name in _AT_A_TARGET or METRICS[name] is _COUNTS
    if flat:
        t.deliberate = _VECTOR_OF_ONE
    if name in _PROTECTED:
        t.remark = "In a release where its constructors are protected, it is made by reflection."
    batches = [_batch(METRICS[name], setting, draw) for draw in (0, 1)]
    count = len(METRICS[name].makers)

    def java(j: Any, *inputs: Any) -> list[Any]:
        values = [
            value.astype(setting.dtype) if hasattr(value, "dtype") else value for value in setting.options.values()
        ]
        metric = named(j.framework.metrics, name)("metric", *values, 1, setting.dtype)
        update = metric.updateState(*inputs, *[None] * (count + 1 - len(inputs)))
        return [update, metric.result(setting.dtype), metric.resetStates()]

    def python(py: Any, *inputs: Any) -> Any:
        options = {key: getattr(value, "content", value) for key, value in setting.options.items()}
        options = {key: value.tolist() if hasattr(value, "dtype") else value for key, value in options.items()}
        return t.step(
            "api_keras.metric_ops", emit(t, named(py.keras.metrics, name)(**options, dtype=setting.dtype)), inputs
        )

    with t.graph() as graph:
        inputs = placeholders(t, setting.mode, batches[0])
        ops = either(t, java, python, *inputs)
        update, reset = ops[0], ops[2]
        result = t.op("Reshape", ops[1], [-1]) if flat else ops[1]
    session = t.by_binding(java=lambda: t.step("api.calls.session", graph), python=graph.session)

    def run(fetches: Sequence[Value] = (), feeds: Iterable[Any] = (), targets: Sequence[Value] = ()) -> Value:
        return t.step("sessions.run", session, fetches, [[node, t.host(fed)] for node, fed in feeds], targets, "plain")

    for moment, batch, fresh in (("after one batch", 0, True), ("after two", 1, False), ("after a reset", 1, True)):
        if fresh:
            run(targets=[reset])
        run(feeds=zip(inputs, batches[batch], strict=True), targets=[update])
        t.observe(moment, run([result])[0])
    return t.variant(f"{setting.name}/{setting.mode}")


def _batch(metric: Metric, setting: Setting, draw: int) -> Sequence[Any]:
    arrays = [make(*setting.shape, draw=draw) for make in metric.makers]
    if setting.change:
        arrays = list(setting.change(*arrays))
    if setting.weights is not None:
        arrays.append(chances(*setting.weights, draw=draw + 3))
    return doubled(*arrays) if setting.dtype == "float64" else arrays
