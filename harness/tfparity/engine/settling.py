"""Takes each chunk from first judgements to final results: confirmed, attributed and held against what is known."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from tfparity.cases.records import Case
from tfparity.engine.attribution import attribute
from tfparity.engine.confirmation import confirm
from tfparity.engine.coverage import Ledger
from tfparity.engine.devices import hold_against_twin
from tfparity.engine.exhibits import Exhibits
from tfparity.engine.pipeline import Chunk
from tfparity.engine.poisoning import replace_worker
from tfparity.engine.recording import known_entry, result_of, with_losses
from tfparity.engine.targets import LiveTarget, Targets
from tfparity.engine.trials import Trial
from tfparity.judge.causes import cause_of
from tfparity.judge.verdict import judge
from tfparity.known.baseline import KnownCase, baseline
from tfparity.known.file import KnownFile
from tfparity.results.records import Result
from tfparity.target import Target


class Settler:
    def __init__(self, targets: Targets, files: Sequence[KnownFile], strict: bool) -> None:
        self.notes: dict[str, None] = {}
        self.exhibits = Exhibits()
        self.ledger = Ledger()
        self._targets = targets
        self._strict = strict
        every = [lane.target for live in targets.live for lane in (live.lane, live.reference.lane)]
        self._baselines = {target.id: baseline(files, target) for target in every}
        self._asked = {live.target.id for live in targets.live}

    def settle(self, chunks: Iterable[Chunk]) -> Iterator[tuple[Case, list[Result]]]:
        results: defaultdict[str, list[Result]] = defaultdict(list)
        for chunk in chunks:
            for target, settled in self._chunk(chunk):
                results[target] += settled
            if chunk.last:
                for live, _ in chunk.trials:
                    known = self._known(chunk.case, live.target)
                    results[live.target.id] = [*with_losses(chunk.case, results[live.target.id], live.target, known)]
                yield chunk.case, [result for settled in results.values() for result in settled]
                results.clear()

    def _chunk(self, chunk: Chunk) -> Iterator[tuple[str, list[Result]]]:
        case, references = chunk.case, set(self._asked)
        done: dict[str, tuple[list[Trial], list[Result]]] = {}
        for live, trials in chunk.trials:
            known = self._known(case, live.target)
            for key, group in _by_cause(case, _unknown(trials, known), live.target).items():
                self._confirm(case, group, live, key)
                attribute(case, _unknown(group, known), live, self._targets, key)
            twin = self._targets.twin(live) if live.target.device != "cpu" else None
            twin_trials, twin_results = done[twin.target.id] if twin else ([], [])
            if twin and (split := _unknown(hold_against_twin(trials, twin_trials, twin.target.id), known)):
                confirm(split, live.lane, twin.lane, twin.target.id, case.id)
            results = [result_of(case, trial, live.target, known, self._strict) for trial in trials]
            for index, trial in enumerate(trials):
                if trial.joins:
                    results[index] = _joined(results[index], twin_results[index])
                elif trial.judgement.failing:
                    self.exhibits.consider(live, trial, results[index])
            self.ledger.add(case, live.target.id, trials)
            done[live.target.id] = trials, results
            yield live.target.id, results
            reference = live.reference.lane.target
            if reference.id not in references:
                references.add(reference.id)
                yield reference.id, list(self._references_own(case, trials, reference))

    def _confirm(self, case: Case, trials: Sequence[Trial], live: LiveTarget, key: str) -> None:
        poisoned = confirm(trials, live.lane, live.reference.lane, live.by, key)
        for trial in trials:
            lasting = trial.variant.stable and not trial.variant.handover and trial.expected.status != "unsupported"
            live.reference.correct(trial.variant.program, trial.expected if lasting else None)
        if poisoned:
            self.notes[replace_worker(live.lane, case.id, poisoned[0])] = None

    def _references_own(self, case: Case, trials: Sequence[Trial], reference: Target) -> Iterator[Result]:
        """Shown, but the reference was not asked for, so they fail nothing."""
        known = self._baselines[reference.id].get(case.id)
        for trial in trials:
            if trial.variant.invariants or trial.expected.status != "ran":
                own = Trial(trial.variant, trial.expected, judge(trial.variant, trial.expected, None))
                if own.judgement.failing:
                    yield structs.replace(result_of(case, own, reference, known, False), fails=False)

    def _known(self, case: Case, target: Target) -> KnownCase | None:
        known = self._baselines[target.id].get(case.id)
        if known and (known.version != target.install.version or target.install.spec.path):
            self.notes[f"{target.id} is held to the known findings of {target.binding} {known.version}"] = None
        return known


def _unknown(trials: Iterable[Trial], known: KnownCase | None) -> list[Trial]:
    return [trial for trial in trials if trial.judgement.failing and not known_entry(trial, known)]


def _by_cause(case: Case, trials: Iterable[Trial], target: Target) -> dict[str, list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[cause_of(case, trial.variant, trial.judgement, target.binding).name].append(trial)
    return groups


def _joined(result: Result, twin: Result) -> Result:
    filing = {name: getattr(twin, name) for name in ("finding", "title", "upstream", "layer", "standing")}
    return structs.replace(result, joins=twin.target, fails=False, **filing)
