"""Loops that close what they make, and so must not grow."""

from typing import Any

import numpy as np

from tfparity.cases import Scenario, Tolerance, Value, case
from tfparity.cases.arrays import numpy_dtype, to_array
from tfparity.suites.lifetime._checks import LARGE, wake
from tfparity.suites.lifetime._slope import allocated, expect_no_leak

# The bytes that one iteration handles. The costlier the loop, the fewer iterations and so the more bytes.
TEXT, SMALL, BIG = 32 << 10, 128 << 10, 512 << 10

DTYPES = ("float32", "float64", "float16", "bfloat16", "int32", "int64", "uint8", "bool")
KINDS = ("numbers", "strings")


def _content(kind: str, size: int = SMALL) -> Any:
    return to_array([b"x" * (size // 2)] * 2 if kind == "strings" else np.ones(size // 4, np.float32))


@case(
    "leak-string-tensor",
    vary={"strings": (1, 64)},
    title="Closing a string tensor does not free its strings",
    cause="string-tensor-leak",
    upstream="tensorflow/java#251",
    handwritten=True,
)
def a_closed_string_tensor_is_gone(t: Scenario, strings: int) -> None:
    wake(t)
    content = to_array([b"x" * (TEXT // strings)] * strings)
    expect_no_leak(t, lambda: t.close(t.host(content)), TEXT)


@case("leak-tensor", title="Closing a tensor does not free it", handwritten=True)
def a_closed_tensor_of_any_dtype_is_gone(t: Scenario) -> None:
    contents = [to_array(np.zeros(SMALL // numpy_dtype(dtype).itemsize), dtype) for dtype in DTYPES]

    def work() -> None:
        for content in contents:
            t.close(t.host(content))

    expect_no_leak(t, work, SMALL)


@case("leak-eager", vary={"kind": KINDS}, title="Eager values are never freed", handwritten=True)
def eager_constants_results_and_exports_are_collected(t: Scenario, kind: str) -> None:
    wake(t)
    held = t.host(_content(kind))

    def work() -> None:
        t.close(t.step("tensors.export", t.op("Tile", t.step("tensors.wrap", held), [1]), "plain"))

    expect_no_leak(t, work, SMALL)


@case("leak-variable-update", title="Updating an eager variable leaks", handwritten=True)
def an_update_frees_the_old_value(t: Scenario) -> None:
    variable = t.variable(_content("numbers"))
    expect_no_leak(t, lambda: t.update(variable, "assign", t.op("Neg", t.read(variable))), SMALL)


@case("leak-run", vary={"kind": KINDS, "side": ("feed", "fetch")}, title="Running a session leaks", handwritten=True)
def a_run_keeps_neither_its_feeds_nor_its_results(t: Scenario, kind: str, side: str) -> None:
    content = _content(kind)
    if kind == "strings" and side == "feed":
        t.cause, t.title = a_closed_string_tensor_is_gone.cause, a_closed_string_tensor_is_gone.title
    with t.graph() as g:
        x = t.placeholder(content.dtype)
        y = t.op("Tile", x, [1])
    session, lasting = g.session(), t.host(content)

    def work() -> None:
        fed = t.host(content) if side == "feed" else lasting
        t.close(session.fetch(y, {x: fed}))
        if side == "feed":
            t.close(fed)

    expect_no_leak(t, work, SMALL)


@case(
    "leak-shared-strings",
    title=a_closed_string_tensor_is_gone.title,
    cause=a_closed_string_tensor_is_gone.cause,
    handwritten=True,
)
def the_last_of_two_tensors_frees_what_they_share(t: Scenario) -> None:
    with t.graph() as g:
        x = t.placeholder("string")
        y = t.op("Identity", x)
    session = g.session()

    def work() -> None:
        fed = t.host(_content("strings"))
        result = session.fetch(y, {x: fed})
        t.close(fed)
        t.close(result)

    expect_no_leak(t, work, SMALL)


@case("leak-refused-run", title="A run that is refused leaks its feeds", handwritten=True)
def a_refused_run_keeps_nothing(t: Scenario) -> None:
    with t.graph() as g:
        x = t.placeholder("float32")
        y = t.op("Reshape", x, [3])
    session = g.session()

    def run(fed: Value) -> None:
        session.fetch(y, {x: fed})

    def work() -> None:
        fed = t.host(_content("numbers"))
        t.step("flow.attempt", "run", t.block(lambda: run(fed)))
        t.close(fed)

    expect_no_leak(t, work, SMALL)


def _run_once(t: Scenario, graph: Value, node: Value) -> None:
    session = t.step("lifetime.session", graph)
    t.close(t.step("sessions.run", session, [node], [], [], "plain")[0])
    t.close(session)


@case("leak-session", title="A closed session is never freed", handwritten=True)
def a_closed_session_is_gone(t: Scenario) -> None:
    with t.graph() as g:
        y = t.op("Neg", _content("numbers", BIG))
    expect_no_leak(t, lambda: _run_once(t, g, y), BIG)


@case("leak-graph", title="A closed graph is never freed", handwritten=True)
def a_closed_graph_is_gone(t: Scenario) -> None:
    held = t.host(_content("numbers", BIG))

    def work() -> None:
        with t.graph() as g:
            t.op("Neg", t.step("tensors.wrap", held))
        t.close(g)

    expect_no_leak(t, work, BIG)


@case("leak-eager-session", title="A closed eager session is never freed", handwritten=True)
def a_closed_eager_session_is_gone(t: Scenario) -> None:
    def work() -> None:
        t.step("lifetime.eagerly", False, t.block(lambda: t.op("Fill", [BIG // 4], 1.5)))

    expect_no_leak(t, work, BIG)


@case("leak-function-call", title="Calling a function leaks", handwritten=True)
def a_call_keeps_neither_its_argument_nor_its_result(t: Scenario) -> None:
    content = _content("numbers")
    function = t.step("lifetime.function", t.block(lambda x: t.op("Neg", x), 1), t.constant(content))
    held = t.host(content)
    expect_no_leak(t, lambda: t.close(t.step("lifetime.invoke", function, held)), SMALL)


@case("leak-function", title="A function that is closed or dropped is never freed", handwritten=True)
def a_closed_function_is_gone(t: Scenario) -> None:
    example, held = t.constant(1.0), t.host(1.0)

    def work() -> None:
        body = t.block(lambda x: t.op("Mul", x, _content("numbers", BIG)), 1)
        function = t.step("lifetime.function", body, example)
        t.close(t.step("lifetime.invoke", function, held))
        t.close(function)

    expect_no_leak(t, work, BIG)


@case(
    "close-frees",
    vary={"subject": ("tensor", "session")},
    title="Closing frees nothing: native memory waits for a collection, which it does not bring about",
    cause="close-frees-nothing",
    handwritten=True,
)
def closing_frees_at_once(t: Scenario, subject: str) -> None:
    t.stable = False
    t.step("lifetime.closable", subject)
    shape = [size // 2 for size in LARGE]
    if subject == "tensor":
        closed = t.step("lifetime.blank", shape)
    else:
        with t.graph() as g:
            size_node = t.op("Size", t.read(t.variable(t.op("Fill", shape, 1.5), "ref")))
        closed = g.session()
        closed.fetch(size_node)
    before = allocated(t, "open")
    t.close(closed)
    freed = t.derive("freed_bytes", lambda start, end: start - end, before, allocated(t, "closed"), compare=False)
    size = 4 * shape[0] * shape[1]
    t.expect(freed, lambda seen: seen > size // 2, f"about {size:,}", within=Tolerance(0.0, size / 4))
