"""Has one target make the recorded calls, and sorts what comes of them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct, field, structs

from tfparity.bindings.script_calls import Call, Place
from tfparity.engine.comparison import Comparison, LiveTarget
from tfparity.judge.devices import on_device
from tfparity.judge.verdict import judge
from tfparity.program import Outcome
from tfparity.results.records import Result
from tfparity.snippets.running import SUITE
from tfparity.snippets.script.replaying import Replay, Way, arrays, draws_again, has_variables, replay
from tfparity.snippets.script.successors import successor

_AT_ONCE = 200
_BYTES_AT_ONCE = 16 << 20
_TRIES = 3
_UNSTEADY = "made again on its own, it gives other values in Python too"


class Difference(Struct):
    """The first call of one op that differs, which alone is confirmed and attributed."""

    first: Replay
    result: Result
    others: list[Place] = []


class Compared(Struct):
    live: LiveTarget
    results: list[Result] = []
    differences: dict[str, Difference] = {}
    agreeing: int = 0
    refused: int = 0
    random: int = 0
    """The calls of which only dtypes and shapes could be compared."""
    gaps: Counter[tuple[Place, str, str]] = field(default_factory=Counter)
    """By place, op and reason."""


def compare(comparison: Comparison, live: LiveTarget, calls: Iterable[Call]) -> Compared:
    compared, doubts, matched = Compared(live), Counter[str](), set[tuple[Place, str]]()
    for made, outcome in _outcomes(live, calls):
        variant, expected = on_device(made.variant, made.expected, live.target.device)
        judgement = judge(variant, outcome, expected, live.by)
        place, differs = made.call.place, judgement.failing
        # One result stands for all the calls of an op on a line that agree.
        if judgement.fact.kind == "match" and (place, made.subject) in matched:
            compared.agreeing += 1
            continue
        if differs and (earlier := compared.differences.get(made.subject)):
            earlier.others.append(place)
            continue
        if differs and doubts[made.subject] >= _TRIES:
            compared.gaps[place, made.subject, _UNSTEADY] += 1
            continue
        result = comparison.examined(made.case, variant, live, outcome, expected)
        if differs and not result.fails:
            doubts[made.subject] += 1
            result = structs.replace(result, verdict="unsupported", message=_UNSTEADY, recorded=None)
        name = f"{SUITE}/{place.file.rpartition('/')[2]}:{place.line}/{made.subject.replace(' ', '-')}/{variant.name}"
        compared.results.append(result := structs.replace(result, case=name, suite=SUITE))
        if result.finding:
            compared.differences[made.subject] = Difference(made, result)
        elif result.fact.kind == "refused":
            compared.refused += 1
        elif result.verdict == "match":
            compared.agreeing += 1
            matched.add((place, made.subject))
        elif variant.drawn and outcome.status == "ran":
            compared.random += 1
        else:
            compared.gaps[place, made.subject, result.message.strip().splitlines()[-1]] += 1
    return compared


def _outcomes(live: LiveTarget, calls: Iterable[Call]) -> Iterator[tuple[Replay, Outcome]]:
    """In the script's order, each made in the first of its ways that the binding has."""
    usual: dict[object, int] = {}
    for batch in _batches(calls):
        found: dict[int, tuple[Replay, Outcome]] = {}
        # A loop's calls start with the way that served the same call before.
        waiting = {n: ways[usual.get(_kind(ways), 0) :] for n, ways in batch.items()}
        while waiting:
            made = {number: replay(number, batch[number][0].call.op, ways[0]) for number, ways in waiting.items()}
            outcomes = live.lane.submit([each.variant.program for each in made.values()]).result()
            for (number, each), outcome in zip(made.items(), outcomes, strict=True):
                if outcome.status != "unsupported":
                    usual[_kind(batch[number])] = len(batch[number]) - len(waiting[number])
                if number not in found or outcome.status != "unsupported" or outcome.lacks == "gradient":
                    found[number] = each, outcome
                waiting[number] = waiting[number][1:] if outcome.status == "unsupported" else []
            waiting = {number: ways for number, ways in waiting.items() if ways}
        yield from (found[number] for number in batch)


def _kind(ways: list[Way]) -> object:
    call = ways[0].call
    return call.op, call.by, tuple(call.attributes), ways[0].eager, len(ways), *(each.dtype for each in arrays(call))


def _ways(call: Call, random: bool) -> list[Way]:
    """The script's own first. A binding may have the op only in the other mode, or only its successor."""
    if has_variables(call):
        modes = [True]
    elif "seed2" in call.attributes and not random:
        modes = [False]  # Only a new session starts a seed's numbers from their beginning.
    else:
        modes = [call.caller is None, call.caller is not None]
    typed = call.default_types and structs.replace(call, attributes=call.attributes | call.default_types)
    return [Way(each, eager, random) for each in (call, typed, successor(call)) if each for eager in modes]


def _batches(calls: Iterable[Call]) -> Iterator[dict[int, list[Way]]]:
    batch, size, seeds = dict[int, list[Way]](), 0, set[str]()
    for number, call in enumerate(calls, 1):
        batch[number] = _ways(call, draws_again(call, seeds))
        size += sum(len(each.data) for each in (*arrays(call), *call.outputs))
        if len(batch) == _AT_ONCE or size > _BYTES_AT_ONCE:
            yield batch
            batch, size = {}, 0
    yield batch
