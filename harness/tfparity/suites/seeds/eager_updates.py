"""Eager variable updates have no output: they return nothing, update the variable, and leave no handle behind."""

from tfparity.cases import Scenario, Value, case

UPSTREAM = "SciSharp/TensorFlow.NET@784b1ebee9bb"

# From 10, with an operand of 2 and a learning rate of 0.5.
UPDATED = {
    "AssignVariableOp": 2.0,
    "AssignAddVariableOp": 12.0,
    "AssignSubVariableOp": 8.0,
    "ResourceApplyGradientDescent": 9.0,
}

ELEMENTS = 1 << 17
REPEATS = 64


def _apply(t: Scenario, op: str, variable: Value, operand: Value) -> Value:
    operands = [t.constant(0.5), operand] if op == "ResourceApplyGradientDescent" else [operand]
    return t.step("variables.apply", op, variable, operands)


@case("eager-update", vary={"op": tuple(UPDATED)}, title="An eager variable update misbehaves", upstream=UPSTREAM)
def an_update_returns_nothing_and_changes_the_variable(t: Scenario, op: str) -> None:
    variable = t.variable(10.0)

    t.expect_equal(t.observe("returned", _apply(t, op, variable, t.constant(2.0))), None)
    t.expect_equal(t.observe("variable", t.read(variable)), UPDATED[op])


@case("eager-update-repeated", title="Repeated eager variable updates leak", upstream=UPSTREAM)
def repeats_with_collection_and_double_disposal_neither_crash_nor_leak(t: Scenario) -> None:
    variable = t.variable(t.op("Fill", [ELEMENTS], 10.0))

    def allocated_after(label: str, repeats: int) -> str:
        with t.repeat(repeats):
            for op in UPDATED:
                operand = t.op("Fill", [ELEMENTS], 2.0)
                _apply(t, op, variable, operand)
                t.close(operand)
                t.close(operand)
        t.collect()
        return t.observe(label, t.step("leaks.allocated_bytes"), compare=False).label

    # Losing the operands of even one of the four ops would grow the process by twice this.
    allowance = REPEATS * ELEMENTS * 4 // 2
    warm, later = allocated_after("warm", 4), allocated_after("later", REPEATS)
    t.expect_equal(t.derive("leaks", lambda start, end: end - start > allowance, warm, later), False)
    t.expect_equal(t.observe("variable", t.op("Max", t.read(variable), 0)), 1.0)


@case("eager-update-wrong-shape", title="An eager variable update swallows the core's error")
def an_update_of_the_wrong_shape_is_refused(t: Scenario) -> None:
    variable = t.variable([10.0, 10.0])
    with t.attempt("update") as updating:
        t.observe("returned", _apply(t, "AssignAddVariableOp", variable, t.constant([1.0, 2.0, 3.0])))
    t.expect_refused(updating)
