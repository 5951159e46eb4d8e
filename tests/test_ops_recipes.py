"""The recipes and rules of the ops and gradients suites, against the real reference."""

import numpy as np
import pytest
from msgspec import structs
from ops_exemptions import why_always_set, why_inert

from tfparity.cases.arrays import to_array, to_numpy
from tfparity.execution.host import Host
from tfparity.judge.verdict import judge
from tfparity.program import Outcome, encode
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.suites.coverage import coverage
from tfparity.suites.gradients import generated as gradients
from tfparity.suites.gradients._function import pattern
from tfparity.suites.ops import generated as ops
from tfparity.suites.ops._allowed import recipes, written
from tfparity.suites.ops._calls import uses
from tfparity.suites.ops._catalogue import catalogue
from tfparity.suites.ops._recipe import Change, x
from tfparity.suites.ops._scenario import variant
from tfparity.suites.ops._values import generate
from tfparity.target import Target

UNSAFE = {
    "ReadFile",
    "WriteFile",
    "MatchingFiles",
    "SaveV2",
    "RestoreV2",
    "DebugIdentityV2",
    "ImmutableConst",
    "Abort",
    "Send",
}
ADDRESSES = {"vocab_file", "descriptor_source", "debug_ops_spec", "debug_urls"}


class Reference:
    def __init__(self, host):
        self.host = host
        self.worker = host.worker()

    def ask(self, program, binding=None):
        if not self.worker.alive:
            self.worker = self.host.worker()
        return next(self.worker.run([program]))


@pytest.fixture(scope="module")
def reference():
    host = Host(Target(install(parse_spec("python")), "cpu"))
    yield Reference(host)
    host.close()


@pytest.fixture(scope="module")
def plans(reference):
    return {op: list(ops.plan(d)) for op, d in catalogue(reference).items() if recipes(d)}


def variants(suite, op, reference):
    case = next(case for case in suite.generate(reference) if case.name == op)
    return {variant.name: variant for variant in case.variants(reference)}


def test_the_first_call_of_every_op_gives_a_value(reference, plans):
    known = catalogue(reference)
    outcomes = {op: reference.ask(variant(known, *plan[0]).program) for op, plan in plans.items()}

    assert len(outcomes) > 850
    assert {op: o.failure or o.detail for op, o in outcomes.items() if o.failure or o.status != "ran"} == {}


def test_no_call_can_name_a_file_or_an_address(plans):
    assert not UNSAFE & plans.keys()
    assert not ADDRESSES & {name for plan in plans.values() for use, _, _ in plan for name in use.call.attributes}


def is_given(attribute, use, typing):
    return attribute.name in use.call.attributes or typing.dtypes.get(attribute.name) not in (None, attribute.default)


def optional_attributes(reference, plans):
    known = catalogue(reference)
    return [(op, attribute) for op in plans for attribute in known[op].settable.values() if attribute.optional]


def matters(reference, attribute, use, typing, mode):
    """Whether the reference answers otherwise once the attribute is taken away."""
    rest = {name: value for name, value in use.call.attributes.items() if name != attribute.name}
    bare = structs.replace(use, call=structs.replace(use.call, attributes=rest))
    usual = typing.dtypes | ({attribute.name: attribute.default} if attribute.kind == "type" else {})
    given = variant(catalogue(reference), use, typing, mode)
    without = variant(catalogue(reference), bare, structs.replace(typing, dtypes=usual), mode).program
    return judge(given, reference.ask(without), reference.ask(given.program)).failing


def test_every_optional_attribute_changes_a_result_or_says_why_not(reference, plans):
    asked = [(op, a) for op, a in optional_attributes(reference, plans) if not why_inert(op, a.name)]
    inert = [
        f"{op}.{attribute.name}"
        for op, attribute in asked
        if not why_always_set(op, attribute.name)
        and not any(matters(reference, attribute, *entry) for entry in plans[op] if is_given(attribute, *entry[:2]))
    ]
    assert len(asked) > 650
    assert inert == []


def test_every_optional_attribute_is_left_out_once(reference, plans):
    always = [
        (op, attribute.name)
        for op, attribute in optional_attributes(reference, plans)
        if all(is_given(attribute, use, typing) for use, typing, _ in plans[op])
    ]
    assert [entry for entry in always if not why_always_set(*entry)] == []


def test_no_change_is_misspelled(reference):
    known = catalogue(reference)
    used, every = set(), set()
    for op, entries in written().items():
        names = {*known[op].settable, *(argument.name for argument in known[op].inputs)} if op in known else set()
        for change in (other for entry in entries for other in entry.others if isinstance(other, Change)):
            every |= change.values.keys()
            used |= change.values.keys() & names
    assert every == used


def test_variant_names_are_unique(plans):
    for plan in plans.values():
        assert len({(use.name, typing.name, mode) for use, typing, mode in plan}) == len(plan)


def test_a_reduction_is_varied_by_rule(reference):
    names = variants(ops, "Sum", reference).keys()

    assert {f"plain/float32/{mode}" for mode in ("eager", "graph", "fed", "unranked", "variable")} <= names
    assert {
        "plain/bfloat16/eager",
        "plain/Tidx=int64/eager",
        "reduction_indices=-1,keep_dims=True/int32/eager",
    } <= names


def test_an_op_needs_no_recipe_when_its_definition_is_enough(reference):
    assert "TanhGrad" not in written()
    assert len(uses(catalogue(reference)["TanhGrad"], recipes(catalogue(reference)["TanhGrad"]))) > 3


def test_programs_are_the_same_each_time(reference):
    first, second = ([encode(v.program) for v in variants(ops, "Conv2D", reference).values()] for _ in range(2))
    assert first == second


@pytest.mark.parametrize("op", ["Add", "ConcatV2", "MatMul", "ResourceApplyAdam", "MirrorPad"])
def test_invalid_calls_are_refused(reference, op):
    invalid = [v for name, v in variants(ops, op, reference).items() if name.startswith("invalid:")]

    assert invalid
    assert all(reference.ask(variant.program).failure.kind != "broke" for variant in invalid)


def changed(outcome, label, change):
    return Outcome("ran", outcome.seen | {label: to_array(change(to_numpy(outcome.seen[label])))})


def test_singular_vectors_may_have_either_sign(reference):
    variant = variants(ops, "Svd", reference)["plain/float32/eager"]
    outcome = reference.ask(variant.program)
    one_flipped = changed(outcome, "output1", np.negative)

    assert judge(variant, changed(one_flipped, "output2", np.negative), outcome).verdict == "match"
    assert judge(variant, one_flipped, outcome).verdict == "differs"


def test_a_smooth_gradient_is_held_to_pythons(reference):
    variant = variants(gradients, "Tanh", reference)["plain/float32/graph"]
    outcome = reference.ask(variant.program)

    assert judge(variant, changed(outcome, "gradient0", lambda g: g * np.float32(1.01)), outcome).verdict == "differs"


def test_at_a_kink_either_side_is_valid_and_nothing_else(reference):
    variant = variants(gradients, "Relu", reference)["ties8/float32/graph"]
    outcome = reference.ask(variant.program)
    inputs = to_numpy(generate(x(8, pattern="ties"), "float32", 0))
    upstream = pattern((8,), 0).astype(np.float32)

    assert (inputs == 0).any()
    assert judge(variant, changed(outcome, "gradient0", lambda _: upstream * (inputs >= 0)), outcome).verdict == "match"
    assert judge(variant, changed(outcome, "gradient0", lambda _: upstream), outcome).verdict == "violates"


def test_coverage_lists_an_op_that_has_no_wrapper(reference):
    found = coverage(reference, "java", {"Abs"}, "ops", {"Abs"}, {"AddV2": "no wrapper"}, {"Abs", "AddV2"})
    assert found.unsupported == {"AddV2": "no wrapper"}


def test_coverage_gives_every_exposed_op_a_place(reference):
    exposed = {"Abs", "Cos", "FFT", "ReadFile", "TextLineDataset", "WindowDataset", "CudnnRNN", "Unheard"}
    found = coverage(reference, "java", exposed, "ops", {"Abs"}, {"FFT": "no complex64"}, {"Abs", "FFT"})

    assert (found.compared, found.unsupported) == (("Abs",), {"FFT": "no complex64"})
    assert found.not_covered == {
        "Cos": "not selected in this run",
        "CudnnRNN": "no CPU kernel in the reference",
        "ReadFile": "unsafe: touches files",
        "TextLineDataset": "unsafe: touches files",
        "Unheard": "the reference has no such op",
        "WindowDataset": "a part of tf.data with no recipe",
    }
    assert coverage(reference, "java", {"Abs", "ReadFile"}, "gradients", set(), {}, set()).not_covered.keys() == {"Abs"}
