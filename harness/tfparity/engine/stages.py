"""Takes each chunk from first judgements to final results. Every stage returns new trials, and changes none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from tfparity.cases.records import Case
from tfparity.engine.attribution import attribute
from tfparity.engine.confirmation import confirm
from tfparity.engine.coverage import Ledger
from tfparity.engine.devices import against_cpu
from tfparity.engine.examples import Examples
from tfparity.engine.locating import Locator
from tfparity.engine.mistakes import mistake
from tfparity.engine.patience import Patience
from tfparity.engine.pipeline import Chunk
from tfparity.engine.poisoning import Poisoning
from tfparity.engine.recording import change_of, joined, missing, result_of
from tfparity.engine.targets import LiveTarget, Targets
from tfparity.engine.trials import Trial
from tfparity.judge.causes import cause_of
from tfparity.judge.verdict import VARIES, judge, mistaken
from tfparity.known.baseline import Baseline, baseline
from tfparity.known.loading import Known
from tfparity.results.records import Finding, NotRun, Result

_UNCONFIRMED = "not confirmed, since the run had already failed"


class Stages:
    def __init__(self, targets: Targets, files: Sequence[Known], patience: Patience) -> None:
        self.examples = Examples()
        self.locator = Locator()
        self.ledger = Ledger()
        self.skipped = 0
        every = {info.id: info for live in targets.live for info in (live.reference_info, live.info)}
        self.baselines = {name: baseline(files, info) for name, info in every.items()}
        self._targets = targets
        self._patience = patience
        self._poisoning = Poisoning()
        self._failed = False
        self._notes: dict[str, None] = {}
        self._unanswered: defaultdict[str, list[Result]] = defaultdict(list)
        self._passes_here: Counter[str] = Counter()

    def notes(self) -> Iterator[str]:
        yield from (*self._notes, *self.locator.notes)
        for target, count in self._passes_here.items():
            yield f"{count:,} results that are known to fail on the CPU pass on {target}; add --device cpu to see them"

    def unanswered(self) -> Iterator[NotRun]:
        """What was compared before and got no answer from the reference now. That is not the target's fault."""
        for target, (first, *others) in self._unanswered.items():
            what = first.case + f" and {len(others):,} more" * bool(others)
            yield NotRun(f"{what} on {target}", f"{first.message}. Run it again; if it lasts, `accept` records that.")

    def labelled(self, finding: Finding, source: tuple[str, ...]) -> Finding:
        entry = self.baselines[finding.target].entries.get(finding.id)
        return structs.replace(finding, source=finding.source or source, aliases=entry.covers if entry else ())

    def results(self, chunks: Iterable[Chunk]) -> Iterator[tuple[Case, list[Result]]]:
        results: defaultdict[str, list[Result]] = defaultdict(list)
        for chunk in chunks:
            for target, found in self._chunk(chunk):
                results[target] += found
            if chunk.last:
                for live, _ in chunk.trials:
                    known = self.baselines[live.target.id]
                    results[live.target.id] += list(missing(chunk.case, results[live.target.id], known))
                    self._tell_baseline(chunk.case, known)
                yield chunk.case, [result for found in results.values() for result in found]
                results.clear()

    def _chunk(self, chunk: Chunk) -> Iterator[tuple[str, list[Result]]]:
        case, references = chunk.case, {live.target.id for live in self._targets.live}
        done: dict[str, tuple[list[Trial], list[Result]]] = {}
        for live, first in chunk.trials:
            known, cpu = self.baselines[live.target.id], self._targets.on_cpu(live)
            trials = self._examined(case, [_checked(case, t) for t in first] if case.from_user else first, live)
            if cpu:
                trials = self._against_cpu(case, trials, done[cpu.target.id][0], live, cpu)
            failing = [trial.judgement.failing for trial in trials if trial.judgement.verdict != "unsupported"]
            share = sum(failing) / max(1, len(failing))
            results = [result_of(case, trial, known, share) for trial in trials]
            for index, trial in enumerate(trials):
                if trial.joins and not results[index].fails:
                    results[index] = joined(results[index], done[trial.joins][1][index])
                self._count(case, live, trial, results[index])
            self.locator.consider(live.target, trials, results)
            self.ledger.add(case, live.target.id, trials)
            done[live.target.id] = trials, results
            yield live.target.id, results
            if trials and (reference := live.reference_info.id) not in references:
                references.add(reference)
                yield reference, list(_references_own(case, trials, self.baselines[reference]))

    def _examined(self, case: Case, trials: Sequence[Trial], live: LiveTarget) -> list[Trial]:
        """What would fail the run is confirmed and attributed, one finding at a time."""
        known, examined = self.baselines[live.target.id], list(trials)
        groups = defaultdict(list)
        for index, trial in enumerate(trials):
            if _in_doubt(case, trial, known):
                groups[cause_of(case, trial.variant, trial.judgement, live.target.binding).name].append(index)
        for key, indices in groups.items():
            group = [trials[index] for index in indices]
            with self._patience.examining(group, self._failed) as count:
                confirmed = self._confirmed(case, group[:count], live, key) if count else []
            rest = [structs.replace(trial, evidence=_UNCONFIRMED) for trial in group[count:]]
            for index, trial in zip(indices, confirmed + rest, strict=True):
                examined[index] = trial
                self._failed = self._failed or _in_doubt(case, trial, known)
        return examined

    def _confirmed(self, case: Case, trials: Sequence[Trial], live: LiveTarget, key: str) -> list[Trial]:
        known = self.baselines[live.target.id]
        trials = confirm(trials, live.lane, live.reference.lane, live.by, key)
        for trial in trials:
            lasting = trial.variant.stable and not trial.variant.handover and trial.expected is not VARIES
            live.reference.correct(trial.variant.program, trial.expected if lasting else None)
        news = {i: trial for i, trial in enumerate(trials) if trial.judgement.failing and _in_doubt(case, trial, known)}
        if victim := next((trial for trial in news.values() if trial.passes_fresh), None):
            self._notes[self._poisoning.replace_worker(live.lane, case.id, victim)] = None
        attributed = dict(zip(news, attribute(case, list(news.values()), live, self._targets, key), strict=True))
        return [attributed.get(index, trial) for index, trial in enumerate(trials)]

    def _against_cpu(
        self, case: Case, trials: Sequence[Trial], on_cpu: Sequence[Trial], live: LiveTarget, cpu: LiveTarget
    ) -> list[Trial]:
        known = self.baselines[live.target.id]
        held = [against_cpu(ours, theirs, live.info, cpu.info) for ours, theirs in zip(trials, on_cpu, strict=True)]
        split = [i for i, trial in enumerate(held) if trial.judgement.failing and not trials[i].judgement.failing]
        if split := [index for index in split if _in_doubt(case, held[index], known)]:
            confirmed = confirm([held[index] for index in split], live.lane, cpu.lane, cpu.target.id, case.id)
            for index, trial in zip(split, confirmed, strict=True):
                labels = {"layer": held[index].layer, "evidence": held[index].evidence}
                held[index] = structs.replace(trial, **labels) if trial.judgement.failing else trials[index]
        return held

    def _count(self, case: Case, live: LiveTarget, trial: Trial, result: Result) -> None:
        known, kind = self.baselines[live.target.id], trial.judgement.fact.kind
        self.skipped += kind == "skipped"
        if trial.judgement.failing:
            self.examples.consider(live, trial, result)
        elif trial.judgement.outcome.lacks == "memory":
            self._notes[f"{case.id} was left out on {result.target}, for want of memory"] = None
        elif trial.judgement.outcome.lacks == "option" and not known.of(case.id).own:
            self._notes[f"some cases were left out on {result.target}: {result.message}"] = None
        elif kind == "unanswered" and change_of(case, trial, known)[0] == "unrun":
            self._unanswered[result.target].append(result)
        elif live.target.device != "cpu" and not result.finding and change_of(case, trial, known)[0] == "fixed":
            self._passes_here[result.target] += 1

    def _tell_baseline(self, case: Case, known: Baseline) -> None:
        target = known.target
        for record in known.of(case.id).records:
            header = record.header
            if header.version != target.version or header.core not in ("", target.core) or target.own_build:
                core = f" on core {header.core}" * (header.core not in ("", target.core))
                self._notes[f"{target.id} is held to the known findings of {target.binding} {header.version}{core}"] = (
                    None
                )
            if record.format1:
                told = "entries of format 1, which hold only an error's class or a few values"
                self._notes[f"{target.id} is held to {told}; `tfparity accept` records them in full"] = None


def _checked(case: Case, trial: Trial) -> Trial:
    if trial.judgement.fact.kind == "skipped" or not (slip := mistake(case, trial)):
        return trial
    return structs.replace(trial, judgement=mistaken(trial.judgement.outcome, f"a mistake in the case: {slip}"))


def _in_doubt(case: Case, trial: Trial, known: Baseline) -> bool:
    """Whether it fails the run for what it gave. A fix may be luck, so that counts too."""
    found = change_of(case, trial, known)[0]
    return found in ("broke", "changed", "fixed") and known.fails(found, known.of(case.id))


def _references_own(case: Case, trials: Sequence[Trial], known: Baseline) -> Iterator[Result]:
    """Shown, but the reference was not asked for, so they fail nothing."""
    for trial in trials:
        if trial.judgement.verdict != "harness-error" and (trial.variant.invariants or trial.expected.status != "ran"):
            own = Trial(trial.variant, trial.expected, judge(trial.variant, trial.expected, None))
            if own.judgement.failing:
                yield structs.replace(result_of(case, own, known), fails=False)
