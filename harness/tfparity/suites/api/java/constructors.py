"""Every shorter constructor of the framework builds what the longest does with the documented defaults.

The longest is held to Python elsewhere. Whole graphs are compared here, so a default shows even where it is too small
to move a result, and a race cannot hide it.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec import Struct

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import named
from tfparity.suites.api.java._data import chances, one_hot, sparse_labels
from tfparity.suites.api.java._script import Script, script


class Parameter(Struct, frozen=True):
    default: Any
    """Keras's, or where Java's is another, that of its Javadoc or of its class's public constant."""
    chosen: Any
    getter: str = ""


class Constructors(Struct, frozen=True):
    signatures: str
    """Separated by `|`, the longest last. A parameter with `[]` after it is an array, and `-` stands for none."""
    parameters: dict[str, Parameter] = {}


P = Parameter
_NAMED = {"name": P(None, "un.usual-1", "getName")}
_REDUCED = _NAMED | {"reduction": P("losses.Reduction.AUTO", "losses.Reduction.SUM", "getReduction")}
_SMOOTHED = {"logits": P(False, True), "smoothing": P(0.0, 0.25), "axis": P(-1, 0)}
_PLAIN_LOSS = Constructors("-|reduction|name reduction", _REDUCED)
_NAMED_LOSS = Constructors("-|name|reduction|name reduction", _REDUCED)
_LOSSES = {
    **dict.fromkeys(
        ("CategoricalHinge", "Hinge", "KLDivergence", "MeanAbsoluteError", "MeanAbsolutePercentageError"), _PLAIN_LOSS
    ),
    **dict.fromkeys(("MeanSquaredError", "MeanSquaredLogarithmicError", "SquaredHinge"), _PLAIN_LOSS),
    **dict.fromkeys(("LogCosh", "Poisson"), _NAMED_LOSS),
    "Huber": Constructors(f"{_NAMED_LOSS.signatures}|name delta reduction", _REDUCED | {"delta": P(1.0, 0.25)}),
    "BinaryCrossentropy": Constructors(
        "-|reduction|logits|name logits|logits smoothing|name logits smoothing|logits smoothing reduction"
        "|name logits smoothing reduction",
        _REDUCED | _SMOOTHED,
    ),
    "CategoricalCrossentropy": Constructors(
        f"{_NAMED_LOSS.signatures}|logits|name logits|logits smoothing|name logits smoothing"
        "|logits smoothing reduction|name logits smoothing reduction axis",
        _REDUCED | _SMOOTHED | {"axis": P(-1, 1)},
    ),
    "SparseCategoricalCrossentropy": Constructors(
        f"{_NAMED_LOSS.signatures}|logits|name logits|logits reduction|name logits reduction axis",
        _REDUCED | _SMOOTHED | {"axis": P(-1, 1)},
    ),
    "CosineSimilarity": Constructors(
        f"{_NAMED_LOSS.signatures}|axis|axis[]|name axis|name axis[]|axis reduction|axis[] reduction"
        "|name axis reduction|name axis[] reduction",
        _REDUCED | _SMOOTHED,
    ),
}


def _named(*signatures: str) -> str:
    """Each without a name, and with one."""
    return "|".join(f"{one}|name {one}".removesuffix(" -") for one in signatures)


def _at(target: str) -> Constructors:
    counted = {target: P(None, 0.25, f"get{target.title()}"), "count": P(200, 5, "getNumThresholds")}
    return Constructors(_named(target, f"{target} count"), _NAMED | counted)


_THRESHOLDS = _NAMED | {"threshold": P(0.5, 0.25, "getThresholds[]")}
_SELECTING = "threshold", "threshold[]", "threshold k class", "threshold[] k class"
_CURVES = [f"{first}{rest}" for rest in ("", " curve", " curve method") for first in ("count", "threshold[]")]
_METRICS = {
    **dict.fromkeys(
        ("Accuracy", "CategoricalAccuracy", "CategoricalHinge", "Hinge", "KLDivergence", "LogCoshError", "Mean"),
        _PLAIN_METRIC := Constructors("-|name", _NAMED),
    ),
    **dict.fromkeys(
        ("MeanAbsoluteError", "MeanAbsolutePercentageError", "MeanSquaredError", "MeanSquaredLogarithmicError"),
        _PLAIN_METRIC,
    ),
    **dict.fromkeys(
        ("MeanTensor", "Poisson", "RootMeanSquaredError", "SparseCategoricalAccuracy", "SquaredHinge", "Sum"),
        _PLAIN_METRIC,
    ),
    **dict.fromkeys(
        ("FalseNegatives", "FalsePositives", "TrueNegatives", "TruePositives"),
        Constructors(_named("-", "threshold", "threshold[]"), _THRESHOLDS),
    ),
    **dict.fromkeys(
        ("Precision", "Recall"),
        Constructors(
            _named("-", *_SELECTING), _THRESHOLDS | {"k": P(None, 2, "getTopK"), "class": P(None, 1, "getClassId")}
        ),
    ),
    **dict.fromkeys(
        ("SparseTopKCategoricalAccuracy", "TopKCategoricalAccuracy"),
        Constructors(_named("-", "k"), _NAMED | {"k": P(5, 2)}),
    ),
    "AUC": Constructors(
        f"{_named('-', *_CURVES)}|name count curve method threshold[] multi weights",
        _NAMED
        | {
            "count": P(200, 5),
            "curve": P("metrics.AUCCurve.ROC", "metrics.AUCCurve.PR", "getCurve"),
            "method": P(
                "metrics.AUCSummationMethod.INTERPOLATION", "metrics.AUCSummationMethod.MINORING", "getSummationMethod"
            ),
            "threshold": P(None, 0.25),
            "multi": P(False, False, "isMultiLabel"),
            "weights": P(None, None),
        },
    ),
    "BinaryAccuracy": Constructors("-|threshold|name threshold", _NAMED | {"threshold": P(0.5, 0.25)}),
    "BinaryCrossentropy": Constructors(_named("logits smoothing"), _NAMED | _SMOOTHED),
    "CategoricalCrossentropy": Constructors(
        _named("logits smoothing", "logits smoothing axis"), _NAMED | _SMOOTHED | {"axis": P(-1, 1)}
    ),
    "CosineSimilarity": Constructors(_named("-", "axis", "axis[]"), _NAMED | _SMOOTHED),
    "MeanIoU": Constructors(_named("classes"), _NAMED | {"classes": P(None, 3)}),
    "MeanRelativeError": Constructors(_named("normalizer"), _NAMED | {"normalizer": P(None, chances(3, 6))}),
    "PrecisionAtRecall": _at("recall"),
    "RecallAtPrecision": _at("precision"),
    "SensitivityAtSpecificity": _at("specificity"),
    "SparseCategoricalCrossentropy": Constructors(_named("logits axis"), _NAMED | _SMOOTHED | {"axis": P(-1, 1)}),
    "SpecificityAtSensitivity": _at("sensitivity"),
}


def _optimizer(shorter: str, rate: float = 0.001, /, **others: Parameter) -> Constructors:
    longest = " ".join(["rate", *others])
    return Constructors(f"{shorter}|{_named(longest)}", {"name": P(None, None), "rate": P(rate, 0.25), **others})


_USUAL = "-|rate|name rate"
_BETAS = {"first": P(0.9, 0.75), "second": P(0.999, 0.875)}
_PENALTIES = {"l1": P(0.0, 0.375), "l2": P(0.0, 0.625)}
_OPTIMIZERS = {
    "AdaDelta": _optimizer(_USUAL, rho=P(0.95, 0.75), epsilon=P(1e-7, 0.125)),
    "AdaGrad": _optimizer(_USUAL, initial=P(0.01, 0.75)),
    "AdaGradDA": _optimizer(_USUAL, initial=P(0.1, 0.75), **_PENALTIES),
    "Adam": _optimizer(_USUAL, **_BETAS, epsilon=P(1e-8, 0.125)),
    "Adamax": _optimizer(f"{_USUAL}|name", **_BETAS, epsilon=P(1e-7, 0.125)),
    "Ftrl": _optimizer(
        f"{_USUAL}|name", power=P(-0.5, -0.125), initial=P(0.1, 0.75), **_PENALTIES, shrinkage=P(0.0, 0.875)
    ),
    "GradientDescent": _optimizer("-", 0.01),
    "Momentum": _optimizer("-|rate|rate momentum", 0.01, momentum=P(0.0, 0.75), nesterov=P(False, True)),
    "Nadam": _optimizer(_USUAL, **_BETAS, epsilon=P(1e-8, 0.125)),
    "RMSProp": _optimizer(
        _USUAL, decay=P(0.9, 0.75), momentum=P(0.0, 0.375), epsilon=P(1e-10, 0.125), centered=P(False, True)
    ),
}

_AXES = {"axis": P(0, 1, "getAxes[]")}
_SEEDED = {"seed": P(None, 7)}
_SCALING = "initializers.VarianceScaling."
_OTHERS = {
    "activations.ELU": Constructors("-|alpha", {"alpha": P(1.0, 0.25, "getAlpha")}),
    "activations.GELU": Constructors("-|approximate", {"approximate": P(False, True, "isApproximate")}),
    "activations.ReLU": Constructors(
        "-|alpha most threshold",
        {
            "alpha": P(0.0, 0.25, "getAlpha"),
            "most": P(np.nan, 3.0, "getMaxValue"),
            "threshold": P(0.0, 0.5, "getThreshold"),
        },
    ),
    "activations.Softmax": Constructors("-|axis", {"axis": P(-1, 0, "getAxis")}),
    "constraints.MaxNorm": Constructors("-|most|most axis|most axis[]", _AXES | {"most": P(2.0, 0.25, "getMaxValue")}),
    "constraints.MinMaxNorm": Constructors(
        "-|least most|least most rate axis|least most rate axis[]",
        _AXES
        | {"least": P(0.0, 0.25, "getMinValue"), "most": P(1.0, 0.75, "getMaxValue"), "rate": P(1.0, 0.5, "getRate")},
    ),
    "constraints.UnitNorm": Constructors("-|axis|axis[]", _AXES),
    "regularizers.L1": Constructors(_named("-", "l1"), _NAMED | {"l1": P(0.01, 0.25, "getL1")}),
    "regularizers.L2": Constructors(_named("-", "l2"), _NAMED | {"l2": P(0.01, 0.25, "getL2")}),
    "regularizers.L1L2": Constructors(
        f"-|{_named('l1 l2')}", _NAMED | {"l1": P(0.01, 0.25, "getL1"), "l2": P(0.01, 0.75, "getL2")}
    ),
    "initializers.Identity": Constructors("-|gain", {"gain": P(1.0, 0.25)}),
    "initializers.Orthogonal": Constructors("seed|gain seed", _SEEDED | {"gain": P(1.0, 0.25)}),
    "initializers.RandomNormal": Constructors(
        "seed|mean seed|mean spread seed", _SEEDED | {"mean": P(0.0, 0.25), "spread": P(1.0, 0.75)}
    ),
    "initializers.RandomUniform": Constructors(
        "seed|low high seed", _SEEDED | {"low": P(-0.05, 0.25), "high": P(0.05, 0.75)}
    ),
    "initializers.TruncatedNormal": Constructors(
        "seed|mean spread seed", _SEEDED | {"mean": P(0.0, 0.25), "spread": P(0.05, 0.75)}
    ),
    "initializers.VarianceScaling": Constructors(
        "seed|scale mode law seed",
        _SEEDED
        | {
            "scale": P(1.0, 0.25),
            "mode": P(f"{_SCALING}Mode.FAN_IN", f"{_SCALING}Mode.FAN_OUT"),
            "law": P(f"{_SCALING}Distribution.TRUNCATED_NORMAL", f"{_SCALING}Distribution.NORMAL"),
        },
    ),
}
CLASSES = {
    f"{package}.{name}": constructors
    for package, table in (("losses", _LOSSES), ("metrics", _METRICS), ("optimizers", _OPTIMIZERS))
    for name, constructors in table.items()
} | _OTHERS

_OWN_NAMES = {"optimizers.AdaDelta": "Adadelta", "optimizers.AdaGrad": "Adagrad", "optimizers.AdaGradDA": "adagrad-da"}
_DELIBERATE = {
    "initializers.RandomNormal": "RandomNormal's default deviation is 1, where Keras's is 0.05",
    "optimizers.AdaGrad": "AdaGrad's accumulators start at 0.01 by default, where Python's start at 0.1",
    "regularizers.L1L2": "L1L2() penalises by 0.01 and 0.01, where Keras's penalises by nothing",
    "optimizers.Nadam": "Nadam's default epsilon is 1e-8, where Keras's is 1e-7",
}


def generate(context: Context) -> Iterator[Case]:
    for name, constructors in CLASSES.items():
        title = f"A constructor of {name} has the wrong default, or loses an argument"
        signatures = {one.replace(" ", ","): one.replace("-", "").split() for one in constructors.signatures.split("|")}
        yield script(f"framework.{name}.new", title, given=signatures)(functools.partial(_twins, name=name))


def _twins(s: Script, name: str, given: list[str]) -> None:
    constructors = CLASSES[name]
    s.t.deliberate = _DELIBERATE.get(name, "")
    signatures = [one.split() for one in constructors.signatures.split("|")]
    # An optimizer's longest constructors are two, and it is the one without a name that is held to Python.
    longest = signatures[-2 if name.startswith("optimizers") else -1]
    passed = {one.removesuffix("[]") for one in given}
    values = {key: one.chosen if key in passed else one.default for key, one in constructors.parameters.items()}
    if name.startswith("optimizers"):
        values["name"] = _OWN_NAMES.get(name, name.partition(".")[2])

    def construct(signature: list[str]) -> Any:
        arguments = [_argument(s, values[key.removesuffix("[]")], key.endswith("[]")) for key in signature]
        return named(s.j.framework, name)(*arguments, *[3, "float32"] * name.startswith("metrics"))

    graph, made = _built(s, name, functools.partial(construct, given))
    if given != longest:
        s.gives(
            graph.equals(_built(s, name, functools.partial(construct, longest))[0]),
            True,
            "the same graph as with the defaults",
        )
    else:
        s.gives(graph.getNodeList().isEmpty(), False, "an empty graph")
    _tells(s, name, made, values)


def _argument(s: Script, value: Any, listed: bool) -> Any:
    if isinstance(value, str) and value.rpartition(".")[2].isupper():
        return named(s.j.framework, value)()
    return [value] if listed and value is not None else value


def _built(s: Script, name: str, construct: Callable[[], Any]) -> tuple[Any, Any]:
    """The `GraphDef` of one use of the object, and the object."""
    labels, x = sparse_labels(3, 6) if "Sparse" in name else one_hot(3, 6), chances(3, 6)
    with s.t.graph() as graph:
        made = construct()
        if name.startswith("metrics"):
            made.updateState(*[labels] * (name.rpartition(".")[2] not in ("Mean", "MeanTensor", "Sum")), x, None)
            made.result("float32")
        elif name.startswith("optimizers"):
            made.minimize(s.j.tf.math.neg(s.j.tf.variable(x)))
        elif name.startswith("initializers"):
            made.call(np.array([6, 3]), "float32")
        else:
            made.call(*[labels] * name.startswith("losses"), x)
    return s.held(graph).toGraphDef(), made


def _tells(s: Script, name: str, made: Any, values: dict[str, Any]) -> None:
    """What the object says of itself."""
    if name.startswith("optimizers") and name.partition(".")[2] not in ("Adamax", "Ftrl", "Nadam"):
        numbers = [value for key, value in values.items() if key != "name" and (value is True or abs(value) > 1e-4)]
        s.says(made, name.partition(".")[2], *(f"={number}".lower() for number in numbers))
    if name.startswith("metrics"):
        s.gives(made.getSeed(), 3)
    if name.startswith("initializers"):
        s.gives(made.getName(), name.partition(".")[2])
    for key, parameter in CLASSES[name].parameters.items():
        value, getter = values[key], parameter.getter
        if key == "name":
            value = value or ("auc" if name == "metrics.AUC" else name.partition(".")[2])
        elif isinstance(value, str):
            value = value.rpartition(".")[2]
        elif getter.endswith("[]"):
            value = np.array([value], np.int32 if key == "axis" else np.float32)
        if getter:
            s.gives(named(made, getter.removesuffix("[]"))(), value)
