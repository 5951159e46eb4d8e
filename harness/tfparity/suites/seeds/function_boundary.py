"""A body must behave the same traced as it does when called directly."""

from collections.abc import Callable
from typing import Any

from tfparity.cases import Scenario, Value, case
from tfparity.cases.expectations import Observation

CONTAINERS = ("bare", "list", "tuple", "dict", "extended-list")


def _both_ways(
    t: Scenario,
    body: Callable[..., Any],
    arguments: Callable[[], list[Value]],
    use: Callable[[Value, list[Value]], dict[str, Callable[[], Any]]],
    container: str = "bare",
    traced: str = "traced",
) -> None:
    """Calls `body` directly and traced, puts each result to the same uses, and expects the same of both."""
    for how, label in (("directly", "direct"), (traced, "traced")):
        given = arguments()
        result = t.step("functions.call", t.block(body, len(given)), given, container, how)
        uses = use(result, given)
        for name, using in uses.items():
            with t.attempt(f"{label}.{name}.outcome", compare=False):
                t.observe(f"{label}.{name}", using(), compare=False)
    for name in uses:
        t.expect_equal(f"traced.{name}.outcome", "ok")
        t.expect_equal(f"traced.{name}", Observation(f"direct.{name}"))


def _value(result: Value, given: list[Value]) -> dict[str, Callable[[], Any]]:
    return {"value": lambda: result}


def _written(t: Scenario) -> Value:
    return t.step("functions.array_write", t.step("functions.array_new", 2), 0, t.constant(1.0))


def _finished(t: Scenario, array: Value) -> Value:
    return t.step("functions.array_stack", t.step("functions.array_write", array, 1, t.constant(2.0)))


@case(
    "function-returns-variable",
    vary={"kind": ("resource", "keras"), "container": CONTAINERS},
    title="A variable returned from a traced function is no longer that variable",
)
def a_returned_variable_is_still_the_variable(t: Scenario, kind: str, container: str) -> None:
    def use(result: Value, given: list[Value]) -> dict[str, Callable[[], Any]]:
        def assigned() -> Value:
            t.update(result, "assign", 5.0)
            return t.read(given[0])

        return {
            "kind": lambda: t.step("functions.kind", result),
            "same": lambda: t.step("variables.same", result, given[0]),
            "assigned": assigned,
        }

    _both_ways(t, lambda variable: variable, lambda: [t.variable(1.0, kind)], use, container)


@case(
    "function-returns-tensor-array",
    vary={"container": CONTAINERS},
    title="A tensor array returned from a traced function cannot be written to",
)
def a_returned_tensor_array_can_be_written_to(t: Scenario, container: str) -> None:
    def use(result: Value, given: list[Value]) -> dict[str, Callable[[], Any]]:
        return {"kind": lambda: t.step("functions.kind", result), "written": lambda: _finished(t, result)}

    _both_ways(t, lambda unused: _written(t), lambda: [t.constant(0.0)], use, container)


@case("function-takes-spec", vary={"container": CONTAINERS}, title="A traced function cannot take a tensor spec")
def a_tensor_spec_can_be_an_argument(t: Scenario, container: str) -> None:
    def spec() -> list[Value]:
        return [t.step("functions.spec_new", "float32", [2])]

    _both_ways(t, lambda given: t.step("functions.spec_zeros", given), spec, _value, container)


@case("function-reads-variable", vary={"container": CONTAINERS}, title="A traced function cannot read a variable")
def a_variable_that_is_only_read_gives_its_value(t: Scenario, container: str) -> None:
    _both_ways(t, lambda variable: t.op("Mul", t.read(variable), 2.0), lambda: [t.variable(3.0)], _value, container)


@case("function-stacks-array", vary={"container": CONTAINERS}, title="A traced function cannot stack a tensor array")
def an_array_stacked_inside_gives_its_elements(t: Scenario, container: str) -> None:
    _both_ways(t, lambda unused: _finished(t, _written(t)), lambda: [t.constant(0.0)], _value, container)


@case("function-updates-variable", vary={"how": ("traced", "explicit")}, title="An update in a traced function is lost")
def an_update_made_inside_reaches_the_variable(t: Scenario, how: str) -> None:
    def body(variable: Value, amount: Value) -> Value:
        t.update(variable, "add", amount)
        return t.op("Neg", amount)

    def use(result: Value, given: list[Value]) -> dict[str, Callable[[], Any]]:
        return {"variable": lambda: t.read(given[0])}

    _both_ways(t, body, lambda: [t.variable(10.0), t.constant(2.0)], use, traced=how)
