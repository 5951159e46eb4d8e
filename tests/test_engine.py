"""Confirmation, the reference cache, known findings and shards, through the command line on real bindings."""

import re

JAVA = ("run", "--binding", "java", "--no-reproducers", "--cases")

ALIASED = """
@case(vary={{"number": {numbers}}})
def aliased(t, number):
    with t.graph() as g:
        ones = t.constant([1.0, 1.0])
    session = g.session()
    t.fill(session.fetch(ones), number * {scale})
    t.observe("again", session.fetch(ones))
"""

SUM = """
@case
def total(t):
    t.observe("sum", t.op("Add", t.constant([1, {}], "{}"), t.constant(2, "{}")))
"""


def test_confirmation_tells_poison_flakiness_and_an_unsteady_reference_apart(tfparity, case_file):
    cases = case_file("""
def shared(t):
    return t.op("VarHandleOp", dtype="float32", shape=[], shared_name="left-behind")

@case
def poisoner(t):
    t.observe("returned", t.outputs("AssignVariableOp", shared(t), 1.0))

@case
def bystander(t):
    t.observe("one", t.constant(1))

@case
def victim(t):
    t.expect(t.op("VarIsInitializedOp", shared(t)), lambda initialized: not initialized, "false")

@case
def racy(t):
    t.expect_equal(t.op("RandomUniform", [3], dtype="float32"), [0.0, 0.0, 0.0])

@case
def unsteady(t):
    t.observe("sample", t.op("RandomUniform", [3], dtype="float32"))
""")
    done = tfparity("run", "--binding", "python", "--fresh", "--no-reproducers", "--cases", cases)
    verdicts = {case: result["verdict"] for case, result in done.on("python").items()}
    assert [verdicts[f"mine/{name}"] for name in ("victim", "racy", "unsteady")] == ["flaky", "violates", "unsupported"]
    assert "poisoned by mine/poisoner" in done.output
    assert done.status == 1


def test_known_findings_through_their_life(tfparity, case_file, tmp_path):
    def run(numbers, scale=1.0):
        done = tfparity(*JAVA, case_file(ALIASED.format(numbers=numbers, scale=scale)))
        return done.status, [result.get("standing") for result in done.on("java").values()]

    assert run([3]) == (1, ["new"])
    assert "added java-mine-aliased" in tfparity("accept", "tfparity-out").output
    known = tmp_path / "tfparity-known.toml"
    known.write_bytes(b"\xef\xbb\xbf# reviewed\r\n" + known.read_bytes().replace(b"\n", b"\r\n"))
    assert run([3], scale=1.00001) == (0, ["known"])
    assert run([3], scale=2.0) == (1, ["changed"])
    assert run([3], scale=1 / 3) == (1, ["gone"])
    assert "FIXED: 1 known finding, and nothing got worse" in tfparity(*JAVA, "mine.py").output
    assert "fixed java-mine-aliased" in tfparity("accept", "tfparity-out").output
    assert "# reviewed" in known.read_text()
    assert run([3], scale=1 / 3) == (0, [None])


def test_losing_what_was_compared_fails_and_accept_leaves_other_cases_alone(tfparity, case_file):
    keep = "\n@case\ndef kept(t):\n    t.observe('one', t.constant(1))\n"
    assert tfparity(*JAVA, case_file(SUM.format(5, "int32", "int32") + keep)).status == 0
    tfparity("accept", "tfparity-out")
    done = tfparity(*JAVA, case_file(SUM.format(5, "int8", "int8") + keep))
    assert (done.status, done.on("java")["mine/total"]["standing"]) == (1, "lost")
    assert tfparity(*JAVA, "mine.py", "-k", "kept").status == 0
    tfparity("accept", "tfparity-out")
    assert tfparity(*JAVA, "mine.py").status == 1


def test_a_target_that_compares_nothing_fails(tfparity, case_file):
    done = tfparity(*JAVA, case_file(SUM.format(5, "int8", "int8")))
    assert done.status == 3
    assert "compared nothing" in done.output


def test_the_cache_serves_only_the_same_program_in_the_same_circumstances(tfparity, case_file, tmp_path, monkeypatch):
    unseen = int(tmp_path.stat().st_mtime_ns % 10**9)

    def cached(number, *options):
        return tfparity(*JAVA, case_file(SUM.format(number, "int32", "int32")), *options).run["reference_cached"]

    assert [cached(unseen), cached(unseen), cached(unseen + 1), cached(unseen, "--fresh")] == [0, 1, 0, 0]
    monkeypatch.setenv("TF_NUM_INTEROP_THREADS", "1")
    assert cached(unseen) == 0


def test_the_reference_is_spared_only_what_no_target_can_run(tfparity):
    done = tfparity("run", "--binding", "java", "--suite", "ops", "-k", "ops/Abs/", "--fresh", "--no-reproducers")
    verdicts = [result["verdict"] for result in done.results]
    assert set(verdicts) == {"match", "unsupported"}
    assert done.run["reference_live"] == verdicts.count("match")


def test_shards_merge_to_the_plain_run(tfparity):
    seeds = ("run", "--binding", "java", "--suite", "seeds", "--no-reproducers")
    plain = {(r["case"], r["target"]): r["verdict"] for r in tfparity(*seeds).results}
    for index in (1, 2, 3):
        assert tfparity(*seeds, "--shard", f"{index}/3", "--out", f"part{index}").status == 0
    merged = tfparity("report", "part1", "part2", "part3", "--out", "tfparity-out")
    assert (merged.status, len(merged.results)) == (0, len(plain))
    assert {(r["case"], r["target"]): r["verdict"] for r in merged.results} == plain


def test_pytest_options_work_as_usual(run_pytest, tmp_path):
    seeds = ("--binding", "java", "--suite", "seeds", "--no-reproducers")
    collected = run_pytest(*seeds, "--collect-only", "-q", "-k", "fetched and not constant")
    assert re.findall(r"::(seeds/.*)", collected.output) == ["seeds/fetched-variable", "seeds/fetched-result"]
    assert not collected.out.exists()
    stopped = run_pytest(*seeds, "--no-known", "-x", "--junitxml", "own.xml")
    assert (stopped.status, list(stopped.on("java"))) == (1, ["seeds/mutableVariablesTest"])
    assert "after is 9.0" in (tmp_path / "own.xml").read_text()


def test_x_stops_at_the_first_case_that_fails(tfparity):
    done = tfparity("run", "--binding", "java", "--suite", "seeds", "--no-reproducers", "--no-known", "-x")
    assert (done.status, list(done.on("java"))) == (1, ["seeds/mutableVariablesTest"])
    assert "cases were not run" in done.output
