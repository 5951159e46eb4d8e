"""Memory that the user holds must not be the memory that the graph or an eager tensor computes with."""

from tfparity.cases import Scenario, Value, case

ONES = [1.0, 1.0, 1.0]
KINDS = ("ref", "resource")
ROUTES = ("plain", "raw")

FETCHED = "fetched-variable"
FETCHED_TITLE = "A fetched tensor shares its memory with the session"
UPSTREAM = "tensorflow/java#317"


@case("mutableVariablesTest", title=FETCHED_TITLE, cause=FETCHED, upstream=UPSTREAM)
def the_reporters_test(t: Scenario) -> None:
    def in_steps() -> dict[str, Value]:
        with t.graph() as g:
            given = t.placeholder("float32", [3], "input")
            a = t.variable(ONES, "ref")
            output = t.op("Sum", t.op("Mul", t.read(a), given), 0)
        session = g.session()
        initial = session.fetch(output, {given: ONES})
        fetched = session.fetch(a)
        t.fill(fetched, 3.0)
        t.close(fetched)
        return {"initial": initial, "after": session.fetch(output, {given: ONES})}

    numbers = t.by_binding(java=lambda: t.step("entries.seed_test"), capi=in_steps, others=in_steps)
    initial = t.observe("initial", numbers["initial"])
    t.expect_equal(t.observe("after", numbers["after"]), initial)


@case(FETCHED, vary={"kind": KINDS, "route": ROUTES}, title=FETCHED_TITLE, upstream=UPSTREAM)
def writing_to_a_fetched_variable_leaves_the_graph_alone(t: Scenario, kind: str, route: str) -> None:
    with t.graph() as g:
        weights = t.read(t.variable(ONES, kind))
        total = t.op("Sum", weights, 0)
    session = g.session()

    before = t.observe("before", session.fetch(total))
    t.fill(session.fetch(weights, route=route), 3.0)

    t.expect_equal(t.observe("after", session.fetch(total)), before)


@case("fetched-constant", vary={"route": ROUTES}, title=FETCHED_TITLE, cause=FETCHED, upstream=UPSTREAM)
def writing_to_a_fetched_constant_leaves_the_graph_alone(t: Scenario, route: str) -> None:
    with t.graph() as g:
        ones = t.constant(ONES)
    session = g.session()

    t.fill(session.fetch(ones, route=route), 3.0)

    t.expect_equal(t.observe("again", session.fetch(ones)), ONES)


@case("fetched-result", vary={"route": ROUTES}, title="Writing to a computed result changes the next one")
def writing_to_a_computed_result_leaves_the_graph_alone(t: Scenario, route: str) -> None:
    with t.graph() as g:
        negated = t.op("Neg", t.read(t.variable(ONES)))
    session = g.session()

    t.fill(session.fetch(negated, route=route), 3.0)

    t.expect_equal(t.observe("again", session.fetch(negated)), [-1.0, -1.0, -1.0])


# No binding has both a raw route and true resource variables in a graph.
HELD = {"ref/plain": ("ref", "plain"), "ref/raw": ("ref", "raw"), "resource/plain": ("resource", "plain")}


@case("held-tensor", vary={"held_as": HELD}, title=FETCHED_TITLE, cause=FETCHED, upstream=UPSTREAM)
def a_held_tensor_ignores_a_later_update(t: Scenario, held_as: tuple[str, str]) -> None:
    kind, route = held_as
    with t.graph() as g:
        variable = t.variable(ONES, kind)
        value = t.read(variable)
        increment = t.update(variable, "add", ONES)
    session = g.session()

    held = session.fetch(value, route=route)
    session.run(targets=[increment])

    t.expect_equal(t.observe("held", held), ONES)


@case("fed-array", vary={"kind": KINDS}, title="A variable keeps the memory of the array that was fed to it")
def writing_to_a_fed_array_leaves_the_variable_alone(t: Scenario, kind: str) -> None:
    with t.graph() as g:
        variable = t.variable([0.0, 0.0, 0.0], kind)
        given = t.placeholder("float32", [3])
        assign = t.update(variable, "assign", given)
        total = t.op("Sum", t.read(variable), 0)
    session = g.session()

    array = t.host(ONES)
    session.run(feeds={given: array}, targets=[assign])
    t.fill(array, 3.0)

    t.expect_equal(t.observe("total", session.fetch(total)), 3.0)


@case("eager-input", vary={"made": ("constant", "variable")}, title="An eager value keeps the memory of its source")
def writing_to_an_array_leaves_what_was_made_of_it_alone(t: Scenario, made: str) -> None:
    array = t.host(ONES)
    value = t.step("tensors.wrap", array) if made == "constant" else t.variable(array)

    t.fill(array, 3.0)

    t.expect_equal(t.observe("total", t.op("Sum", value if made == "constant" else t.read(value), 0)), 3.0)


@case(
    "eager-output",
    vary={"source": ("tensor", "variable"), "route": ROUTES},
    title="An eager value can be overwritten through what it exports",
)
def writing_to_an_exported_value_leaves_its_source_alone(t: Scenario, source: str, route: str) -> None:
    ones = t.op("Abs", [-1.0, -1.0, -1.0])
    value = ones if source == "tensor" else t.variable(ones)

    t.fill(t.step("tensors.export", value, route), 3.0)

    t.expect_equal(t.observe("total", t.op("Sum", value if source == "tensor" else t.read(value), 0)), 3.0)
