"""What a gate must not let through, and what it must not blame on a binding. Faults are put on Java's side."""

import pytest

JAVA = ("run", "--binding", "java", "--no-reproducers", "--cases")

TOOLS = """
import os
import numpy as np

LATER = bool(os.environ.get("LATER"))

def pair(t, java, right, label="r"):
    return t.observe(label, t.by_binding(java=lambda: t.constant(java), others=lambda: t.constant(right)))

def chance(t, p):
    return t.op("Less", t.op("RandomUniform", np.array([], "int32"), dtype="float32"), p)
"""

SECOND_FAULTS = """
@case(vary={"dtype": ["float64", "int32"], "size": [9, 3000]})
def late_element(t, dtype, size):
    java = np.ones(size, dtype)
    java[0], java[-2] = 2, 1 + LATER
    pair(t, java, np.ones(size, dtype))

@case
def last_output(t):
    for label in "abcde":
        pair(t, 5.0 if LATER and label == "e" else 1.0, 2.0, label)

@case
def behind_an_invariant(t):
    t.expect_equal(pair(t, 1.0, 2.0, "a"), 2.0)
    pair(t, 7.0 if LATER else 2.0, 2.0, "b")

@case
def another_error(t):
    bad = lambda: t.op("Reshape", [1.0, 2.0], [5 if LATER else 3])
    t.observe("r", t.by_binding(java=bad, others=lambda: t.constant(1.0)))

@case(vary={"i": range(1 if LATER else 4)})
def shrinking(t, i):
    t.observe("r", t.constant(i))

@case(bindings=("dotnet",) if LATER else ())
def leaving(t):
    t.observe("r", t.constant(1))

@case
def unstable(t):
    t.stable = False
    t.expect(pair(t, [1.0, 9.0 if LATER else 5.0], [1.0, 1.0]), lambda x: x.max() < 2, "below 2")

if not LATER:
    @case
    def vanishing(t):
        t.observe("r", t.constant(1))
"""

DIFFERENCES = """
@case(vary={"dtype": ["float16", "float32", "float64"]})
def small(t, dtype):
    size = {"float16": 1e-4, "float32": 1e-8, "float64": 1e-14}[dtype]
    pair(t, np.array([1.0, -size], dtype), np.array([1.0, size], dtype))

@case(vary={"op": ["Mul", "Sub"]})
def small_results(t, op):
    x = t.by_binding(java=lambda: t.constant(3e-7), others=lambda: t.constant(2e-7))
    t.observe("r", t.op(op, x, 1e-7))

@case
def small_after_several_ops(t):
    x = t.by_binding(java=lambda: t.constant([0.0, 0.0]), others=lambda: t.constant([1e-6, 1e-7]))
    t.observe("r", t.op("Sqrt", t.op("Sum", t.op("Square", t.op("Mul", x, 0.5)), 0)))

@case
def beside_a_random_fetch(t):
    with t.graph() as g:
        nodes = [chance(t, 0.5), t.by_binding(java=lambda: t.constant(6.0), others=lambda: t.constant(1.0))]
    t.observe("r", g.session().run(nodes))

@case(vary={"mode": ["eager", "unranked"], "early": ["java", "others"]})
def refused_elsewhere(t, mode, early):
    def body(x):
        sides = {"java": lambda: x, "others": lambda: x} | {early: lambda: t.op("Reshape", t.constant([1.0]), [3])}
        return t.op("MatMul", t.by_binding(**sides), x)

    with t.attempt("tried"):
        t.observe("r", t.compute(mode, body, [1.0, 2.0]))

@case
def now_and_then(t):
    t.repeats = 40
    racy = lambda: t.op("SelectV2", chance(t, 0.3), 6.0, 1.0)
    t.observe("r", t.by_binding(java=racy, others=lambda: t.constant(1.0)))
"""

INNOCENT = """
@case(vary={"p": [0.5, 0.02, 0.98], "i": range(8)})
def coin(t, p, i):
    t.observe("r", chance(t, p + i * 1e-6))

@case(vary={"i": range(6)})
def derived_coin(t, i):
    t.derive("heads", bool, t.observe("r", chance(t, 0.5 + i * 1e-6), compare=False))

@case
def cancelling(t):
    terms = t.by_binding(java=lambda: t.constant([1.0, 1e-7, -1.0]), others=lambda: t.constant([1.0, -1.0, 1e-7]))
    t.observe("r", t.op("Sum", terms, 0))

@case
def meant_to_fail(t):
    with t.attempt("tried"):
        t.op("MatMul", [1.0], [1.0])
"""

MISTAKES = {
    "no_op": ('t.observe("r", t.op("reduce_sum", [1.0], 0))', "reduce_sum"),
    "no_attribute": ('t.observe("r", t.op("Cumsum", [1.0], 0, revers=True))', "revers"),
    "no_fit": ('t.observe("r", t.op("Add", [1.0, 2.0], [1.0, 2.0, 3.0]))', "works on neither side"),
    "no_branch": ('t.observe("r", t.by_binding(jaba=lambda: 1, others=lambda: 2))', "'jaba'"),
    "no_binding": ('t.bindings = ("JAVA",); pair(t, 1, 2)', "'JAVA' is no binding"),
    "no_label": ('pair(t, 1, 1, "sum"); t.expect("summ", lambda x: x != 1, "not 1")', "did you mean 'sum'"),
    "no_item": ('t.observe("r", [t.constant(1)]); t.expect("r[1]", lambda x: x != 1, "not 1")', "'r[1]'"),
    "no_verb": ('t.observe("r", t.step("tensors.konstant", 1))', "did you mean 'tensors.constant'"),
    "no_check": ('t.observe("r", t.constant(1), compare=False)', "compares nothing"),
}


def test_a_second_fault_behind_a_known_one_fails(tfparity, case_file, monkeypatch):
    cases = case_file(TOOLS + SECOND_FAULTS)
    assert tfparity(*JAVA, cases).status == 1
    tfparity("accept", "tfparity-out")
    assert tfparity(*JAVA, cases, "--out", "before").status == 0

    monkeypatch.setenv("LATER", "1")
    later = tfparity(*JAVA, cases)
    standings = {case.removeprefix("mine/"): result.get("standing") for case, result in later.on("java").items()}
    lost = {f"shrinking/{i}": "lost" for i in (1, 2, 3)} | {"vanishing": "lost", "leaving": "lost", "shrinking/0": None}
    assert (later.status, standings) == (1, dict.fromkeys(standings, "changed") | lost)
    assert "8 changed" in tfparity("diff", "before", "tfparity-out").output
    tfparity("accept", "tfparity-out")
    assert tfparity(*JAVA, cases).status == 0


def test_small_values_other_refusals_and_rare_faults_fail(tfparity, case_file):
    done = tfparity(*JAVA, case_file(TOOLS + DIFFERENCES))
    assert {case: result.get("fails") for case, result in done.on("java").items() if not result.get("fails")} == {}
    # The C API was not handed the right answer, so it does not vouch for what Java's own branch did.
    assert "as it should" not in done.on("java")["mine/small/float32"]["evidence"]


def test_chance_and_rounding_accuse_nobody(tfparity, case_file):
    done = tfparity(*JAVA, case_file(TOOLS + INNOCENT))
    verdicts = {(case.split("/")[1], result["verdict"]) for case, result in done.on("java").items()}
    verdicts -= {("derived_coin", "match"), ("derived_coin", "unsupported")}
    assert verdicts == {("coin", "unsupported"), ("cancelling", "match"), ("meant_to_fail", "match")}
    assert (done.status, list(done.run["refused"].values())) == (0, [1])


def test_each_mistake_in_a_case_is_named(tfparity, case_file):
    cases = "".join(f"\n@case\ndef {name}(t):\n    {body}\n" for name, (body, _) in MISTAKES.items())
    done = tfparity(*JAVA, case_file(f"{TOOLS}{cases}\n@case(bindings=('Java',))\ndef other(t):\n    pair(t, 1, 2)"))
    results = done.on("java")
    assert (done.status, {result["verdict"] for result in results.values()}) == (3, {"harness-error"})
    assert "'Java' is no binding" in results["mine/other"]["message"]
    for name, (_, cause) in MISTAKES.items():
        assert cause in results[f"mine/{name}"]["message"]


@pytest.mark.parametrize("label", ['layer = "core-version"', 'note = "flaky"', 'covers = ["java-mine-b"]'])
def test_no_label_turns_a_change_into_a_pass(tfparity, case_file, tmp_path, label):
    (tmp_path / "tfparity-known.toml").write_text(f'format = 2\n[[finding]]\nid = "java-mine-a"\n{label}\n')
    body = "\n@case\ndef {}(t):\n    pair(t, 1.0, 2.0)\n"
    done = tfparity(*JAVA, case_file(TOOLS + body.format("a") + body.format("b")))
    assert (done.status, [result["fails"] for result in done.on("java").values()]) == (1, [True, True])
    assert len(done.run["findings"]) == (1 if "covers" in label else 2)
