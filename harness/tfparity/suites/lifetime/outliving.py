"""A value stays right when what it came from is closed or collected."""

from collections.abc import Callable
from typing import Any

from tfparity.cases import Scenario, Value, case
from tfparity.cases.arrays import to_array
from tfparity.suites.lifetime._checks import (
    CONTENTS,
    LARGE,
    NEGATED,
    NUMBERS,
    expect_intact,
    let_go,
    reuse_memory,
    wake,
)

ENDS = ("closed", "collected")
SHARED_STRINGS = "shared-strings-freed"
SHARED_STRINGS_TITLE = "Freeing a string tensor empties the long strings of the tensors that share its buffer"

# What to keep, and how to read the copy from it afterwards.
Copy = tuple[list[Value], Callable[[], Value]]


def _eager_constant(t: Scenario, held: Value, dtype: str) -> Copy:
    copy = t.step("tensors.wrap", held)
    return [copy], lambda: copy


def _eager_result(t: Scenario, held: Value, dtype: str) -> Copy:
    copy = t.op("Identity", t.step("tensors.wrap", held))
    return [copy], lambda: copy


def _eager_variable(t: Scenario, held: Value, dtype: str) -> Copy:
    variable = t.variable(held)
    return [variable], lambda: t.read(variable)


def _graph_constant(t: Scenario, held: Value, dtype: str) -> Copy:
    with t.graph() as g:
        node = t.step("tensors.wrap", held)
    return [g, node], lambda: g.session().fetch(node)


def _passed_through(t: Scenario, held: Value, dtype: str) -> Copy:
    with t.graph() as g:
        x = t.placeholder(dtype)
        y = t.op("Identity", x)
    result = g.session().fetch(y, {x: held})
    return [result], lambda: result


COPIES = {
    "eager-constant": _eager_constant,
    "eager-result": _eager_result,
    "eager-variable": _eager_variable,
    "graph-constant": _graph_constant,
    "passed-through": _passed_through,
}


@case(
    "copy-outlives-source",
    vary={"copy": COPIES, "content": CONTENTS, "end": ENDS},
    title="A value is lost with the tensor that it was made from",
    handwritten=True,
)
def a_copy_outlives_its_source(t: Scenario, copy: Callable[..., Copy], content: list[Any], end: str) -> None:
    wake(t)
    held, dtype = t.host(content), to_array(content).dtype
    if dtype == "string":
        t.cause, t.title = SHARED_STRINGS, SHARED_STRINGS_TITLE
    kept, read = copy(t, held, dtype)
    if end == "closed":
        t.close(held)
    else:
        let_go(t, *kept)
    reuse_memory(t, content)
    expect_intact(t, "copy", read(), content)


@case(
    "result-outlives-session",
    vary={"source": ("constant", "variable", "computed"), "content": CONTENTS},
    title="A fetched tensor is lost with its session",
    handwritten=True,
)
def a_result_outlives_its_session_and_graph(t: Scenario, source: str, content: list[Any]) -> None:
    with t.graph() as g:
        node = t.read(t.variable(content)) if source == "variable" else t.constant(content)
        if source == "computed":
            node = t.op("Tile", node, [1])
    session = g.session()
    result = session.fetch(node)
    t.close(session)
    t.close(g)
    let_go(t, result)
    reuse_memory(t, content)
    expect_intact(t, "result", result, content)


@case("result-outlives-function", title="A function's result is lost with the function", handwritten=True)
def a_result_outlives_its_function(t: Scenario) -> None:
    function = t.step("lifetime.function", t.block(lambda x: t.op("Neg", x), 1), t.constant(NUMBERS))
    result = t.step("lifetime.invoke", function, t.host(NUMBERS))
    t.close(function)
    let_go(t, result)
    reuse_memory(t, NUMBERS)
    expect_intact(t, "result", result, NEGATED)


@case(
    "view-outlives-tensor",
    title="A view does not keep its tensor from being collected, and then reads freed memory",
    cause="view-after-collection",
    handwritten=True,
)
def a_row_outlives_an_eager_result_that_nobody_closed(t: Scenario) -> None:
    t.fresh = True
    row = t.step("lifetime.row", t.step("tensors.export", t.op("Fill", LARGE, 1.5), "plain"))
    let_go(t, row)
    # Freeing follows a collection on another thread, which a second one gives time to.
    t.collect()
    expect_intact(t, "element", t.step("lifetime.first", row, 1), 1.5)


@case(
    "collected-in-use",
    vary={"subject": ("chain", "variable", "session", "gradient")},
    title="A collection frees something that is still in use",
    handwritten=True,
)
def a_collection_between_steps_changes_nothing(t: Scenario, subject: str) -> None:
    if subject == "chain":
        result = t.op("Neg", NUMBERS)
        let_go(t, result)
        result = t.op("Mul", t.op("Reshape", result, [-1]), -2.0)
        let_go(t, result)
    elif subject == "variable":
        variable = t.variable(NUMBERS)
        let_go(t, variable)
        t.update(variable, "add", NUMBERS)
        let_go(t, variable)
        result = t.read(variable)
    elif subject == "session":
        with t.graph() as g:
            variable = t.variable(NUMBERS)
            update, node = t.update(variable, "add", NUMBERS), t.read(variable)
        session = g.session()
        let_go(t, session, update, node)
        session.run(targets=[update])
        let_go(t, session, node)
        result = session.fetch(node)
    else:
        x = t.constant(NUMBERS)

        def square(x: Value) -> Value:
            y = t.op("Neg", t.op("Square", t.op("Neg", x)))
            let_go(t, y)
            return t.op("Neg", y)

        result = t.gradients(square, [x])[0]
    reuse_memory(t, NUMBERS)
    expect_intact(t, "result", result, [2 * number for number in NUMBERS])
