"""The api suite's cases for TensorFlow.NET, against a real build and a real Python."""

from pathlib import Path

import numpy as np
import pytest

from tfparity.cases.arrays import to_numpy
from tfparity.engine.selection import suite_cases
from tfparity.execution.host import Host
from tfparity.judge.verdict import judge
from tfparity.program import SYMBOLIC
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.suites.api._calls import tf
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.api.dotnet._mirror import EAGER, mirror, on, refused
from tfparity.target import Target

M = tensor([[1.0, 2.0], [3.0, 5.0]])


def serve(spec):
    host = Host(Target(install(parse_spec(spec)), "cpu"))
    workers = [host.worker()]

    def run(variant):
        if not workers[-1].alive:
            workers.append(host.worker())
        return next(workers[-1].run([variant.program]))

    yield run
    host.close()


@pytest.fixture(scope="module")
def in_python():
    yield from serve("python")


@pytest.fixture(scope="module")
def in_dotnet(dotnet_spec):
    yield from serve(dotnet_spec)


@pytest.fixture(scope="module")
def variants():
    """By case, but for the one that has the reference save its input first."""
    cases = [case for case in suite_cases("api", None) if case.bindings == ("dotnet",)]
    assert len({case.name for case in cases}) == len(cases)
    return {case.name: list(case.variants(None)) for case in cases if case.name != "tf.saved_model.load"}


def each_call_once(variants):
    """Every call, in the first of its modes, but for the few that take a process or gigabytes."""
    calls = {}
    for name, listed in variants.items():
        for variant in listed:
            if not (variant.program.fresh or variant.undefined):
                calls.setdefault((name, variant.name.rpartition("/")[0]), variant)
    return calls.items()


def only(case):
    (variant,) = case.variants(None)
    return variant


def test_variants_have_names_of_their_own(variants):
    assert [name for name, listed in variants.items() if len({v.name for v in listed}) < len(listed)] == []


def test_python_accepts_every_call_but_the_invalid_ones(variants, in_python):
    # A slip in a table would be refused on both sides, and pass for a match.
    wrong = []
    for (name, call), variant in each_call_once(variants):
        outcome = in_python(variant)
        if outcome.status != "ran" or (outcome.failure is not None) != call.startswith("invalid:"):
            wrong.append((name, call, outcome.failure or outcome.detail))
    assert wrong == []


def test_every_call_fits_a_signature_and_most_functions_give_a_value(variants, in_python, in_dotnet):
    agreeing = set()
    for (name, call), variant in each_call_once(variants):
        outcome = in_dotnet(variant)
        assert outcome.status != "harness-error", (name, call, outcome.detail)
        assert outcome.status != "unsupported" or "does not implement" in outcome.detail, (name, call, outcome.detail)
        valued = outcome.status == "ran" and not outcome.failure
        if valued and name not in agreeing and judge(variant, outcome, in_python(variant)).verdict == "match":
            agreeing.add(name)
    assert len(agreeing) >= 250


def test_an_ignored_argument_is_found_and_its_default_is_clean(in_python, in_dotnet):
    last, first = (only(mirror(tf.nn.softmax, on(M, axis=axis), modes=EAGER)) for axis in (-1, 0))

    assert judge(last, in_dotnet(last), in_python(last)).verdict == "match"
    assert judge(first, in_dotnet(first), in_python(first)).verdict == "differs"
    np.testing.assert_allclose(to_numpy(in_dotnet(first).seen["result"]).sum(axis=1), 1, rtol=1e-6)
    np.testing.assert_allclose(to_numpy(in_python(first).seen["result"]).sum(axis=0), 1, rtol=1e-6)


def test_a_misspelled_option_is_not_taken_for_an_ignored_one(in_dotnet):
    outcome = in_dotnet(only(mirror(tf.nn.softmax, on(M, axsi=0), modes=EAGER)))

    assert outcome.status == "unsupported"
    assert "axsi" in outcome.detail


def test_a_swallowed_error_is_found(in_python, in_dotnet):
    variant = only(mirror(tf.add, refused(numbers(2), numbers(3)), modes=EAGER))
    outcome = in_dotnet(variant)

    assert outcome.seen == {"result": SYMBOLIC}
    assert judge(variant, outcome, in_python(variant)).verdict == "differs"


def test_the_wrong_branch_is_found_in_a_graph_only(variants, in_python, in_dotnet):
    verdicts = {v.name: judge(v, in_dotnet(v), in_python(v)).verdict for v in variants["tf.cond"]}

    assert {name for name, verdict in verdicts.items() if verdict != "match"} == {
        "bool[],function,function/graph",
        "bool[],function,function/fed",
    }


def test_the_manual_lists_every_deliberate_difference(variants):
    manual = (Path(__file__).parents[1] / "docs/suites/api-dotnet.md").read_text()

    assert [name for name, listed in variants.items() if listed[0].deliberate and f"`{name}`" not in manual] == []
