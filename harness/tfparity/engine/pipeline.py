"""Feeds every lane ahead of the judging, so that no worker waits, while holding only a window of the work."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future

from msgspec import Struct

from tfparity.cases.records import Case, Variant
from tfparity.engine.bench import Bench, Seat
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
    trials: list[tuple[Seat, list[Trial]]]


class _Sent(Struct):
    case: Case
    last: bool
    size: int
    variants: list[Variant]
    running: list[tuple[Seat, list[int], Future[list[Outcome]]]]
    expected: dict[str, tuple[list[int], Callable[[], list[Outcome]]]] | None = None
    """By device: which variants the reference was given, and what waits for their outcomes."""


def stream(cases: Iterable[Case], bench: Bench) -> Iterator[Chunk]:
    ahead: deque[_Sent] = deque()
    for case in cases:
        seats = [seat for seat in bench.seats if _concerns(case.bindings, seat)]
        for variants, size, last in _chunks(case.variants(bench) if seats else ()):
            ahead.append(_send(case, variants, size, last, seats))
            _catch_up(ahead)
            while len(ahead) > CHUNKS_AHEAD or sum(sent.size for sent in ahead) > BYTES_AHEAD:
                yield _receive(ahead)
    while ahead:
        yield _receive(ahead)


def _concerns(bindings: tuple[str, ...], seat: Seat) -> bool:
    return not bindings or seat.target.binding in (*bindings, "python")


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


def _send(case: Case, variants: list[Variant], size: int, last: bool, seats: list[Seat]) -> _Sent:
    chosen = [(seat, [i for i, variant in enumerate(variants) if _concerns(variant.bindings, seat)]) for seat in seats]
    running = [(seat, ix, seat.lane.submit(repeated([variants[i] for i in ix]), case.id)) for seat, ix in chosen]
    return _Sent(case, last, size, variants, running)


def _catch_up(ahead: Iterable[_Sent]) -> None:
    """Many variants of an op are unsupported, so there the reference follows the targets, and is spared those."""
    for sent in ahead:
        if sent.expected is None and (not sent.case.op or all(future.done() for _, _, future in sent.running)):
            sent.expected = {}
            for device, reference in {seat.target.device: seat.reference for seat, _, _ in sent.running}.items():
                indices = sorted(set(_worth_asking(sent, device)))
                variants = [sent.variants[index] for index in indices]
                wait = reference.submit([v.program for v in variants], [v.stable for v in variants], sent.case.id)
                sent.expected[device] = indices, wait


def _worth_asking(sent: _Sent, device: str) -> Iterator[int]:
    for seat, indices, future in sent.running:
        if seat.target.device != device:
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
    for (seat, indices, _), outcomes in zip(sent.running, observed, strict=True):
        variants, by, ask = [sent.variants[index] for index in indices], seat.by, seat.reference.ask
        answers = expected[seat.target.device]
        wanted = [handed_over(sent.variants[index], answers.get(index, _NOT_ASKED), ask) for index in indices]
        sides = zip(variants, by_variant(variants, outcomes, ask), wanted, strict=True)
        trials.append((seat, [Trial(v, theirs, judge_repeats(v, ours, theirs, by)) for v, ours, theirs in sides]))
    return Chunk(sent.case, sent.last, trials)
