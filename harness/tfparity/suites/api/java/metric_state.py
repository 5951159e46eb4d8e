"""A metric's state: where it starts, which variables hold it, and that the order in which its ops are built is free."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfparity.cases import Graph
from tfparity.suites.api._calls import named
from tfparity.suites.api.java._checks import SINGLE_PRECISION
from tfparity.suites.api.java._data import bits, chances, reals
from tfparity.suites.api.java._script import Script, script
from tfparity.suites.api.java.metrics import METRICS

_LABELS, _CHANCES = bits(6, 4), chances(6, 4)
_AT_A_TARGET = ("PrecisionAtRecall", "RecallAtPrecision", "SensitivityAtSpecificity", "SpecificityAtSensitivity")
# One of each way to keep a state, and each class that builds its own update or result.
_STATEFUL = (
    *("Mean", "Sum", "MeanSquaredError", "RootMeanSquaredError", "MeanRelativeError", "MeanIoU", "MeanTensor"),
    *("TruePositives", "Precision", "Recall", "AUC", *_AT_A_TARGET),
)


def _new(s: Script, name: str) -> Any:
    return named(s.j.framework.metrics, name)("metric", *METRICS[name].options[0].values(), 1, "float32")


def _update(metric: Any, name: str) -> Any:
    return metric.updateState(*(make(6, 4, draw=0) for make in METRICS[name].makers), None)


def _session(s: Script, graph: Graph) -> Any:
    s.needs_init_scopes()
    return s.held(s.t.step("api.calls.session", graph))


def _fetch(session: Any, operand: Any) -> Any:
    return session.runner().fetch(operand).run().get(0)


@script(
    "framework.metrics.order",
    "A metric depends on the order in which its ops are built",
    name=_STATEFUL,
    first=("update", "result", "reset"),
)
def any_op_may_be_built_first(s: Script, name: str, first: str) -> None:
    if name == "MeanTensor" and first != "update":  # Keras's too has no state before it knows its shape.
        with s.t.graph() as graph:
            metric = _new(s, name)
            early = metric.result("float32") if first == "result" else metric.resetStates()
        if first == "result":
            s.gives(_fetch(_session(s, graph), early), np.asarray(0, np.float32), "result")
        else:
            s.gives(early.op().type(), "NoOp")
        return
    if name == "AUC":
        s.blame("metrics-auc-before-update")
    elif name in _AT_A_TARGET and first == "reset":
        s.blame("metrics-reset-before-update")
    builders: dict[str, Callable[[Any], Any]] = {
        "update": lambda m: _update(m, name),
        "result": lambda m: m.result("float32"),
        "reset": lambda m: m.resetStates(),
    }
    with s.t.graph() as graph:
        # They share a name, and must not share a state.
        metric, usual = _new(s, name), _new(s, name)
        ops = {key: builders[key](metric) for key in (first, *(key for key in builders if key != first))}
        twin = {key: build(usual) for key, build in builders.items()}
    session = _session(s, graph)
    session.run(twin["reset"])
    blank = s.t.observe("the twin after a reset", s.value(_fetch(session, twin["result"])))
    s.t.expect_equal(s.t.observe("at the start", s.value(_fetch(session, ops["result"]))), blank)
    session.run(ops["update"])
    s.t.expect_equal(s.t.observe("the twin meanwhile", s.value(_fetch(session, twin["result"]))), blank)
    session.run(twin["update"])
    updated = s.t.observe("the twin after an update", s.value(_fetch(session, twin["result"])))
    s.t.expect_equal(s.t.observe("after an update", s.value(_fetch(session, ops["result"]))), updated)
    session.run(ops["reset"])
    s.t.expect_equal(s.t.observe("after a reset", s.value(_fetch(session, ops["result"]))), blank)


_COUNTS = {
    "TruePositives": (1, True),
    "FalsePositives": (0, True),
    "TrueNegatives": (0, False),
    "FalseNegatives": (1, False),
}
_GRID = np.linspace(0, 1, 5, dtype=np.float32)
_COUNTING: dict[str, tuple[tuple[Any, ...], Any, tuple[str, ...]]] = {
    "AUC": ((5,), _GRID + np.float32(1e-7) * np.array([-1, 0, 0, 0, 1], np.float32), tuple(_COUNTS)),
    "Precision": (([0.25, 0.5],), _GRID[1:3], ("TruePositives", "FalsePositives")),
    "Recall": (([0.25, 0.5],), _GRID[1:3], ("TruePositives", "FalseNegatives")),
    "RecallAtPrecision": ((0.5, 5), _GRID, tuple(_COUNTS)),
}


@script("framework.metrics.counts", "A metric's variables do not hold its counts", name=tuple(_COUNTING))
def the_variables_hold_the_confusion_matrix(s: Script, name: str) -> None:
    options, thresholds, kept = _COUNTING[name]
    # Some lie right on a threshold, and on either end of the range.
    predictions = np.concatenate([_CHANCES[1:], _GRID[None, [0, 1, 2, 4]]])
    with s.t.graph() as graph:
        metric = named(s.j.framework.metrics, name)("metric", *options, 1, "float32")
        update = metric.updateState(_LABELS, predictions, None)
    session = _session(s, graph)
    session.run(update)
    s.gives(metric.getThresholds(), thresholds)
    for count in kept:
        label, above = _COUNTS[count]
        expected = [((label == _LABELS) & ((predictions > threshold) == above)).sum() for threshold in thresholds]
        variable = named(metric, f"get{count}")()
        s.gives(_fetch(session, variable), np.array(expected, np.float32), count)
        s.gives(named(metric, f"get{count}Name")().equals(variable.op().name()), True, f"the name of {count}")


@script(
    "framework.metrics.callOnce",
    "callOnce, getTotal or getCount of a metric is wrong",
    name=("Mean", "Sum", "MeanTensor"),
)
def one_call_updates_and_reads(s: Script, name: str) -> None:
    values, weights = reals(6, 4), chances(6, 4, draw=1)
    with s.t.graph() as graph:
        metric = _new(s, name)
        result = metric.callOnce(values, weights, "float64")
    session = _session(s, graph)
    total, count = (part if name == "MeanTensor" else part.sum() for part in (values * weights, weights))
    s.t.tolerance = SINGLE_PRECISION
    s.gives(_fetch(session, result), np.asarray(total if name == "Sum" else total / count, np.float64), "result")
    s.gives(_fetch(session, metric.getTotal()), np.asarray(total), "total")
    if name != "Sum":
        s.gives(_fetch(session, metric.getCount()), np.asarray(count), "count")
    metric.setName("other")
    s.gives(metric.getName(), "other")


@script("framework.metrics.labels", "A multi-label AUC does not count each label apart", weighted=(False, True))
def each_label_has_its_own_counts(s: Script, weighted: bool) -> None:
    s.blame("metrics-auc-multi-label")
    weights = chances(6, 4, draw=2) if weighted else np.ones((6, 4), np.float32)
    with s.t.graph() as graph:
        metric = s.j.framework.metrics.AUC("metric", 5, "roc", "minoring", None, True, None, 1, "float32")
        update = metric.updateState(_LABELS, _CHANCES, weights if weighted else None)
    session = _session(s, graph)
    session.run(update)
    s.t.tolerance = SINGLE_PRECISION
    s.gives(metric.getNumLabels(), 4)
    for count, (label, above) in _COUNTS.items():
        counted = (label == _LABELS) & ((_GRID[:, None, None] < _CHANCES) == above)
        s.gives(_fetch(session, named(metric, f"get{count}")()), (counted * weights).sum(1), count)


@script(
    "framework.metrics.weights",
    "A metric mishandles weights whose shape is known only when it runs",
    name=("Mean", "MeanTensor"),
    known={"rank": [-1, -1], "sizes": [6, 1]},
)
def fed_weights_are_broadcast_or_refused(s: Script, name: str, known: list[int]) -> None:
    values, weights = reals(6, 4), chances(6, 1, draw=1)
    with s.t.graph() as graph:
        metric, fed = _new(s, name), s.t.placeholder("float32", known)
        update = s.value(metric.updateState(values, fed))
    session = _session(s, graph)
    session.runner().feed(fed, s.t.host(weights)).addTarget(update).run()
    s.t.tolerance = SINGLE_PRECISION
    count = np.broadcast_to(weights, values.shape)
    s.gives(_fetch(session, metric.getCount()), np.asarray(count.sum() if name == "Mean" else count), "count")
    s.refuses("too few weights", lambda: session.runner().feed(fed, s.t.host(weights[:5])).addTarget(update).run())
