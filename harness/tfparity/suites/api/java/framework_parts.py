"""What the framework offers beside its classes' main calls: static forms, configurations, scopes and shapes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfparity.suites.api._calls import Literal, named
from tfparity.suites.api.java._data import classes, reals
from tfparity.suites.api.java._script import Script, script
from tfparity.suites.api.java.optimizers import OPTIMIZERS
from tfparity.suites.api.java.transforms import TRANSFORMS

_X, _SETS = reals(3, 3), (classes(2, 4, count=6) + 1, classes(2, 4, count=6, draw=1) + 1)
_LABELS = tuple(one[0] for one in _SETS)
_ACTIVATIONS = {name.partition(".")[2]: keras for name, (keras, *_) in TRANSFORMS.items() if name.startswith("activ")}


def _alike(s: Script, one: Any, other: Any, label: str) -> None:
    """`other` is a call that another case holds to Python."""
    s.t.expect_equal(s.t.observe(label, s.value(one)), s.t.observe(f"{label}, the usual way", s.value(other)))


@script(
    "framework.activations.forms", "An activation's static function or configuration is wrong", name=tuple(_ACTIVATIONS)
)
def an_activation_has_several_forms(s: Script, name: str) -> None:
    kind, keras, x = named(s.j.framework.activations, name), _ACTIVATIONS[name], reals(2, 3, 2)
    mapping, usual = s.j.java.util.Map.of, kind().call(x)
    function = "hardSigmoid" if name == "HardSigmoid" else keras
    _alike(s, named(kind, function)(x, *[1.0] * (name == "ELU")), usual, "static")
    _alike(s, kind(mapping("name", keras)).call(x), usual, "configured by its name alone")
    s.gives(kind().getName(), keras)
    s.gives(s.j.framework.activations.Activations.of(keras).getTensorFlowName(), keras)
    s.refuses("another's name", lambda: kind(mapping("name", "other")), "IllegalArgument")
    s.refuses("an unknown key", lambda: kind(mapping("name", keras, "other", 1)), "IllegalArgument")


_Pair = Callable[[Any], tuple[Any, Any]]
_STATIC: dict[str, _Pair] = {
    "matmul": lambda j: (
        j.framework.op.linalg.MatMul.matmul(_X, _X[::-1], True, False),
        j.fops.linalg.matmul(_X, _X[::-1], True, False),
    ),
    "gelu": lambda j: (j.framework.op.nn.GELU.gelu(_X), j.fops.nn.gelu(_X, False)),
    "difference": lambda j: (j.framework.op.sets.Sets.difference(*_SETS), j.fops.sets.difference(*_SETS)),
    "confusionMatrix": lambda j: (
        j.framework.op.math.ConfusionMatrix.confusionMatrix(*_LABELS),
        j.fops.math.confusionMatrix(*_LABELS),
    ),
    "confusionMatrix-weighted": lambda j: (
        j.framework.op.math.ConfusionMatrix.confusionMatrix(*_LABELS, _LABELS[0]),
        j.fops.math.confusionMatrix(*_LABELS, _LABELS[0]),
    ),
    "asLoss": lambda j: (
        j.framework.regularizers.L2().asLoss().call(None, None, _X),
        j.framework.regularizers.L2().call(_X),
    ),
    "two-operands": lambda j: (
        j.framework.losses.Huber().call(_X, _X[::-1]),
        j.framework.losses.Huber().call(_X, _X[::-1], None),
    ),
}


@script("framework.shortcuts", "A shorter way to make a call gives another result", pair=_STATIC)
def a_shortcut_gives_what_the_usual_call_does(s: Script, pair: _Pair) -> None:
    _alike(s, *pair(s.j), "result")


@script("framework.op.FrameworkOps", "FrameworkOps loses its scope's name, device or dependencies")
def an_op_is_built_in_its_scope(s: Script) -> None:
    with s.t.graph() as graph:
        fops, first, x = s.j.framework.op.FrameworkOps.create(s.held(graph)), s.j.tf.noOp(), s.j.tf.identity(_X)
        device = s.j.DeviceSpec.newBuilder().job("work").build()
        s.gives(fops.withSubScope("outer.1").withName("in-2").math.allAxes(x).op().name(), "outer.1/in-2")
        s.gives(fops.withSubScope("a").withDevice(device).math.allAxes(x).op().device(), "/job:work")
        later = fops.withSubScope("b").withControlDependencies([first]).math.allAxes(x).op()
        s.gives(later.controlInputs().contains(first.op()), True, "depends on it")
        s.gives(fops.withInitScope().scope().isInit(), True)
    s.gives(s.j.framework.op.FrameworkOps.create().scope().env().isEager(), True)


@script("framework.utils.ShapeUtils", "ShapeUtils computes the wrong sizes", dtype=("int32", "int64", "uint8"))
def sizes_are_read_from_a_tensor(s: Script, dtype: str) -> None:
    utils, sizes = s.j.framework.utils.ShapeUtils, np.array([2, 3, 5, 7])
    s.gives(utils.toShape(sizes.astype(dtype)).asArray(), sizes)
    s.gives(utils.getIntArray(sizes.astype(np.int32)), sizes.astype(np.int32))
    for axis in (1, 2, 3, -1, -2):
        # The dimensions from this axis on are folded into the one before it.
        s.gives(
            utils.reduce(s.j.ndarray.Shape.of(Literal(sizes)), axis).asArray(),
            np.array([*sizes[: axis - 1], sizes[axis - 1 :].prod()]),
        )


_ENUMERATED = {"AdaGradDA": "ADAGRAD_DA", "GradientDescent": "GRADIENT_DESCENT"}
_SLOTS = {
    "AdaDelta": ("accum", "accum_update"),
    "AdaGrad": ("accumulator",),
    "AdaGradDA": ("gradient_accumulator", "gradient_squared_accumulator"),
    "Ftrl": ("gradient_accumulator", "linear_accumulator"),
    "Momentum": ("momentum",),
    "RMSProp": ("rms", "momentum"),
    **dict.fromkeys(("Adam", "Adamax", "Nadam"), ("m", "v")),
}


@script("framework.optimizers.parts", "An optimizer misnames its step or its slots", name=tuple(OPTIMIZERS))
def an_optimizer_tells_its_parts(s: Script, name: str) -> None:
    with s.t.graph() as graph:
        tf, optimizers = s.j.tf, s.j.framework.optimizers
        optimizer = named(optimizers.Optimizers, _ENUMERATED.get(name, name.upper()))().createOptimizer()
        s.gives(optimizer.getClass().getSimpleName(), name)
        variable = tf.withName("w-2.b").variable(_X).asOutput()
        s.gives(optimizer.minimize(tf.math.neg(variable), "step").op().name(), "step")
        s.gives(optimizer.getOptimizerName().toLowerCase().replace("-", ""), name.lower())
        s.gives(optimizer.getTF().scope().env().equals(s.held(graph)), True, "its graph")
        for slot in _SLOTS.get(name, ()):
            s.gives(optimizer.getSlot(variable, slot).get().shape().asArray(), np.array(_X.shape), slot)
            s.gives(optimizer.getSlot(tf.constant(1).asOutput(), slot).isPresent(), False, "a stranger's slot")
        s.gives(optimizer.getSlot(variable, "other").isPresent(), False, "an unknown slot")
        s.gives(optimizers.Optimizer.createName(variable, "m"), "w-2.b-m")


@script(
    "framework.optimizers.scopes",
    "An optimizer cannot train a variable that is in a name scope",
    name=tuple(OPTIMIZERS),
)
def a_variable_may_be_in_a_scope(s: Script, name: str) -> None:
    with s.t.graph():
        loss = s.j.tf.math.neg(s.j.tf.withSubScope("layer").variable(_X))
        s.gives(named(s.j.framework.optimizers, name)().minimize(loss).op().type(), "NoOp")


@script("framework.optimizers.createAdamMinimize", "createAdamMinimize builds another step than Adam.minimize")
def the_static_form_of_adam(s: Script) -> None:
    adam, options, graphs = s.j.framework.optimizers.Adam, (0.25, 0.75, 0.875, 0.125), []
    for static in (True, False):
        with s.t.graph() as graph:
            loss = s.j.tf.math.neg(s.j.tf.variable(_X))
            step = adam.createAdamMinimize(loss, *options) if static else adam(*options).minimize(loss)
            s.gives(step.op().type(), "NoOp")
        graphs.append(s.held(graph).toGraphDef())
    s.gives(graphs[0].equals(graphs[1]), True, "the same graph")
