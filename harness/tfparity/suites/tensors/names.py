"""Whatever names are asked for, and in whatever scopes, each node must get one of its own."""

import functools

from tfparity.cases import Graph, Scenario, Value, case

# `a/x` is x in a scope a, entered anew each time.
SEQUENCES = {
    "repeated": ("x", "x", "x"),
    "punctuated": ("a.b-c_d", "0", ".hidden"),
    "suffix-taken": ("x_1", "x", "x"),
    "suffix-asked": ("x", "x", "x_1"),
    "nested": ("a/b/x", "a/x", "x"),
    "scope-repeated": ("a/x", "a/x"),
    "scope-after-op": ("a", "a/x"),
    "scope-before-op": ("a/x", "a"),
    "scope-is-prefix": ("ab", "a/x", "a/x"),
    "scope-suffix-taken": ("a_1", "a/x", "a/x"),
}


def _node(t: Scenario, path: str, number: int) -> Value:
    scope, nested, rest = path.partition("/")
    if nested:
        return t.step("routes.scope", scope, t.block(functools.partial(_node, t, rest, number)))
    # Only a binding makes names unique, so the C API is no witness: a choice among no bodies is `unsupported`.
    build = functools.partial(t.step, "ops.call", "Neg", [t.constant(-number)], {}, path)
    return t.by_binding(capi=t.by_binding, others=build)[0]


@case(
    "names",
    vary={"paths": SEQUENCES},
    title="A name that is made unique collides with another node's",
    handwritten=True,
)
def every_node_can_be_fetched_by_the_name_that_it_got(t: Scenario, paths: tuple[str, ...]) -> None:
    t.cause = "scope-names" if any("/" in path for path in paths) else "names"
    with t.graph() as g:
        names = [t.step("graphs.name", _node(t, path, number)) for number, path in enumerate(paths)]
    t.expect_equal(t.observe("first", names[0]), f"{paths[0]}:0")
    t.observe("values", g.session().run(names))
    for number in range(len(paths)):
        t.expect_equal(f"values[{number}]", number)


@case(
    "names-after-import",
    vary={"path": ("x", "a/x", "run_20240101120000")},
    title="An imported graph cannot be extended",
    cause="names-after-import",
    handwritten=True,
)
def an_imported_graph_can_be_extended(t: Scenario, path: str) -> None:
    with t.graph() as g:
        _node(t, path, 1)
    imported = Graph(t, t.step("graphs.reimport", g))
    with imported.building():
        added = _node(t, path, 2)
    t.observe("values", imported.session().run([f"{path}:0", added]))
    t.expect_equal("values[0]", 1)
    t.expect_equal("values[1]", 2)


@case(
    "names-of-imported-nodes",
    vary={"name": ("x", "init", "InitialState", "InitializeTableV2", "save", "Variable")},
    title="A node of an imported graph is run unasked, because of its name",
    cause="imported-node-run-by-name",
    handwritten=True,
)
def a_session_runs_only_what_is_asked_whatever_the_rest_is_called(t: Scenario, name: str) -> None:
    with t.graph() as g:
        t.step("ops.call", "Neg", [t.placeholder("float32", None, "unfed")], {}, name)
        _node(t, "wanted", 1)
    t.expect_equal(t.observe("value", Graph(t, t.step("graphs.reimport", g)).session().fetch("wanted:0")), 1)
