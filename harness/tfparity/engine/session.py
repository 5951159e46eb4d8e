"""One run, from options to a finished result folder. Both fronts drive it: `open`, `select`, `run`, `finish`."""

import contextlib
import datetime
import hashlib
import platform
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Self

from msgspec import structs

from tfparity import VERSION
from tfparity.engine.options import SUITES, Options
from tfparity.errors import SetupError, UsageError
from tfparity.provision.install import require_machine
from tfparity.provision.progress import progress
from tfparity.results.records import FORMAT, NotRun, Result, Run
from tfparity.results.tally import Tally

# NumPy and the suites are imported only once the workers are starting, and while they do.
if TYPE_CHECKING:
    from tfparity.cases.records import Case
    from tfparity.engine.stages import Stages
    from tfparity.known.loading import Known

_LONG_SECONDS = 5


class Session:
    def __init__(self, options: Options) -> None:
        require_machine("cpu")
        from tfparity.engine.targets import Targets

        self.options = options
        self.targets = Targets(options)
        self.tally = Tally()
        self._began = time.monotonic()
        self._closing = contextlib.ExitStack()
        self._closing.callback(self.targets.close)
        self.known: list[Known] = []
        self._stages: Stages | None = None
        self._selected: list[Case] = []
        self._selection = ""
        self._left = 0
        self._ended = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    @property
    def began(self) -> bool:
        """Whether there is anything for `finish` to finish."""
        return self._stages is not None

    def open(self) -> None:
        """Checks the user's files, and starts the workers in the background. Listing cases does not need it."""
        from tfparity.known.loading import load_all
        from tfparity.results.folder import ResultFolder

        if not self.options.no_known:
            specs = *self.targets.specs, self.targets.reference_spec
            self.known = load_all(self.options.known, (spec.binding for spec in specs))
        self.folder = self._closing.enter_context(contextlib.closing(ResultFolder(self.options.out)))
        self.targets.start()

    def select(self) -> list["Case"]:
        from tfparity.engine.selection import file_cases, narrowed, suite_cases

        options = self.options
        own = [case for path in options.cases for case in file_cases(path, self.targets)]
        built_in = [case for suite in options.chosen_suites() for case in suite_cases(suite, self.targets)]
        cases = narrowed(built_in + own, options.keyword, (spec.binding for spec in self.targets.specs))
        if not cases:
            raise UsageError(f"no case {f'matches -k {options.keyword!r}' if options.keyword else 'is selected'}")
        asked = [*sorted(map(str, self.targets.specs)), *sorted(options.devices), str(self.targets.reference_spec)]
        self._selection = hashlib.sha256("\n".join(asked + [case.id for case in cases]).encode()).hexdigest()[:16]
        index, count = options.part() or (1, 1)
        self._ids, self._selected = {case.id for case in cases}, cases[index - 1 :: count]
        touched = self.targets.touched_cases()
        self._selected.sort(key=lambda case: -touched[case.id])
        return self._selected

    def run(self, cases: Sequence["Case"]) -> Iterator[tuple["Case", list[Result]]]:
        """Replaces the earlier results now; then yields each case's final results, in order, once they are stored."""
        return self._stored(self.judged(cases))

    def judged(self, cases: Sequence["Case"]) -> Iterator[tuple["Case", list[Result]]]:
        """As `run`, for a caller that adds to the results before it has them stored."""
        from tfparity.engine.patience import Patience
        from tfparity.engine.pipeline import stream
        from tfparity.engine.stages import Stages

        self.targets.wait()
        self.targets.widen(len(cases))
        options, started = self.options, self.targets.live
        if not started and self.folder.has_results:
            reasons = "".join(f"\n{entry.target}: {entry.reason}" for entry in self.targets.not_run)
            raise SetupError(f"no target started, so the earlier results in {options.out} are kept.{reasons}")
        self._record = Run(
            FORMAT,
            VERSION,
            datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            f"{platform.system()} {platform.machine()}, {' '.join(platform.libc_ver())}",
            tuple(live.info for live in started),
            tuple(self.targets.not_run),
            reference=started[0].reference_info if started else None,
            selection=self._selection,
            shard=options.part(),
        )
        self.folder.clear()
        self.folder.append([])
        self.folder.write_run(self._record)
        survey = options.keep_going or options.no_known
        self._patience = Patience(options.exit_first or (not survey and any(live.info.own_build for live in started)))
        stages = self._stages = Stages(self.targets, self.known, self._patience)
        cases = [*cases, *self._vanished(cases, stages)]
        self._left = len(cases)
        return self._counted(stages.results(stream(cases, self.targets, self._patience, stages.baselines)))

    def store(self, results: Sequence[Result]) -> None:
        self.folder.append(results)
        for result in results:
            self.tally.add(result)

    def finish(self, not_run: Sequence[NotRun] = (), notes: Sequence[str] = ()) -> Run:
        """Writes reproducers and reports. After an interruption it writes what there is, marked as partial."""
        from tfparity.engine.examples import with_reproducers, withdrawn
        from tfparity.reports.render import render
        from tfparity.results.folder import read_results

        stages, references = self._stages, self.targets.references.values()
        assert stages is not None
        complete, whole = self._ended, not (self._left or stages.skipped)
        coverage = tuple(stages.ledger.coverage(self.targets)) if whole else ()
        found = self.tally.findings() if complete else ()
        wanted = found if self.options.reproducers else ()
        to_locate = [one for one in found if self.options.local and (one.fails or self.options.reproducers)]
        if (wanted or to_locate) and time.monotonic() - self._began > _LONG_SECONDS:
            failing = sum(finding.fails for finding in found)
            progress(
                f"the cases have run: {f'{failing:,} of the findings fail the run' if failing else 'nothing got worse'}"
            )
        try:
            sources = dict(stages.locator.located(self._patience.to_locate(to_locate, self.tally.failed)))
            made = stages.examples.reproduce(self._patience.to_reproduce(wanted, self.tally.failed))
        except KeyboardInterrupt:
            sources, made, complete = {}, {}, False
        record = structs.replace(self._record, withdrawn=withdrawn(wanted, made))
        if record.withdrawn:
            self.tally = Tally(read_results(self.folder.path, record))
        idle = self._idle() if whole and not self.options.shard else ()
        not_run = (*not_run, *record.not_run, *stages.unanswered(), *idle)
        findings = [stages.labelled(one, sources.get((one.target, one.id), ())) for one in self.tally.findings()]
        run = structs.replace(
            record,
            not_run=not_run,
            findings=with_reproducers(findings, made, self.folder),
            coverage=coverage,
            counts=self.tally.counts(),
            deliberate=self.tally.deliberate(),
            refused=dict(self.tally.refused),
            notes=(*stages.notes(), *{one.trouble: None for one in references if one.trouble}, *notes),
            skipped=tuple(self._patience.skipped(self._left, stages.skipped)) if complete else (),
            reference_cached=sum(reference.cached for reference in references),
            reference_live=sum(reference.live for reference in references),
            seconds=round(time.monotonic() - self._began, 2),
            complete=complete,
            exit_status=self.tally.exit_status(not_run),
        )
        self.targets.close()
        self.folder.write_run(run)
        render(self.folder, run)
        return run

    def _vanished(self, cases: Sequence["Case"], stages: "Stages") -> list["Case"]:
        """The cases that a snapshot has and their suite no longer does, as cases with no variant."""
        from tfparity.cases.records import Case

        options = self.options
        if options.keyword or len(cases) != len(self._selected) or (options.part() or (1, 1))[0] != 1:
            return []
        suites = {*options.chosen_suites(), *(path.stem for path in options.cases if path.stem not in SUITES)}
        recorded = {case for live in self.targets.live for case in stages.baselines[live.target.id].cases}
        names = (case.partition("/") for case in sorted(recorded - self._ids)) if self._selected else ()
        return [Case(name, lambda _: (), suite=suite) for suite, _, name in names if suite in suites]

    def _counted(self, judged: Iterator[tuple["Case", list[Result]]]) -> Iterator[tuple["Case", list[Result]]]:
        for case, results in judged:
            self._left -= 1
            self._ended = not self._left
            yield case, results
            if self.options.exit_first and any(result.fails for result in results):
                break
        self._ended = True

    def _stored(self, judged: Iterator[tuple["Case", list[Result]]]) -> Iterator[tuple["Case", list[Result]]]:
        for case, results in judged:
            self.store(results)
            yield case, results

    def _idle(self) -> Iterator[NotRun]:
        """The targets that compared nothing."""
        counts = self.tally.counts()
        ids = [target.id for target in self._record.targets]
        idle = [id for id in ids if all(set(verdicts) == {"unsupported"} for verdicts in counts.get(id, {}).values())]
        reason = "it compared nothing: every selected case is unsupported there; results.jsonl says why"
        return (NotRun(id, reason, bool(self.options.bindings) or idle == ids) for id in idle)
