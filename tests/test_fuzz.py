"""Chains are valid, faults are told apart, and a search on a real binding ends in a file that replays."""

import contextlib

import pytest
from hypothesis import given, settings

from tfparity.execution.lane import LocalLane
from tfparity.fuzzing.casefile import variant_of
from tfparity.fuzzing.chain import chain_of
from tfparity.fuzzing.operations import OPERATIONS
from tfparity.fuzzing.plans import PLANS, Move, Plan
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.target import Target


@pytest.fixture(scope="module")
def python():
    with contextlib.closing(LocalLane(Target(install(parse_spec("python")), "cpu"))) as lane:
        yield lambda plan: lane.submit([variant_of(chain_of(plan)).program]).result()[0]


@settings(max_examples=150)
@given(plan=PLANS)
def test_python_runs_every_chain(python, plan):
    outcome = python(plan)
    assert (outcome.status, outcome.failure) == ("ran", None), "\n".join(chain_of(plan).body)
    assert outcome.seen


@pytest.mark.parametrize("op", OPERATIONS)
def test_each_op_has_the_shape_that_its_rule_says(python, op):
    # AddN takes a second input of the predicted shape, and does not broadcast.
    for choice in (0, 4, 23, 43):
        moves = (Move("input", choice=3), Move(op, choice=choice), Move("AddN"))
        assert op in chain_of(Plan("eager", moves)).traits
        assert python(Plan("eager", moves)).failure is None


def test_steps_that_nothing_observes_are_left_out():
    chain = chain_of(Plan("eager", (Move("input"), Move("Neg"), Move("update"), Move("Sin", pick=1))))
    assert (chain.steps, chain.traits) == (2, {"eager", "Sin"})


def test_a_collection_before_anything_that_is_used_is_left_out():
    chain = chain_of(Plan("graph", (Move("input"), Move("collect"), Move("input"))))
    assert chain.traits == {"graph"}
    assert variant_of(chain).program.steps[0].verb == "graphs.new"


def test_two_reads_of_a_variable_are_told_from_one_value_fetched_twice():
    reads = (Move("input"), Move("variable"), Move("read"), Move("read"))
    both, one = (chain_of(Plan("graph", (*reads, Move("observe", choice=1, other=back)))).traits for back in (1, 0))
    assert (both - one, one - both) == ({"read-twice"}, {"observed-twice"})


def test_a_search_is_repeatable_and_its_file_replays(tfparity):
    search = ("fuzz", "--binding", "java", "--seed", "1", "--stop-after", "2", "--no-reproducers")
    new = tfparity(*search, "--no-known")
    assert new.status == 1, new.output
    file = new.out / "fuzz_1.py"
    source, findings = file.read_text(), {finding["id"] for finding in new.run["findings"]}
    assert len(findings) == 2
    assert all(int(line.split()[1]) <= 5 for line in source.splitlines() if line.startswith("# "))

    replayed = tfparity("run", "--binding", "java", "--cases", file, "--no-known", "--no-reproducers")
    assert {finding["id"] for finding in replayed.run["findings"]} == findings

    known = tfparity(*search)
    assert known.status == 0, known.output
    assert [finding["known"] for finding in known.run["findings"]] == [True, True]

    def bodies(text):
        return [line for line in text.splitlines() if line.startswith("    ")]

    assert bodies(file.read_text()) == bodies(source)


@pytest.mark.parametrize("time", ["0", "soon", "-1m", "25h", "1e9"])
def test_a_bad_time_is_refused(tfparity, time):
    done = tfparity("fuzz", "--binding", "java", "--time", time)
    assert done.status == 2
    assert "--time takes a duration" in done.output


def test_a_file_of_the_users_is_not_replaced(tfparity, tmp_path):
    (tmp_path / "fuzz_0.py").write_text("mine")
    done = tfparity("fuzz", "--binding", "java", "--out", ".")
    assert (done.status, (tmp_path / "fuzz_0.py").read_text()) == (2, "mine")
