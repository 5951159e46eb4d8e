"""What a seed promises: a stream that moves on from call to call, and starts again with each session."""

from tfparity.cases import Scenario, case


@case(
    "seeded-stream",
    vary={"op": ("RandomUniform", "RandomStandardNormal")},
    title="A seeded op does not give its stream",
)
def a_session_starts_the_stream_anew(t: Scenario, op: str) -> None:
    with t.graph() as graph:
        one, twin = (t.op(op, [3], dtype="float32", seed=7, seed2=2**40 + 1) for _ in range(2))
    session = graph.session()
    first = t.observe("first run", session.fetch(one))
    t.observe("second run", session.fetch(one))
    t.expect_equal(t.observe("another op with these seeds", session.fetch(twin)), first)
    t.expect_equal(t.observe("another session", graph.session().fetch(one)), first)
