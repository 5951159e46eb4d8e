"""Finds the likely source lines of each finding that has none yet, by running some variants on a traced build."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from tfparity.engine.trials import Trial
from tfparity.errors import SetupError
from tfparity.execution.tracing import Tracer, traceable, tracing
from tfparity.judge.suspects import Clues, Execution, suspects
from tfparity.known import reach
from tfparity.program import Failure, Program
from tfparity.provision.progress import busy
from tfparity.results.records import Finding, Result
from tfparity.target import Target

CASES = 8
FAILING, PASSING = 3, 6
"""Variants of each case."""
HANG_SECONDS = 4.0
_LAST_LINES = 3


class _Sample(Struct, frozen=True):
    failing: list[Program]
    passing: list[Program]


class Locator:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._samples: defaultdict[str, dict[str, dict[str, _Sample]]] = defaultdict(dict)
        self._targets: dict[str, Target] = {}

    def consider(self, target: Target, trials: Sequence[Trial], results: Sequence[Result]) -> None:
        """Of one chunk: keeps some failing variants of each finding, and the passing ones that are most like them."""
        groups = defaultdict(list)
        for trial, result in zip(trials, results, strict=True):
            if trial.judgement.failing and _wanted(result):
                groups[result.finding or ""].append(trial)
        for finding, group in groups.items():
            self._targets[target.id] = target
            samples = self._samples[target.id].setdefault(finding, {})
            if len(samples) < CASES and results[0].case_id not in samples:
                samples[results[0].case_id] = _sample(group, trials)

    def located(self, findings: Sequence[Finding]) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
        for name, target in self._targets.items():
            own = [one for one in findings if one.target == name and one.id in self._samples[name] and _wanted(one)]
            if own and traceable(target):
                try:
                    with tracing(target) as tracer, busy(f"looking for the lines at fault in {name}"):
                        yield from self._located(own, target, tracer)
                except SetupError as error:
                    self.notes.append(f"the findings on {name} name no source lines: {str(error).splitlines()[0]}")

    def _located(
        self, findings: Sequence[Finding], target: Target, tracer: Tracer
    ) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
        shipped = reach.load(target.binding)
        counts, changed = shipped.counts(), shipped.changed(target.install)
        places = {(line.method, line.number * bool(line.file)): index for index, line in enumerate(tracer.lines)}

        def execution(program: Program) -> Execution:
            outcome, ran = tracer.run(program)
            if outcome.status in ("crash", "timeout"):
                return Execution(ran.tolist(), ran[::-1][:_LAST_LINES].tolist())
            errors = [seen for seen in (*outcome.seen.values(), outcome.failure) if isinstance(seen, Failure)]
            frames = errors[-1].frames if errors else ()
            return Execution(ran.tolist(), [places[frame] for frame in frames if frame in places])

        for finding in findings:
            samples = self._samples[target.id][finding.id].values()
            passing = [execution(program) for sample in samples for program in sample.passing]
            failing = [execution(program) for sample in samples for program in sample.failing]
            cases = len({"/".join(case.split("/")[:2]) for case in finding.cases})
            clues = Clues(failing, passing, cases, counts, changed, finding.note)
            yield (target.id, finding.id), tuple(map(str, suspects(tracer.lines, clues)))


def _wanted(one: Result | Finding) -> bool:
    return one.layer in ("binding", "unknown") and not one.source and one.standing not in ("gone", "lost")


def _sample(group: Sequence[Trial], trials: Sequence[Trial]) -> _Sample:
    # Each crash costs a new process, and each hang its time limit.
    fatal = group[0].judgement.outcome.status != "ran"
    failing = group[:1] if fatal else group[:: -(-len(group) // FAILING)]
    names = [set(trial.variant.name.split("/")) for trial in failing]
    passing = [trial for trial in trials if trial.judgement.fact.kind == "match" and not trial.variant.program.fresh]
    passing.sort(key=lambda trial: min(len(name ^ set(trial.variant.name.split("/"))) for name in names))
    return _Sample([_hurried(trial) for trial in failing], [trial.variant.program for trial in passing[:PASSING]])


def _hurried(trial: Trial) -> Program:
    program = trial.variant.program
    return structs.replace(program, timeout=HANG_SECONDS) if trial.judgement.outcome.status == "timeout" else program
