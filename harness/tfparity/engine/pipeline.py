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


class Chunk(Struct, frozen=True):
    """Some variants of one case, tried on every target that they are about, and as yet unconfirmed."""

    case: Case
    last: bool
    trials: list[tuple[Seat, list[Trial]]]


class _Sent(Struct, frozen=True):
    case: Case
    last: bool
    size: int
    variants: list[Variant]
    expected: dict[str, Callable[[], list[Outcome]]]
    running: list[tuple[Seat, list[int], Future[list[Outcome]]]]


def stream(cases: Iterable[Case], bench: Bench) -> Iterator[Chunk]:
    ahead: deque[_Sent] = deque()
    for case in cases:
        seats = [seat for seat in bench.seats if _concerns(case.bindings, seat)]
        for variants, size, last in _chunks(case.variants(bench) if seats else ()):
            ahead.append(_send(case, variants, size, last, seats))
            while len(ahead) > CHUNKS_AHEAD or sum(sent.size for sent in ahead) > BYTES_AHEAD:
                yield _receive(ahead.popleft())
    while ahead:
        yield _receive(ahead.popleft())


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
    needed = sorted(set(itertools.chain.from_iterable(indices for _, indices in chosen)))
    if len(needed) < len(variants):
        return _send(case, [variants[index] for index in needed], size, last, seats)
    programs, stable = [variant.program for variant in variants], [variant.stable for variant in variants]
    references = {seat.target.device: seat.reference for seat in seats}
    running = [(seat, ix, seat.lane.submit(repeated([variants[i] for i in ix]), case.id)) for seat, ix in chosen]
    expected = {device: reference.submit(programs, stable, case.id) for device, reference in references.items()}
    return _Sent(case, last, size, variants, expected, running)


def _receive(sent: _Sent) -> Chunk:
    expected = {device: wait() for device, wait in sent.expected.items()}
    trials = []
    for seat, indices, future in sent.running:
        variants, by, ask = [sent.variants[index] for index in indices], seat.by, seat.reference.ask
        wanted = [handed_over(sent.variants[index], expected[seat.target.device][index], ask) for index in indices]
        sides = zip(variants, by_variant(variants, future.result(), ask), wanted, strict=True)
        trials.append((seat, [Trial(v, theirs, judge_repeats(v, ours, theirs, by)) for v, ours, theirs in sides]))
    return Chunk(sent.case, sent.last, trials)
