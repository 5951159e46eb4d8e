"""Values go into a traced function and come out of it in their order, wherever it is called."""

from collections.abc import Callable
from typing import Any

from tfparity.cases import Graph, Scenario, Value, case
from tfparity.cases.arrays import to_array

Body = Callable[..., list[Value]]

PLACES = ("tensors", "eager", "graph", "imported")
"""Only Java has a call of its own for `tensors`; an `imported` graph holds the call and must bring the function."""

_ROW = [1.5, -2.0]


def _nested(t: Scenario, x: Value) -> list[Value]:
    inner = t.step("traced.define", t.block(lambda y: [t.op("Neg", y)], 1), ["float32"])
    return [t.op("Exp", t.step("traced.call", inner, [x], False)[0])]


# A body, what it is called on, and how many values it returns.
BODIES: dict[str, tuple[Body, list[Any], int]] = {
    "many-inputs": (lambda t, *xs: [t.op("Pack", list(xs))], list(range(12)), 1),
    "many-outputs": (lambda t, x: [t.op("Mul", x, float(factor)) for factor in range(12)], [_ROW], 12),
    "other-dtypes": (
        lambda t, x, text: [t.op("Tile", text, [2]), t.op("Less", x, 0.0), t.op("Cast", x, DstT="int64")],
        [_ROW, [b"a string too long to be stored inside the tensor"]],
        3,
    ),
    "later-output": (lambda t, x: [t.outputs("Unpack", t.op("Reshape", x, [2]), num=2)[1]], [_ROW], 1),
    "unused-input": (lambda t, unused, x: [t.op("Neg", x)], [7, _ROW], 1),
    "no-inputs": (lambda t: [t.op("Neg", _ROW)], [], 1),
    "input-returned": (lambda t, x, y: [y, t.op("Neg", x)], [_ROW, 3.0], 2),
    "output-repeated": (lambda t, x: [t.op("Neg", x)] * 2, [_ROW], 2),
    "nested": (_nested, [_ROW], 1),
}


def _called(t: Scenario, place: str, call: Callable[[bool], list[Value]]) -> Any:
    if place in ("tensors", "eager"):
        return call(place == "tensors")
    with t.graph() as g:
        results = call(False)
    if place == "graph":
        return g.session().run(results)
    names = [t.step("graphs.name", result) for result in results]
    return Graph(t, t.step("graphs.reimport", g)).session().run(names)


def _define(t: Scenario, body: Body, contents: list[Any]) -> Value:
    block = t.block(lambda *inputs: body(t, *inputs), len(contents))
    return t.step("traced.define", block, [to_array(content).dtype for content in contents])


@case(
    "function-call",
    vary={"shape": tuple(BODIES), "place": PLACES},
    title="A traced function mixes up or loses its inputs or outputs",
    handwritten=True,
)
def a_function_gives_what_its_body_gives(t: Scenario, shape: str, place: str) -> None:
    body, contents, count = BODIES[shape]
    function = _define(t, body, contents)

    def call(as_tensors: bool) -> list[Value]:
        results = t.step("traced.call", function, [t.constant(content) for content in contents], as_tensors)
        return [results[index] for index in range(count)]

    t.observe("results", _called(t, place, call))


@case(
    "function-pair",
    vary={"place": PLACES},
    title="Two functions of one signature are taken for each other, or a second call gives the first's result",
    handwritten=True,
)
def each_function_and_each_call_has_its_own_result(t: Scenario, place: str) -> None:
    negate, square = (_define(t, lambda t, x, op=op: [t.op(op, x)], [3.0]) for op in ("Neg", "Square"))

    def call(as_tensors: bool) -> list[Value]:
        calls = ((negate, 3.0), (square, 3.0), (negate, [4.0, 5.0]))
        return [t.step("traced.call", function, [t.constant(x)], as_tensors)[0] for function, x in calls]

    t.observe("results", _called(t, place, call))
    for index, right in enumerate((-3.0, 9.0, [-4.0, -5.0])):
        t.expect_equal(f"results[{index}]", right)
