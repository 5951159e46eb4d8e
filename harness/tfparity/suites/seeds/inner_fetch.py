"""A node inside a loop body or a branch has no single value, so fetching it must be refused."""

from tfparity.cases import Graph, Scenario, Value, case

FORMS = ("dataflow", "functional")
BRANCHES = {"taken": True, "untaken": False}
STARTS = {"no-iteration": 5, "one-iteration": 4, "two-iterations": 3}

CAUSE = "inner-fetch"
TITLE = "A node inside a loop or a branch can be fetched"


def _branch(t: Scenario, taken: bool, form: str) -> tuple[Graph, Value, Value]:
    inner = []

    def doubled(x: Value) -> Value:
        inner.append(t.op("Mul", x, 2.0))
        return inner[0]

    with t.graph() as g:
        result = t.cond(t.constant(taken), doubled, lambda x: t.op("Add", x, 100.0), t.constant(3.0), form)
    return g, result, inner[0]


def _loop(t: Scenario, start: int, form: str) -> tuple[Graph, Value, Value]:
    inner = []

    def incremented(x: Value) -> Value:
        inner.append(t.op("Add", x, 1))
        return inner[0]

    with t.graph() as g:
        result = t.loop(lambda x: t.op("Less", x, 5), incremented, t.constant(start), form)
    return g, result, inner[0]


def _expect_refusal(t: Scenario, g: Graph, inner: Value) -> None:
    session = g.session()
    with t.attempt("fetch") as fetching:
        t.observe("inner", session.fetch(inner))
    t.expect_refused(fetching)


@case("inner-fetch-branch", vary={"form": FORMS, "taken": BRANCHES}, title=TITLE, cause=CAUSE)
def fetching_from_a_branch_is_refused(t: Scenario, form: str, taken: bool) -> None:
    g, _, inner = _branch(t, taken, form)
    _expect_refusal(t, g, inner)


@case("inner-fetch-loop", vary={"form": FORMS, "start": STARTS}, title=TITLE, cause=CAUSE)
def fetching_from_a_loop_is_refused(t: Scenario, form: str, start: int) -> None:
    g, _, inner = _loop(t, start, form)
    _expect_refusal(t, g, inner)


@case("inner-fetch-imported", vary={"where": (*BRANCHES, *STARTS)}, title=TITLE, cause=CAUSE)
def the_guard_survives_export_and_import(t: Scenario, where: str) -> None:
    g, _, inner = _branch(t, BRANCHES[where], "dataflow") if where in BRANCHES else _loop(t, STARTS[where], "dataflow")
    _expect_refusal(t, Graph(t, t.step("graphs.reimport", g)), t.step("graphs.name", inner))


@case("branch-result", vary={"form": FORMS, "taken": BRANCHES}, title="A branch in a graph gives the wrong result")
def a_branchs_own_result_is_fetchable(t: Scenario, form: str, taken: bool) -> None:
    g, result, _ = _branch(t, taken, form)
    t.expect_equal(t.observe("result", g.session().fetch(result)), 6.0 if taken else 103.0)


@case("loop-result", vary={"form": FORMS}, title="The result of a loop in a graph cannot be fetched")
def a_loops_own_result_is_fetchable(t: Scenario, form: str) -> None:
    with t.graph() as g:
        result = t.loop(lambda x: t.op("Less", x, 5), lambda x: t.constant(10), t.constant(4), form)
    t.expect_equal(t.observe("result", g.session().fetch(result)), 10)
