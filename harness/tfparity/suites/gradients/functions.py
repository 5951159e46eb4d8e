"""Gradients through a traced function, and inside one."""

from collections.abc import Callable

from tfparity.cases import Scenario, Value, case
from tfparity.suites.gradients.generated import TOLERANCE

X, Y = [1.0, 2.0], [0.5, -3.0]


def _traced(t: Scenario, body: Callable[..., list[Value]], *inputs: Value) -> Value:
    function = t.step("traced.define", t.block(body, len(inputs)), ["float32"] * len(inputs))
    return t.step("traced.call", function, list(inputs), False)


def _product(t: Scenario, x: Value, y: Value) -> Value:
    return _traced(t, lambda a, b: [t.op("Mul", t.op("Sin", a), b)], x, y)[0]


_THROUGH: dict[str, Callable[[Scenario, Value, Value], Value]] = {
    "one-call": _product,
    "two-calls": lambda t, x, y: _product(t, _product(t, x, y), x),
    "nested": lambda t, x, y: _traced(t, lambda a, b: [t.op("Exp", _product(t, a, b))], x, y)[0],
    "second-output": lambda t, x, y: _traced(t, lambda a, b: [t.op("Neg", a), t.op("Mul", a, b)], x, y)[1],
    "unused-input": lambda t, x, y: t.op("Add", _traced(t, lambda a, b: [t.op("Exp", b)], x, y)[0], x),
}


@case(
    "function",
    vary={"path": tuple(_THROUGH), "mode": ("eager", "graph")},
    title="The gradient through a traced function is wrong",
    handwritten=True,
)
def a_function_passes_its_gradient_on(t: Scenario, path: str, mode: str) -> None:
    t.tolerance = TOLERANCE
    t.observe("gradient", t.compute(mode, lambda *xs: t.gradients(lambda x, y: _THROUGH[path](t, x, y), xs), X, Y))


@case(
    "inside-a-function",
    title="A gradient that is taken inside a traced function is wrong",
    vary={"mode": ("eager", "graph")},
    handwritten=True,
)
def a_function_can_take_a_gradient(t: Scenario, mode: str) -> None:
    def slope(x: Value) -> list[Value]:
        return [t.gradients(lambda a: t.op("Mul", t.op("Sin", a), a), [x])[0]]

    t.observe("gradient", t.compute(mode, lambda x: _traced(t, slope, x)[0], X))
