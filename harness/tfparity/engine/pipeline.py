"""Feeds every lane ahead of the judging, so that no worker waits, while holding only a window of the work."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future

from msgspec import Struct

from tfparity.cases.records import Case, Variant
from tfparity.engine.targets import LiveTarget, Targets
from tfparity.engine.trials import Trial, by_variant, handed_over, repeated
from tfparity.judge.verdict import judge_repeats
from tfparity.program import Outcome, encode

CHUNK = 200
CHUNKS_AHEAD = 48
BYTES_AHEAD = 64 << 20

_NOT_ASKED = Outcome("unsupported", detail="no target can run this, so the reference was not asked")


class Chunk(Struct, frozen=True):
    """Some variants of one case, tried on every target that they are about, and as yet unconfirmed."""

    case: Case
    last: bool
    trials: list[tuple[LiveTarget, list[Trial]]]


class _Sent(Struct):
    case: Case
    last: bool
    size: int
    variants: list[Variant]
    running: list[tuple[LiveTarget, list[int], Future[list[Outcome]]]]
    expected: dict[str, tuple[list[int], Callable[[], list[Outcome]]]] | None = None
    """By device: which variants the reference was given, and what waits for their outcomes."""


def stream(cases: Iterable[Case], targets: Targets) -> Iterator[Chunk]:
    ahead: deque[_Sent] = deque()
    for case in cases:
        started = [live for live in targets.live if _concerns(case.bindings, live)]
        for variants, size, last in _chunks(case.variants(targets) if started else ()):
            ahead.append(_send(case, variants, size, last, started))
            _catch_up(ahead)
            while len(ahead) > CHUNKS_AHEAD or sum(sent.size for sent in ahead) > BYTES_AHEAD:
                yield _receive(ahead)
    while ahead:
        yield _receive(ahead)


def _concerns(bindings: tuple[str, ...], live: LiveTarget) -> bool:
    return not bindings or live.target.binding in (*bindings, "python")


def _chunks(variants: Iterable[Variant]) -> Iterator[tuple[list[Variant], int, bool]]:
    chunk: list[Variant] = []
    size = 0
    for variant in variants:
        if len(chunk) == CHUNK or size > BYTES_AHEAD // 4:
            yield chunk, size, False
            chunk, size = [], 0
        chunk.append(variant)
        size += len(encode(variant.program))
    yield chunk, size, True


def _send(case: Case, variants: list[Variant], size: int, last: bool, started: list[LiveTarget]) -> _Sent:
    chosen = [
        (live, [i for i, variant in enumerate(variants) if _concerns(variant.bindings, live)]) for live in started
    ]
    running = [(live, ix, live.lane.submit(repeated([variants[i] for i in ix]), case.id)) for live, ix in chosen]
    return _Sent(case, last, size, variants, running)


def _catch_up(ahead: Iterable[_Sent]) -> None:
    """Many variants of an op are unsupported, so there the reference follows the targets, and is spared those."""
    for sent in ahead:
        if sent.expected is None and (not sent.case.op or all(future.done() for _, _, future in sent.running)):
            sent.expected = {}
            for device, reference in {live.target.device: live.reference for live, _, _ in sent.running}.items():
                indices = sorted(set(_worth_asking(sent, device)))
                variants = [sent.variants[index] for index in indices]
                wait = reference.submit([v.program for v in variants], [v.stable for v in variants], sent.case.id)
                sent.expected[device] = indices, wait


def _worth_asking(sent: _Sent, device: str) -> Iterator[int]:
    for live, indices, future in sent.running:
        if live.target.device != device:
            continue
        if sent.case.op:
            runs = (index for index in indices for _ in range(sent.variants[index].repeats))
            yield from itertools.compress(runs, (outcome.status != "unsupported" for outcome in future.result()))
        else:
            yield from indices


def _receive(ahead: deque[_Sent]) -> Chunk:
    observed = [future.result() for _, _, future in ahead[0].running]
    _catch_up(ahead)
    sent = ahead.popleft()
    assert sent.expected is not None
    expected = {device: dict(zip(ix, wait(), strict=True)) for device, (ix, wait) in sent.expected.items()}
    trials = []
    for (live, indices, _), outcomes in zip(sent.running, observed, strict=True):
        variants, by, ask = [sent.variants[index] for index in indices], live.by, live.reference.ask
        answers = expected[live.target.device]
        wanted = [handed_over(sent.variants[index], answers.get(index, _NOT_ASKED), ask) for index in indices]
        sides = zip(variants, by_variant(variants, outcomes, ask), wanted, strict=True)
        trials.append((live, [Trial(v, theirs, judge_repeats(v, ours, theirs, by)) for v, ours, theirs in sides]))
    return Chunk(sent.case, sent.last, trials)
