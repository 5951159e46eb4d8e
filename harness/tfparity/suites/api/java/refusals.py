"""The framework refuses what its Javadoc says that it refuses, and takes the last value that is still allowed."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tfparity.suites.api._calls import named
from tfparity.suites.api.java._data import bits, chances, classes, reals
from tfparity.suites.api.java._script import Script, script

_TAIL = (1, "float32")
_SHARES = ((0.0, 1.0), (-0.01, 1.01))
_NOT_NEGATIVE = ((0.0, 0.5), (-0.01,))
_POSITIVE = ((0.01,), (0.0,))
_FINITE = ((0.0,), (math.nan, math.inf))
_AT_A_TARGET = ("PrecisionAtRecall", "RecallAtPrecision", "SensitivityAtSpecificity", "SpecificityAtSensitivity")

# For each class: valid arguments, and by position the values that it takes there and those that it refuses.
_LIMITS: dict[str, tuple[tuple[Any, ...], dict[int, Any]]] = {
    "optimizers.AdaGrad": ((0.1, 0.1), {1: _NOT_NEGATIVE}),
    "optimizers.AdaGradDA": ((0.1,) * 4, {1: _POSITIVE, 2: _NOT_NEGATIVE, 3: _NOT_NEGATIVE}),
    "optimizers.Ftrl": (
        (0.1, -0.5, *[0.1] * 4),
        {1: ((0.0, -1.0), (0.01,)), **dict.fromkeys(range(2, 6), _NOT_NEGATIVE)},
    ),
    "regularizers.L1L2": ((0.1, 0.1), {0: _FINITE, 1: _FINITE}),
    "initializers.VarianceScaling": ((1.0, "fan_in", "normal", 1), {0: _POSITIVE}),
    "losses.BinaryCrossentropy": ((False, 0.1), {1: _SHARES}),
    "losses.CategoricalCrossentropy": ((False, 0.1), {1: _SHARES}),
    "metrics.AUC": ((2, *_TAIL), {0: ((2, [0.0, 1.0]), (1, [-0.01], [0.5, 1.01]))}),
    **{f"metrics.{name}": ((0.5, 5, *_TAIL), {0: _SHARES, 1: ((1,), (0,))}) for name in _AT_A_TARGET},
}


@script("framework.limits", "A constructor takes a value past its limit, or refuses the limit", name=tuple(_LIMITS))
def a_constructor_checks_its_arguments(s: Script, name: str) -> None:
    valid, limits = _LIMITS[name]
    construct = named(s.j.framework, name)
    with s.t.graph():
        for first in ((), ("name",)) if name.startswith("optimizers") else ((),):
            for position, (taken, refused) in limits.items():
                for value in (*taken, *refused):
                    arguments = (*first, *valid[:position], value, *valid[position + 1 :])
                    if value in taken:
                        construct(*arguments)
                    else:
                        s.refuses(str(arguments), lambda: construct(*arguments), "IllegalArgument")


def _half(*shape: int) -> Any:
    return reals(*shape).astype(np.float16)


def _metric(j: Any, name: str, *options: Any) -> Any:
    return named(j.framework.metrics, name)("metric", *options, *_TAIL)


def _twice(metric: Any) -> None:
    metric.updateState(reals(2), None)
    metric.updateState(reals(3), None)


_M, _V = reals(3, 3), np.arange(3, dtype=np.int32)
_CALLS: dict[str, Callable[[Any], Any]] = {
    "matmul/transpose-and-adjoint-a": lambda j: j.fops.linalg.matmul(_M, _M, True, False, True, False, False, False),
    "matmul/transpose-and-adjoint-b": lambda j: j.fops.linalg.matmul(_M, _M, False, True, False, True, False, False),
    "matmul/int64": lambda j: j.fops.linalg.matmul(_M.astype(np.int64), _M.astype(np.int64)),
    "matmul/int32-by-float32": lambda j: j.fops.linalg.matmul(_M.astype(np.int32), _M),
    "matmul/ranks": lambda j: j.fops.linalg.matmul(_M, reals(2, 3, 3)),
    "tensordot/negative-count": lambda j: j.fops.math.tensordot(_M, _M, -1),
    "tensordot/count-past-rank": lambda j: j.fops.math.tensordot(_M, _M, 3),
    "tensordot/three-axes": lambda j: j.fops.math.tensordot(_M, _M, [0, 1, 1]),
    "tensordot/three-lists": lambda j: j.fops.math.tensordot(_M, _M, [[0], [1], [1]]),
    "tensordot/uneven-lists": lambda j: j.fops.math.tensordot(_M, _M, [[0], [0, 1]]),
    "tensordot/float16": lambda j: j.fops.math.tensordot(_half(3, 3), _half(3, 3), 1),
    "tensordot/two-dtypes": lambda j: j.fops.math.tensordot(_M, _M.astype(np.float64), 1),
    "confusionMatrix/weights": lambda j: j.fops.math.confusionMatrix(_V, _V, _V[:2]),
    "sigmoid-entropy/ranks": lambda j: j.fops.nn.sigmoidCrossEntropyWithLogits(_M[0], _M),
    "sigmoid-entropy/first-size": lambda j: j.fops.nn.sigmoidCrossEntropyWithLogits(_M[:1], _M),
    "sparse-entropy/ranks": lambda j: j.fops.nn.sparseSoftmaxCrossEntropyWithLogits(_V[:, None], _M),
    "sparse-entropy/sizes": lambda j: j.fops.nn.sparseSoftmaxCrossEntropyWithLogits(_V[:2], _M),
    "Constant/string": lambda j: j.framework.initializers.Constant(1).call(np.array([2]), "string"),
    "Ones/string": lambda j: j.framework.initializers.Ones().call(np.array([2]), "string"),
    "Identity/vector": lambda j: j.framework.initializers.Identity().call(np.array([2]), "float32"),
    "Orthogonal/vector": lambda j: j.framework.initializers.Orthogonal(1).call(np.array([2]), "float32"),
    "asLoss/no-weights": lambda j: j.framework.regularizers.L1().asLoss().call(_M, _M, None),
    "Mean/null": lambda j: _metric(j, "Mean").updateState(None, None),
    "Hinge/no-labels": lambda j: _metric(j, "Hinge").updateState(None, _M, None),
    "Hinge/no-predictions": lambda j: _metric(j, "Hinge").updateState(_M, None, None),
    "Accuracy/shapes": lambda j: _metric(j, "Accuracy").updateState(_M, _M[:1], None),
    "Precision/shapes": lambda j: _metric(j, "Precision").updateState(_M, _M[:1], None),
    "MeanIoU/sizes": lambda j: _metric(j, "MeanIoU", 3).updateState(_M, _M[:1], None),
    "MeanIoU/weights-rank": lambda j: _metric(j, "MeanIoU", 3).updateState(_M, _M, _M.ravel()),
    "MeanIoU/weights-size": lambda j: _metric(j, "MeanIoU", 3).updateState(_M, _M, _M[:2]),
    "MeanRelativeError/shapes": lambda j: _metric(j, "MeanRelativeError", _M).updateState(_M, _M[:1], None),
    "MeanTensor/another-shape": lambda j: _twice(_metric(j, "MeanTensor")),
    "AUC/multi-label-vector": lambda j: _metric(j, "AUC", 3, "roc", "minoring", None, True, None).updateState(
        _V, _V, None
    ),
    "Dataset/too-few-types": lambda j: j.framework.data.Dataset.fromTensorSlices([_M, _M], ["float32"]),
}


@script("framework.refusals", "The framework takes arguments that it promises to refuse", call=_CALLS)
def a_call_checks_its_arguments(s: Script, call: Callable[[Any], Any]) -> None:
    with s.t.graph():
        s.refuses("call", lambda: call(s.j), "IllegalArgumentException")


@script(
    "framework.graphs-only",
    "What exists only in a graph is not refused eagerly",
    name=("Sum", "MeanTensor", "Precision", "Recall", "TruePositives", "AUC", "Adam"),
)
def state_needs_a_graph(s: Script, name: str) -> None:
    s.t.deliberate = "Metrics and optimizers work only in a graph, where Keras's also work eagerly"
    if name == "Adam":
        s.refuses(
            "minimize",
            lambda: s.j.framework.optimizers.Adam.createAdamMinimize(_M, 0.1, 0.9, 0.9, 0.1),
            "IllegalArgument",
        )
    else:
        s.refuses("resetStates", lambda: _metric(s.j, name).resetStates(), "IllegalArgument")


def _with(array: Any, value: float) -> Any:
    changed = array.copy()
    changed.flat[-1] = value
    return changed


_LABELS, _CHANCES = bits(3, 4), chances(3, 4)
_RANGED = ("BinaryCrossentropy", "CategoricalCrossentropy", "SparseCategoricalCrossentropy")


@script(
    "framework.losses.checks",
    "A loss takes probabilities or labels that it promises to refuse",
    name=(*_RANGED, "Hinge", "SquaredHinge"),
    mode=("eager", "graph", "fed"),
)
def a_loss_checks_its_values(s: Script, name: str, mode: str) -> None:
    s.t.deliberate = (
        "Cross-entropy losses refuse probabilities outside 0 to 1, which Keras clips"
        if name in _RANGED
        else "Hinge and SquaredHinge refuse labels other than -1, 0 and 1, which Keras takes"
    )
    labels = classes(3, count=4) if "Sparse" in name else _LABELS
    for value in (-0.01, 1.01) if name in _RANGED else (-2, 0.5, 2):
        pair = (labels, _with(_CHANCES, value)) if name in _RANGED else (_with(labels, value), _CHANCES)
        loss = named(s.j.framework.losses, name)
        s.refuses(str(value), lambda: s.t.compute(mode, lambda y, p: s.value(loss().call(y, p, None)), *pair))


_RUNS: dict[str, tuple[tuple[Any, ...], Any, Any]] = {
    "Precision/below-0": ((), _LABELS, _with(_CHANCES, -0.01)),
    "Precision/above-1": ((), _LABELS, _with(_CHANCES, 1.01)),
    "MeanIoU/negative-label": ((2,), _with(_LABELS, -1), _LABELS),
    "MeanIoU/prediction-past-the-classes": ((2,), _LABELS, _with(_LABELS, 2)),
}


@script("framework.metrics.checks", "A metric takes values that Keras refuses", given={name: name for name in _RUNS})
def a_metric_checks_its_values(s: Script, given: str) -> None:
    options, labels, predictions = _RUNS[given]
    with s.t.graph() as graph:
        update = _metric(s.j, given.partition("/")[0], *options).updateState(labels, predictions, None)
    s.refuses("update", lambda: graph.session().run(targets=[s.value(update)]))
