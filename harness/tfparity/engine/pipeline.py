"""Feeds every lane ahead of the judging, so that no worker waits, while holding only a window of the work."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, wait

from msgspec import Struct

from tfparity.cases.records import Case, Variant
from tfparity.engine.patience import Patience
from tfparity.engine.recording import fact_on
from tfparity.engine.selection import concerns
from tfparity.engine.targets import LiveTarget, Targets
from tfparity.engine.trials import Trial, by_variant, handed_over, killed
from tfparity.execution.reference import names_a_path
from tfparity.judge.devices import on_device
from tfparity.judge.verdict import SKIPPED, judge, judge_repeats
from tfparity.known.baseline import Baseline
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


class _Batch(Struct):
    """What one target was given."""

    live: LiveTarget
    indices: list[int]
    """For each program, its variant's place in the chunk."""
    future: Future[list[Outcome]]
    outcomes: list[Outcome] | None = None

    def finished(self) -> list[Outcome] | None:
        if self.outcomes is None and self.future.done() and len(self.future.result()) == len(self.indices):
            return self.future.result()
        return self.outcomes


class _Sent(Struct):
    case: Case
    last: bool
    size: int
    variants: list[Variant]
    batches: list[_Batch]
    expected: dict[str, tuple[list[int], Callable[[], list[Outcome]]]] | None = None
    """By device: which variants the reference was given, and what waits for their outcomes."""


def stream(
    cases: Iterable[Case], targets: Targets, patience: Patience, baselines: Mapping[str, Baseline]
) -> Iterator[Chunk]:
    ahead: deque[_Sent] = deque()
    for case in itertools.takewhile(lambda _: patience.seconds_left() != 0, cases):
        wanted = any(concerns(case.bindings, live.target.binding) for live in targets.live)
        for variants, size, last in _chunks(case.variants(targets) if wanted else ()):
            batches = [_send(case, variants, live, patience) for live in targets.live]
            ahead.append(_Sent(case, last, size, variants, batches))
            _catch_up(ahead)
            while len(ahead) > CHUNKS_AHEAD or sum(sent.size for sent in ahead) > BYTES_AHEAD:
                yield _receive(ahead, patience, baselines)
    while ahead:
        yield _receive(ahead, patience, baselines)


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


def _send(case: Case, variants: list[Variant], live: LiveTarget, patience: Patience) -> _Batch:
    binding = live.target.binding
    about = (
        i for i, one in enumerate(variants) if concerns(case.bindings, binding) and concerns(one.bindings, binding)
    )
    indices = [index for index in about for _ in range(variants[index].repeats)]
    return _Batch(live, indices, live.lane.submit([variants[i].program for i in indices], case.id, patience.limited))


def _catch_up(ahead: Iterable[_Sent]) -> None:
    """Many variants of an op are unsupported, so there the reference follows the targets, and is spared those."""
    for sent in ahead:
        if sent.expected is None and (not sent.case.op or all(one.finished() is not None for one in sent.batches)):
            sent.expected = {}
            for device, reference in {one.live.target.device: one.live.reference for one in sent.batches}.items():
                indices = sorted(set(_worth_asking(sent, device)))
                variants = [sent.variants[index] for index in indices]
                lasting = [v.stable and not (sent.case.from_user and names_a_path(v.program)) for v in variants]
                sent.expected[device] = indices, reference.submit([v.program for v in variants], lasting, sent.case.id)


def _worth_asking(sent: _Sent, device: str) -> Iterator[int]:
    for batch in (batch for batch in sent.batches if batch.live.target.device == device):
        if sent.case.op and not sent.case.from_user:
            yield from itertools.compress(batch.indices, (o.status != "unsupported" for o in batch.finished() or ()))
        else:
            yield from batch.indices


def _wait(sent: _Sent, batch: _Batch, patience: Patience, known: Baseline) -> list[Outcome]:
    """An impatient lane stops at a hang, so that we can tell whether the rest is worth waiting for."""
    outcomes, future = list[Outcome](), batch.future
    while wait([future], patience.seconds_left()).done:
        for index, outcome in zip(batch.indices[len(outcomes) :], future.result(), strict=False):
            outcomes.append(outcome)
            if outcome.status in ("crash", "timeout") and not killed(outcome):
                variant = sent.variants[index]
                fact = fact_on(known.target, variant, judge(variant, outcome, None).fact)
                if known.of(sent.case.id).against(variant.name, fact)[0] != "same":
                    patience.died(outcome.status)
        if not (rest := batch.indices[len(outcomes) :]):
            break
        future = batch.live.lane.submit([sent.variants[index].program for index in rest], sent.case.id, True)
    return outcomes + [SKIPPED] * (len(batch.indices) - len(outcomes))


def _receive(ahead: deque[_Sent], patience: Patience, baselines: Mapping[str, Baseline]) -> Chunk:
    sent = ahead[0]
    for batch in sent.batches:
        batch.outcomes = _wait(sent, batch, patience, baselines[batch.live.target.id])
    _catch_up(ahead)
    ahead.popleft()
    assert sent.expected is not None
    any_ran = any(outcome is not SKIPPED for batch in sent.batches for outcome in batch.outcomes or ())
    expected = {
        device: dict(zip(ix, answers(), strict=True)) for device, (ix, answers) in sent.expected.items() if any_ran
    }
    return Chunk(sent.case, sent.last, [(one.live, _tried(sent, one, expected)) for one in sent.batches])


def _tried(sent: _Sent, batch: _Batch, expected: dict[str, dict[int, Outcome]]) -> list[Trial]:
    indices, by, ask = list(dict.fromkeys(batch.indices)), batch.live.by, batch.live.reference.ask
    variants, answers = [sent.variants[index] for index in indices], expected.get(batch.live.target.device, {})
    wanted = [handed_over(sent.variants[index], answers.get(index, _NOT_ASKED), ask) for index in indices]
    held = [on_device(*pair, batch.live.target.device) for pair in zip(variants, wanted, strict=True)]
    sides = zip(held, by_variant(variants, batch.outcomes or (), ask), strict=True)
    return [Trial(variant, theirs, judge_repeats(variant, ours, theirs, by), ours) for (variant, theirs), ours in sides]
