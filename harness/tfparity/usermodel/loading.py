"""Loads the model everywhere first, so that a model that does not load costs a target one result."""

from collections.abc import Sequence

from msgspec import Struct, structs

from tfparity.cases import Case, Scenario
from tfparity.engine.comparison import Comparison, LiveTarget
from tfparity.execution.lane import Lane
from tfparity.program import Array, Outcome
from tfparity.results.records import Result
from tfparity.usermodel.programs import SUITE, Copies, file, run, scenario, trouble

Tags = tuple[str, ...]

_SECONDS = "seconds"
_CASE = Case("load", lambda _: (), "The model does not load as it does in Python", SUITE, cause="model-load")


class Loads(Struct, frozen=True):
    seconds: dict[tuple[Lane, Tags], float]
    """Of each load that succeeded."""
    results: list[Result]
    """One for each target and set of tags that cannot be compared any further."""

    def of(self, tags: Tags) -> list[Result]:
        return [result for result in self.results if result.variant == "+".join(tags)]

    def on_both_sides(self, live: LiveTarget, tags: Tags) -> bool:
        return (live.lane, tags) in self.seconds and (live.reference.lane, tags) in self.seconds


def lanes(started: Sequence[LiveTarget]) -> list[Lane]:
    """The references' first."""
    return list(dict.fromkeys([live.reference.lane for live in started] + [live.lane for live in started]))


def load(comparison: Comparison, started: Sequence[LiveTarget], copies: Copies, tag_sets: Sequence[Tags]) -> Loads:
    loads = Loads({}, [])
    for tags in tag_sets:
        t = _loading(copies, tags)
        running = {lane: lane.submit([t.program()]) for lane in lanes(started)}
        outcomes = {lane: future.result()[0] for lane, future in running.items()}
        for lane, outcome in outcomes.items():
            if isinstance(seconds := outcome.seen.get(_SECONDS), float):
                loads.seconds[lane, tags] = seconds
        for live in started:
            if not loads.on_both_sides(live, tags):
                loads.results.append(_result(comparison, live, copies, tags, outcomes))
    return loads


def _loading(copies: Copies, tags: Tags) -> Scenario:
    t = scenario()
    t.observe(_SECONDS, t.step("serving.seconds", t.block(lambda: copies.loaded(t, tags))), compare=False)
    return t


def _result(
    comparison: Comparison, live: LiveTarget, copies: Copies, tags: Tags, outcomes: dict[Lane, Outcome]
) -> Result:
    variant = _loading(copies, tags).variant("+".join(tags))
    ours, theirs = outcomes[live.lane], outcomes[live.reference.lane]
    if theirs.status != "harness-error" and trouble(theirs) and (ours.status == "ran" or ours.status == theirs.status):
        here = f"nor does {live.target.binding} ({trouble(ours)})" if trouble(ours) else "though this target does"
        reason = f"nothing was compared: {live.by} does not load the model ({trouble(theirs)}), {here}"
        return Result(
            f"{_CASE.id}/{variant.name}", SUITE, live.target.id, "unsupported", "", "", variant.name, None, reason
        )
    result = comparison.examined(_CASE, variant, live, ours, theirs)
    if result.fails and (gaps := _gaps(comparison, live, copies, tags)):
        lacks = f"its core, {live.about.core}, lacks {', '.join(what for _, what in gaps)}"
        return structs.replace(result, op=gaps[0][0], message=f"{lacks}; {result.message}")
    return result


def _gaps(comparison: Comparison, live: LiveTarget, copies: Copies, tags: Tags) -> list[list[str]]:
    """Each op that the target's core does not know as the model uses it, with words for that.

    A core's own error names only the first, and often not the function that holds it.
    """
    witness = comparison.witness(live.target, live.about)
    t = scenario()
    t.observe("ops", t.step("models.registered"))
    registered = witness and run(witness, t).seen.get("ops")
    if not isinstance(registered, Array):
        return []
    t = scenario()
    t.observe("gaps", t.step("models.unknown_to", file(copies.model), tags, registered))
    return [line.split("\t") for line in str(run(live.reference.lane, t).seen.get("gaps", "")).splitlines()]
