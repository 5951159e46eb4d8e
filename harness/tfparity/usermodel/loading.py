"""Loads the model everywhere first, so that a model that does not load costs a target one result."""

from collections.abc import Sequence

from msgspec import Struct, structs

from tfparity.cases import Case, Scenario
from tfparity.engine.comparison import Comparison, LiveTarget
from tfparity.execution.lane import Lane
from tfparity.program import Array, Outcome
from tfparity.results.records import Result
from tfparity.usermodel import libraries
from tfparity.usermodel.programs import SUITE, file, loaded, run, scenario, trouble, with_libraries
from tfparity.usermodel.request import Request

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


def load(comparison: Comparison, started: Sequence[LiveTarget], request: Request, tag_sets: Sequence[Tags]) -> Loads:
    loads = Loads({}, [])
    obstacles = {live.lane: _without_libraries(live, request) for live in started}
    able = [live for live in started if not obstacles[live.lane]]
    for tags in tag_sets:
        running = {lane: lane.submit([_loading(request, tags).program()]) for lane in lanes(able)}
        outcomes = {lane: future.result()[0] for lane, future in running.items()}
        for lane, outcome in outcomes.items():
            if isinstance(seconds := outcome.seen.get(_SECONDS), float):
                loads.seconds[lane, tags] = seconds
        for live in started:
            if why := obstacles[live.lane]:
                loads.results.append(_uncompared(live, tags, why))
            elif not loads.on_both_sides(live, tags):
                loads.results.append(_result(comparison, live, request, tags, outcomes))
    return loads


def _without_libraries(live: LiveTarget, request: Request) -> str:
    """Why a side cannot have the op libraries. That is a matter of how they were built, and no fault of a binding."""
    needed, t = request.libraries, with_libraries(request)
    if not (needed.reference or needed.targets):
        return ""
    if why := trouble(run(live.reference.lane, t)):
        return f"{live.by} does not load an op library ({why}){libraries.cure(needed, live.reference_about.core, True)}"
    cure = libraries.cure(needed, live.about.core, False)
    if why := libraries.obstacle(needed, live.about.core, live.reference_about.core):
        return why + cure
    outcome = run(live.lane, t)
    if outcome.status == "unsupported":
        return outcome.detail
    return f"it does not load an op library ({trouble(outcome)}){cure}" if trouble(outcome) else ""


def _loading(request: Request, tags: Tags) -> Scenario:
    t = with_libraries(request)
    t.observe(_SECONDS, t.step("serving.seconds", t.block(lambda: loaded(t, request, tags))), compare=False)
    return t


def _uncompared(live: LiveTarget, tags: Tags, why: str) -> Result:
    name = "+".join(tags)
    return Result(
        f"{_CASE.id}/{name}", SUITE, live.target.id, "unsupported", "", "", name, None, f"nothing was compared: {why}"
    )


def _result(
    comparison: Comparison, live: LiveTarget, request: Request, tags: Tags, outcomes: dict[Lane, Outcome]
) -> Result:
    ours, theirs, needed = outcomes[live.lane], outcomes[live.reference.lane], request.libraries
    if theirs.status != "harness-error" and trouble(theirs) and (ours.status == "ran" or ours.status == theirs.status):
        here = f"nor does {live.target.binding} ({trouble(ours)})" if trouble(ours) else "though this target does"
        cure = libraries.cure(needed, live.reference_about.core, True)
        return _uncompared(live, tags, f"{live.by} does not load the model ({trouble(theirs)}), {here}{cure}")
    if ours.failure and any(op in ours.failure.message for op in needed.ops):
        return _uncompared(live, tags, f"an op library is missing{libraries.cure(needed, live.about.core, False)}")
    result = comparison.examined(_CASE, _loading(request, tags).variant("+".join(tags)), live, ours, theirs)
    if result.fails and (gaps := _gaps(comparison, live, request, tags)):
        lacks = f"its core, {live.about.core}, lacks {', '.join(what for _, what in gaps)}"
        return structs.replace(result, op=gaps[0][0], message=f"{lacks}; {result.message}")
    return result


def _gaps(comparison: Comparison, live: LiveTarget, request: Request, tags: Tags) -> list[list[str]]:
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
    t.observe("gaps", t.step("models.unknown_to", file(request.model), tags, registered))
    gaps = [line.split("\t") for line in str(run(live.reference.lane, t).seen.get("gaps", "")).splitlines()]
    return [gap for gap in gaps if gap[0] not in request.libraries.ops]
