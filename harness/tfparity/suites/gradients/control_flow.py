"""Gradients of control flow's primitives, which need a frame or a ref around them that no recipe gives."""

from collections.abc import Callable, Iterator

from tfparity.cases import Case, Context, Scenario, Value, case

X = [1.0, 2.0]
UPSTREAM = [0.5, -3.0]


@case("branch", op="Switch", vary={"taken": (True, False)}, title="The gradient through a branch is wrong")
def a_branch_passes_its_gradient_on(t: Scenario, taken: bool) -> None:
    def branching(x: Value) -> Value:
        return t.cond(t.constant(taken), lambda y: t.op("Mul", y, y), lambda y: t.op("Sin", y), x, "dataflow")

    t.observe("gradient", t.compute("graph", lambda x: t.gradients(branching, [x], [t.constant(UPSTREAM)]), X))


def _entered(t: Scenario, op: str, x: Value) -> Value:
    return t.op(op, x, frame_name="frame")


def _in_a_frame(t: Scenario, enter: str, op: str, x: Value) -> Value:
    upstream = _entered(t, "Enter", t.constant(UPSTREAM))
    return t.op("Exit", t.gradients(lambda y: t.op(op, y), [_entered(t, enter, x)], [upstream])[0])


def _outside(t: Scenario, body: Callable[[Value], Value], x: Value) -> Value:
    return t.gradients(body, [x], [t.constant(UPSTREAM)])[0]


# Each takes a ref variable, and gives the gradient.
_PRIMITIVES: dict[str, Callable[[Scenario, Value], Value]] = {
    "NextIteration": lambda t, v: _in_a_frame(t, "Enter", "NextIteration", t.op("Identity", v)),
    "RefNextIteration": lambda t, v: _in_a_frame(t, "RefEnter", "RefNextIteration", v),
    "Enter": lambda t, v: _outside(t, lambda y: _entered(t, "Enter", y), t.op("Identity", v)),
    "RefEnter": lambda t, v: _outside(t, lambda y: _entered(t, "RefEnter", y), v),
    "RefMerge": lambda t, v: _outside(t, lambda y: t.op("RefMerge", [y]), v),
    "RefSwitch": lambda t, v: _outside(t, lambda y: t.outputs("RefSwitch", y, True)[1], v),
}


def generate(context: Context) -> Iterator[Case]:
    yield from map(_primitive, _PRIMITIVES)


def _primitive(op: str) -> Case:
    @case(f"primitive-{op}", op=op, title=f"The gradient of {op} is wrong")
    def differentiated(t: Scenario) -> None:
        with t.graph() as graph:
            variable = t.op("VariableV2", shape=[2], dtype="float32")
            assigned = t.op("Assign", variable, X)
            gradient = _PRIMITIVES[op](t, variable)
        session = graph.session()
        session.run(targets=[assigned])
        t.observe("gradient", session.fetch(gradient))

    return differentiated
