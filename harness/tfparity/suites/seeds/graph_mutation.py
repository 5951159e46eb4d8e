"""A change to a graph that a session has run must be applied, refused or reported, and never lost in silence."""

from collections.abc import Callable
from typing import Any

from tfparity.cases import Graph, Scenario, Session, Value, case
from tfparity.cases.expectations import Observation
from tfparity.program import Failure

CHANGES = ("control-input", "attribute", "device", "input-edge")
WARNING = "after it was run by a session"
TITLE = "A change to an existing node is lost in silence"

Probe = Callable[[str, Callable[[], Session]], Observation]


def _subject(t: Scenario, change: str) -> tuple[Graph, Callable[[], Value], Probe]:
    """A graph, a way to change it, and a probe whose answer the change alters."""
    t.remark = "reached through internal API"
    with t.graph() as g:
        counter = t.variable(0.0)
        count, increment = t.read(counter), t.update(counter, "add", 1.0)
        other = t.constant(-4.0)
        node = t.op("LeakyRelu", -2.0, alpha=0.5)
    edits = {
        "control-input": (None, increment),
        "attribute": ("alpha", 0.25),
        "device": (None, "/device:CPU:9"),
        "input-edge": (0, other),
    }

    def probe(label: str, session: Callable[[], Session]) -> Observation:
        with t.attempt(f"{label}.run", compare=False):
            running = session()
            output = running.fetch(node)
            t.observe(f"{label}.value", running.fetch(count) if change == "control-input" else output, compare=False)
        return t.derive(
            label, lambda value: "error" if value is None else float(value), f"{label}.value", compare=False
        )

    return g, lambda: t.step("graphs.mutate", node, change, *edits[change]), probe


def _state(changing: Any, before: Any, after: Any, warned: bool) -> str:
    if isinstance(changing, Failure):
        return "refused"
    if after != before:
        return "applied"
    return "stale with a warning" if warned else "stale in silence"


@case("graph-mutation", vary={"change": CHANGES}, title=TITLE)
def a_change_after_a_run_is_not_lost_in_silence(t: Scenario, change: str) -> None:
    g, mutate, probe = _subject(t, change)
    session = g.session()
    before = probe("before", lambda: session)

    with t.attempt("changing", compare=False) as changing:
        mutate()

    after = probe("after", lambda: session)
    warned = t.observe("warned", t.step("flow.logged", WARNING), compare=False)
    state = t.derive("state", _state, changing, before, after, warned, compare=False)
    t.expect(state, lambda seen: seen != "stale in silence", "applied, refused, or stale with a warning")
    anew = t.derive("new_session", _state, changing, before, probe("anew", g.session), warned, compare=False)
    t.expect(anew, lambda seen: seen in ("applied", "refused"), "applied")


@case("graph-mutation-before-run", vary={"change": CHANGES}, title=TITLE, cause="graph-mutation")
def a_change_before_the_first_run_takes_effect(t: Scenario, change: str) -> None:
    g, mutate, probe = _subject(t, change)
    mutate()
    changed = {"control-input": 1.0, "attribute": -0.5, "device": "error", "input-edge": -2.0}[change]
    t.expect(probe("after", g.session), lambda seen: bool(seen == changed), str(changed))


@case("graph-extension", title="A session cannot run an op that was added after its first run")
def an_op_added_after_a_run_takes_effect(t: Scenario) -> None:
    with t.graph() as g:
        first = t.op("LeakyRelu", -2.0, alpha=0.5)
    session = g.session()
    t.expect_equal(t.observe("first", session.fetch(first)), -1.0)

    with g.building():
        added = t.op("Neg", first)

    t.expect_equal(t.observe("added", session.fetch(added)), 1.0)
