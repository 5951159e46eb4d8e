"""A case that the machine has no memory for."""

LARGE = """
@case
def large(t):
    t.by_binding(java=lambda: t.step("room.require", {}), others=lambda: None)
    t.observe("r", t.constant(1))

@case
def small(t):
    t.observe("r", t.constant(1))
"""


def test_a_case_left_out_for_want_of_memory_is_told_and_fails_nothing(tfparity, case_file):
    run = ("run", "--binding", "java", "--no-reproducers", "--cases")
    assert tfparity(*run, case_file(LARGE.format(1))).on("java")["mine/large"]["verdict"] == "match"
    assert tfparity("accept", "tfparity-out", "--known", "known.toml").status == 0

    done = tfparity(*run, case_file(LARGE.format(1 << 50)), "--known", "known.toml")

    assert done.status == 0
    assert "mine/large was left out" in " ".join(done.output.split())
    assert "MiB of memory" in done.on("java")["mine/large"]["message"]
