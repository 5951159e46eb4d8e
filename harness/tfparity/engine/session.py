"""One run, from options to a finished result folder. Both fronts drive it: `open`, `select`, `run`, `finish`."""

import contextlib
import datetime
import hashlib
import platform
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Self

from msgspec import structs

from tfparity import VERSION
from tfparity.engine.options import Options
from tfparity.errors import UsageError
from tfparity.provision.install import require_machine
from tfparity.results.records import FORMAT, NotRun, Result, Run
from tfparity.results.tally import Tally

# NumPy and the suites are imported only once the workers are starting, and while they do.
if TYPE_CHECKING:
    from tfparity.cases.records import Case
    from tfparity.engine.settling import Settler
    from tfparity.known.file import KnownFile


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
        self._known: list[KnownFile] = []
        self._settler: Settler | None = None
        self._selection = ""
        self._left = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    @property
    def began(self) -> bool:
        """Whether there is anything for `finish` to finish."""
        return self._settler is not None

    def open(self) -> None:
        """Checks the user's files, and starts the workers in the background. Listing cases does not need it."""
        from tfparity.known.baseline import load_files
        from tfparity.results.folder import ResultFolder

        if not self.options.no_known:
            self._known = load_files(self.options.known, self.options.chosen_suites())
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
        return cases[index - 1 :: count]

    def run(self, cases: Sequence["Case"]) -> Iterator[tuple["Case", list[Result]]]:
        """Replaces the earlier results now; then yields each case's final results, in order, once they are stored."""
        from tfparity.engine.pipeline import stream
        from tfparity.engine.settling import Settler
        from tfparity.engine.targets import describe

        self.targets.wait()
        self.targets.widen(len(cases))
        started = self.targets.live
        self._record = Run(
            FORMAT,
            VERSION,
            datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            f"{platform.system()} {platform.machine()}, {' '.join(platform.libc_ver())}",
            tuple(describe(live.target, live.about) for live in started),
            tuple(self.targets.not_run),
            reference=describe(started[0].reference.lane.target, started[0].reference_about) if started else None,
            selection=self._selection,
            shard=self.options.part(),
        )
        self.folder.clear()
        self.folder.append([])
        self.folder.write_run(self._record)
        self._settler = Settler(self.targets, self._known, self.options.any_difference_fails)
        self._left = len(cases)
        return self._stored(self._settler.settle(stream(cases, self.targets)))

    def revise(self, results: Iterable[Result]) -> None:
        """Puts these in the place of all the results so far."""
        from tfparity.results.folder import RESULTS, encode_results

        self.tally = Tally()
        with self.folder.replacing(RESULTS) as file:
            for result in results:
                self.tally.add(result)
                file.write(encode_results([result]))

    def finish(self, not_run: Sequence[NotRun] = (), notes: Sequence[str] = ()) -> Run:
        """Writes reproducers and reports. After an interruption it writes what there is, marked as partial."""
        from tfparity.engine.exhibits import with_reproducers, withdrawn
        from tfparity.reports.render import render
        from tfparity.results.folder import read_results

        assert self._settler is not None
        complete = self._left == 0
        coverage = tuple(self._settler.ledger.coverage(self.targets)) if complete else ()
        wanted = self.tally.findings() if complete and self.options.reproducers else ()
        try:
            made = self._settler.exhibits.reproduce(wanted)
        except KeyboardInterrupt:
            made, complete = {}, False
        if any(reproduction.contradicted for reproduction in made.values()):
            self.revise(withdrawn(stored, made) for stored in read_results(self.folder.path))
        idle = self._idle() if complete and not self.options.shard else ()
        not_run = (*not_run, *self._record.not_run, *idle)
        run = structs.replace(
            self._record,
            not_run=not_run,
            findings=with_reproducers(self.tally.findings(), made, self.folder),
            coverage=coverage,
            counts=self.tally.counts(),
            notes=(*self._settler.notes, *notes),
            reference_cached=sum(reference.cached for reference in self.targets.references.values()),
            reference_live=sum(reference.live for reference in self.targets.references.values()),
            seconds=round(time.monotonic() - self._began, 2),
            complete=complete,
            exit_status=self.tally.exit_status(not_run),
        )
        self.targets.close()
        self.folder.write_run(run)
        render(self.folder, run)
        return run

    def _stored(self, settled: Iterator[tuple["Case", list[Result]]]) -> Iterator[tuple["Case", list[Result]]]:
        for case, results in settled:
            self.folder.append(results)
            for result in results:
                self.tally.add(result)
            self._left -= 1
            yield case, results

    def _idle(self) -> Iterator[NotRun]:
        """The targets that compared nothing."""
        counts = self.tally.counts()
        ids = [target.id for target in self._record.targets]
        idle = [id for id in ids if all(set(verdicts) == {"unsupported"} for verdicts in counts.get(id, {}).values())]
        reason = "it compared nothing: every selected case is unsupported there; results.jsonl says why"
        return (NotRun(id, reason, bool(self.options.bindings) or idle == ids) for id in idle)
