"""Causes follow from what a variant does, and the built-in cases hand nobody the answer."""

import pytest
from msgspec import structs

from tfparity.bindings import BINDINGS
from tfparity.cases import Case, Scenario
from tfparity.cases.arrays import to_array
from tfparity.cases.records import Traits
from tfparity.judge.causes import cause_of
from tfparity.judge.verdict import judge
from tfparity.program import Failure, Outcome, steps_of
from tfparity.suites.needs import having
from tfparity.suites.tensors import routes, views

pytestmark = pytest.mark.fast

ADD = Case("Add", lambda _: (), "Add is wrong", "ops", op="Add")
WRONG = Outcome("ran", {"x": to_array(2.0)})


def cause(binding, traits, outcome=WRONG, *, graph=False, name="", declared=""):
    t = Scenario()
    t.cause = declared
    if graph:
        t.step("graphs.new")
    variant = structs.replace(t.variant(name), traits=traits)
    return cause_of(ADD, variant, judge(variant, outcome, Outcome("ran", {"x": to_array(1.0)})), binding).name


def test_a_bindings_rule_holds_for_it_alone_and_comes_before_a_declared_cause():
    rounding = Traits("bfloat16", move="round")
    assert cause("java", rounding, declared="mine") == "bfloat16-truncated"
    assert cause("dotnet", rounding, declared="mine") == "mine"


@pytest.mark.parametrize("binding", BINDINGS)
def test_the_program_tells_the_mode_and_the_name_does_not(binding):
    empty = Traits(features=frozenset({"empty-list"}))
    assert cause(binding, empty, name="graph") == "ops/eager-empty-input-list"
    assert cause(binding, empty, graph=True, name="invalid:x-as-string/float32/eager") == "ops/Add"


def test_a_refused_dtype_is_the_cores_only_if_the_variant_asked_for_it():
    refusal = Failure("refused", "Error", "Value for attr 'T' of half is not in the list of allowed values")
    outcome = Outcome("ran", failure=refusal)
    assert cause("java", Traits("float16"), outcome) == "ops/dtype-without-kernel"
    assert cause("java", Traits("float32"), outcome) == "ops/Add"


def test_a_need_that_no_binding_meets_does_not_select_them_all():
    assert having("eager-variables") == ("python", "dotnet")
    assert having("eager-variables", "tensor-sizes") == ("python",)


def test_only_its_own_binding_takes_a_route():
    for case in (*routes.generate(None), *views.generate(None)):
        for variant in case.variants(None):
            choices = [step for step in steps_of(variant.program.steps) if step.verb == "flow.by_binding"]
            assert {tuple(step.arguments[0].fields) for step in choices} == {case.bindings}, (case.name, variant.name)
