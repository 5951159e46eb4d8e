"""Gradients through several ops: what the binding's walk over the graph or tape does, beyond each op's own rule."""

from collections.abc import Callable

from tfparity.cases import Scenario, Value, case
from tfparity.suites.gradients.generated import TOLERANCE

X = [1.0, 2.0]
MODES = ("graph", "eager", "fed")


def _square(t: Scenario, x: Value) -> Value:
    return t.op("Mul", x, x)


def _second_derivative(t: Scenario, x: Value) -> Value:
    return t.gradients(lambda y: t.op("Mul", t.op("Sin", y), y), [x])[0]


PATHS: dict[str, Callable[[Scenario, Value], Value | list[Value]]] = {
    "one-input-twice": _square,
    "two-paths": lambda t, x: t.op("Sub", t.op("Exp", x), _square(t, x)),
    "two-outputs": lambda t, x: [t.op("Exp", x), _square(t, x)],
    "two-paths-joined": lambda t, x: t.op("ConcatV2", [x, _square(t, x)], 0),
    "two-paths-chosen": lambda t, x: t.op("SelectV2", [True, False], x, _square(t, x)),
    "gathered-and-whole": lambda t, x: t.op("Mul", t.op("GatherV2", x, [1, 1], 0), x),
    "gathered-twice": lambda t, x: t.op("Mul", t.op("GatherV2", x, [1, 1], 0), t.op("GatherV2", x, [0, 1], 0)),
    "gathered-from-a-result": lambda t, x: t.op("GatherV2", _square(t, x), [1, 1, 0], 0),
    "through-a-shape": lambda t, x: t.op("Reshape", _square(t, x), t.op("Shape", x)),
    "through-a-comparison": lambda t, x: t.op("Mul", t.op("Cast", t.op("Greater", x, 1.5), DstT="float32"), x),
    "through-an-integer": lambda t, x: t.op("Mul", t.op("Cast", t.op("Cast", x, DstT="int32"), DstT="float32"), x),
    "second-derivative": _second_derivative,
}


@case("path", vary={"path": tuple(PATHS), "mode": MODES})
def the_gradients_of_several_paths_add_up(t: Scenario, path: str, mode: str) -> None:
    t.tolerance = TOLERANCE
    t.cause = f"gradients/path-{path}"
    t.observe("gradient", t.compute(mode, lambda x: t.gradients(lambda y: PATHS[path](t, y), [x]), X))


@case("blocked", vary={"op": ("StopGradient", "ZerosLike", "OnesLike", "Floor"), "mode": MODES})
def an_op_without_a_slope_adds_nothing(t: Scenario, op: str, mode: str) -> None:
    t.cause = f"gradients/{op}"
    t.observe("gradient", t.compute(mode, lambda x: t.gradients(lambda y: t.op("Mul", t.op(op, y), y), [x]), X))


@case("ReadVariableOp", op="ReadVariableOp", vary={"kind": ("resource", "ref")}, title="A variable's gradient is wrong")
def a_variable_has_a_gradient(t: Scenario, kind: str) -> None:
    with t.graph() as graph:
        variable = t.variable(X, kind)
        gradients = t.gradients(lambda v: _square(t, t.read(v)), [variable], [t.constant([0.5, -3.0])])
    t.observe("gradient", graph.session().run(gradients))


@case(
    "ref-input",
    vary={"op": ("Square", "Neg", "Exp", "Sin", "Relu")},
    title="The gradient of an op whose input is a ref variable is wrong",
)
def a_ref_variable_may_be_the_direct_input(t: Scenario, op: str) -> None:
    t.fresh = op == "Square"  # The core's gradient makes a constant of the input's dtype, which is a ref's.
    with t.graph() as graph:
        variable = t.variable(X, "ref")
        gradients = t.gradients(lambda v: t.op(op, v), [variable])
    t.observe("gradient", graph.session().run(gradients))


@case("RefIdentity", op="RefIdentity", title="The gradient of RefIdentity is wrong")
def a_ref_passes_its_gradient_on(t: Scenario) -> None:
    with t.graph() as graph:
        variable = t.op("VariableV2", shape=[2], dtype="float32")
        assigned = t.op("Assign", variable, X)
        gradients = t.gradients(lambda v: _square(t, t.op("RefIdentity", v)), [variable], [t.constant([0.5, -3.0])])
    session = graph.session()
    session.run(targets=[assigned])
    t.observe("gradient", session.run(gradients))
