"""The ways of calling a session: what can be fetched, fed and targeted, and how it is named."""

from typing import Any

import numpy as np

from tfparity.cases import Graph, Outputs, Scenario, Value, case
from tfparity.suites.needs import given, having

FORMS = ("object", "tensor-name", "op-name")
KINDS = ("ref", "resource")
LONG = [b"a string too long to be stored inside the tensor", b"short"]


def _named(t: Scenario, name: str, op: str, *inputs: Any, **attributes: Any) -> Outputs:
    return Outputs(t.step("ops.call", op, [t.operand(item) for item in inputs], attributes, name).ref)


def _refer(t: Scenario, form: str, node: Value, name: str) -> Value | str:
    """Not every binding takes an op's name for its first output: Python runs the op and returns None."""
    if form == "op-name":
        first_output = dict.fromkeys(("capi", "others"), lambda: f"{name}:0")
        return t.by_binding(**given("fetch-by-op-name", lambda: name), **first_output)
    return node if form == "object" else f"{name}:0"


def _negation(t: Scenario) -> tuple[Graph, Value, Value]:
    with t.graph() as g:
        x = t.placeholder("float32", [2], "x")
        y = _named(t, "y", "Neg", x)[0]
    return g, x, y


@case("session-names", vary={"feed": FORMS, "fetch": FORMS}, title="A node cannot be fed or fetched by its name")
def a_node_is_fed_and_fetched_by_object_or_by_name(t: Scenario, feed: str, fetch: str) -> None:
    g, x, y = _negation(t)
    result = g.session().fetch(_refer(t, fetch, y, "y"), {_refer(t, feed, x, "x"): [1.0, 2.0]})
    t.expect_equal(t.observe("y", result), [-1.0, -2.0])


@case(
    "session-target",
    vary={"form": FORMS},
    title="A target cannot be given by name",
    cause="target-by-name",
    upstream="tensorflow/java#387",
)
def a_target_runs_once_however_it_is_named(t: Scenario, form: str) -> None:
    with t.graph() as g:
        counter = t.variable(1.0, "ref")
        increment = _named(t, "x", "AssignAdd", counter, 2.0)[0]
    session = g.session()
    session.run(targets=[{"object": increment, "tensor-name": "x:0", "op-name": "x"}[form]])
    t.expect_equal(t.observe("counter", session.fetch(counter)), 3.0)


@case("session-target-and-fetch", vary={"kind": KINDS, "times": (1, 2)}, title="A target beside a fetch is mishandled")
def a_target_runs_once_and_adds_no_result(t: Scenario, kind: str, times: int) -> None:
    with t.graph() as g:
        counter = t.variable(1.0, kind)
        value, increment, other = t.read(counter), t.update(counter, "add", 2.0), t.constant(5)
    session = g.session()
    t.observe("results", session.run([other], targets=[increment] * times))
    t.expect_equal("results[0]", 5)
    t.expect_equal(t.observe("counter", session.fetch(value)), 3.0)


@case("session-outputs", vary={"form": FORMS[:2], "use": ("fetch", "feed")}, title="An op's later outputs are mixed up")
def each_output_of_an_op_has_its_own_index(t: Scenario, form: str, use: str) -> None:
    with t.graph() as g:
        parts = _named(t, "parts", "Unpack", list(range(12)), num=12)
        difference = t.op("Sub", parts[11], parts[1])
    nodes = {index: parts[index] if form == "object" else f"parts:{index}" for index in (11, 0, 1)}
    if use == "feed":
        t.expect_equal(t.observe("difference", g.session().fetch(difference, {nodes[11]: 50})), 49)
        return
    t.observe("parts", g.session().run(list(nodes.values())))
    for position, index in enumerate(nodes):
        t.expect_equal(f"parts[{position}]", index)


@case("session-several", vary={"count": (2, 40)}, title="Several fetches or feeds come in the wrong order")
def results_come_in_the_order_of_the_fetches(t: Scenario, count: int) -> None:
    contents = [[index, float(index), str(index).encode()][index % 3] for index in range(count)]
    with t.graph() as g:
        inputs = [t.placeholder(("int32", "float32", "string")[index % 3]) for index in range(count)]
        outputs = [t.op("Identity", x) for x in inputs]
    t.observe("results", g.session().run(outputs[::-1], dict(zip(inputs, contents, strict=True))))
    for position, content in enumerate(reversed(contents)):
        t.expect_equal(f"results[{position}]", content)


@case(
    "session-repeated-fetch",
    vary={"first": FORMS, "second": FORMS},
    title="A node cannot be fetched twice in a run",
    cause="repeated-fetch",
)
def a_node_that_is_fetched_twice_comes_twice(t: Scenario, first: str, second: str) -> None:
    g, x, y = _negation(t)
    t.observe("results", g.session().run([_refer(t, first, y, "y"), _refer(t, second, y, "y")], {x: [1.0, 2.0]}))
    t.expect_equal("results[0]", [-1.0, -2.0])
    t.expect_equal("results[1]", [-1.0, -2.0])


@case("session-feeds", vary={"fed": ("intermediate", "constant", "unused", "default")}, title="A feed is mishandled")
def any_node_can_be_fed_for_one_run(t: Scenario, fed: str) -> None:
    with t.graph() as g:
        nodes = {"constant": t.constant(2.0), "unused": t.placeholder("float32")}
        nodes["default"] = t.op("PlaceholderWithDefault", nodes["constant"], shape=[])
        nodes["intermediate"] = t.op("Identity", nodes["default"])
        result = t.op("Neg", nodes["intermediate"])
    session = g.session()
    t.expect_equal(t.observe("fed", session.fetch(result, {nodes[fed]: 7.0})), -2.0 if fed == "unused" else -7.0)
    t.expect_equal(t.observe("next", session.fetch(result)), -2.0)


@case(
    "session-fetch-again",
    vary={"source": ("constant", "variable", "feed"), "content": {"numbers": [1.5, 2.5], "strings": LONG}},
    title="Closing a fetched tensor damages what it was fetched from",
)
def closing_a_result_leaves_its_source_alone(t: Scenario, source: str, content: list[Any]) -> None:
    if content is LONG:  # That series frees a long string twice.
        t.undefined, t.fresh = ("java@0.3",), True
    held = t.host(content)
    with t.graph() as g:
        origin = t.read(t.variable(content)) if source == "variable" else t.constant(content)
        # The core refuses to fetch what is fed.
        node = t.op("Identity", origin)
    session, feeds = g.session(), {origin: held} if source == "feed" else None
    with t.repeat(3):
        t.close(session.fetch(node, feeds))
    t.expect_equal(t.observe("again", session.fetch(node, feeds)), content)
    t.expect_equal(t.observe("held", held), content)


@case(
    "session-fetch-variable",
    vary={"kind": KINDS, "read": ("no-read", "read-after")},
    title="A resource variable cannot be fetched unless a read of it was built first",
)
def fetching_a_variable_gives_its_value(t: Scenario, kind: str, read: str) -> None:
    with t.graph() as g:
        variable = t.variable(7.5, kind)
        if read == "read-after":
            t.read(variable)
    t.expect_equal(t.observe("value", g.session().fetch(variable)), 7.5)


@case(
    "session-fetch-handle",
    vary={"form": FORMS},
    title="A resource variable cannot be fetched",
    upstream="tensorflow/java#260",
    bindings=having("fetch-by-handle"),
)
def fetching_a_handle_that_is_read_first_gives_its_value(t: Scenario, form: str) -> None:
    """A binding that takes the handle for the variable fetches its read, as the reference and the C API do here."""
    with t.graph() as g:
        handle = _named(t, "v", "VarHandleOp", dtype="float32", shape=[], shared_name="v")[0]
        read = t.op("ReadVariableOp", handle, dtype="float32")
        assign = t.outputs("AssignVariableOp", handle, 7.5)
    session = g.session()
    session.run(targets=[assign])
    variable = t.by_binding(
        **given("fetch-by-handle", lambda: _refer(t, form, handle, "v")), capi=lambda: read, others=lambda: read
    )
    t.expect_equal(t.observe("value", session.fetch(variable)), 7.5)


# A target is an op, so which of its outputs the name picks does not matter.
BAD_NAMES = {"fetch": ("fetch", "z:0"), "feed": ("feed", "z:0"), "target": ("target", "z")} | {
    f"{use}-past-the-end": (use, "y:1") for use in ("fetch", "feed")
}


@case("session-bad-name", vary={"bad": BAD_NAMES}, title="A name that no node has is not refused")
def a_name_that_no_node_has_is_refused(t: Scenario, bad: tuple[str, str]) -> None:
    use, name = bad
    g, x, y = _negation(t)
    session = g.session()
    feeds: dict[Any, Any] = {x: [1.0, 2.0]} | ({name: [3.0, 4.0]} if use == "feed" else {})
    with t.attempt("run") as running:
        session.run([name if use == "fetch" else y], feeds, [name] if use == "target" else [])
    t.expect_refused(running)


@case("session-other-graph", vary={"use": ("fetch", "feed")}, title="A node of another graph is taken for its namesake")
def a_node_of_another_graph_is_refused(t: Scenario, use: str) -> None:
    (g, x, y), (_, other_x, other_y) = _negation(t), _negation(t)
    session = g.session()
    with t.attempt("run") as running:
        session.fetch(other_y if use == "fetch" else y, {other_x if use == "feed" else x: [1.0, 2.0]})
    t.expect_refused(running)


@case("session-missing-feed", title="A missing feed is not refused, or spoils the session")
def a_missing_feed_is_refused_and_the_session_goes_on(t: Scenario) -> None:
    g, x, y = _negation(t)
    session = g.session()
    with t.attempt("run") as running:
        session.fetch(y)
    t.expect_refused(running)
    t.expect_equal(t.observe("next", session.fetch(y, {x: [1.0, 2.0]})), [-1.0, -2.0])


@case("session-state", vary={"kind": KINDS}, title="Two sessions of one graph share a variable")
def each_session_has_its_own_variables(t: Scenario, kind: str) -> None:
    with t.graph() as g:
        counter = t.variable(1.0, kind)
        value, increment = t.read(counter), t.update(counter, "add", 2.0)
    one, other = g.session(), g.session()
    one.run(targets=[increment])
    t.expect_equal(t.observe("one", one.fetch(value)), 3.0)
    t.expect_equal(t.observe("other", other.fetch(value)), 1.0)


@case(
    "session-size-from-shape",
    vary={"op": ("Reshape", "Squeeze", "Sum"), "shape": {"static": [2, 3], "batched": [-1, 3]}},
    title="The graph optimizer takes a scalar that was made from a shape for a vector",
    cause="optimised-size",
)
def a_size_that_is_worked_out_in_the_graph_keeps_its_rank(t: Scenario, op: str, shape: list[int]) -> None:
    """A session folds such arithmetic away. The metrics of tensorflow-framework are built on it."""
    with t.graph() as g:
        x = t.placeholder("float32", shape)
        rows = t.op("Slice", t.op("Shape", x), [0], [1])
        others: dict[str, list[Any]] = {"Reshape": [np.zeros(0, np.int64)], "Squeeze": [], "Sum": [0]}
        tiled = t.op("Tile", x, t.op("Pack", [t.constant(1), t.op(op, rows, *others[op])]))
    t.expect_equal(t.observe("tiled", g.session().fetch(tiled, {x: [[1.0] * 3] * 2})), [[1.0] * 6] * 2)
