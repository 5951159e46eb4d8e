"""`pytest harness`: one item for each case. Only `harness/conftest.py` loads this, so other projects never see it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import pytest

from tfparity.bindings import REFERENCE
from tfparity.engine.options import DEFAULT_OUT, HELP, Options
from tfparity.engine.session import Session
from tfparity.errors import explained
from tfparity.reports.markup import visible
from tfparity.results.records import Result, Run
from tfparity.terminal.summary import result_lines, summary_lines

if TYPE_CHECKING:
    from tfparity.cases.records import Case

SHOWN = 5
SKIPPED = "skipped, since the run had already failed"


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("tfparity")
    for name, metavar in {"binding": "SPEC", "device": "cpu|gpu", "suite": "NAME", "cases": "FILE.py"}.items():
        group.addoption(f"--{name}", action="append", default=[], metavar=metavar, help=HELP[name])
    for name in ("no-known", "fresh", "docker", "no-reproducers", "keep-going"):
        group.addoption(f"--{name}", action="store_true", help=HELP[name])
    group.addoption("--out", type=Path, default=DEFAULT_OUT, metavar="DIR", help=HELP["out"])
    group.addoption("--reference", default=REFERENCE.name, metavar="SPEC", help=HELP["reference"])
    group.addoption("--known", type=Path, metavar="FILE", help=HELP["known"])
    group.addoption("--jobs", type=int, metavar="N", help=HELP["jobs"])
    group.addoption("--shard", metavar="I/N", help=HELP["shard"])
    group.addoption("--scheduler", metavar="ADDRESS", help=HELP["scheduler"])


def _options(given: Any) -> Options:
    return Options(
        bindings=tuple(given.binding),
        devices=tuple(given.device),
        suites=tuple(given.suite),
        cases=tuple(map(Path, given.cases)),
        reproducers=not given.no_reproducers,
        **{name: getattr(given, name) for name in ("out", "reference", "known", "no_known", "jobs", "fresh", "docker")},
        keep_going=given.keep_going,
        shard=given.shard,
        scheduler=given.scheduler,
    )


class Front:
    def __init__(self, folder: Path) -> None:
        self.targets: set[str] = set()
        self._folder = folder
        self._session: Session | None = None
        self._cases: list[Case] = []
        self._stream: Iterator[tuple[Case, list[Result]]] = iter(())
        self._settled: dict[str, list[Result]] = {}
        self._run: Run | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        # Before pytest's own collection, which would hide the progress of a first set-up and turn errors into its own.
        try:
            self._session = Session(_options(session.config.option))
            if not session.config.option.collectonly:
                self._session.open()
            self._cases = self._session.select()
        except Exception as error:
            _stop(error)

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        return Cases.from_parent(parent, path=path, cases=self._cases, front=self) if path == self._folder else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        cases = [item.case for item in session.items if isinstance(item, CaseItem)]
        if self._session is None or not cases or session.config.option.collectonly:
            return None
        try:
            self._stream = self._session.run(cases)
        except Exception as error:
            _stop(error)
        self.targets = {live.target.id for live in self._session.targets.live}
        return None if self.targets else True

    def results(self, case: "Case") -> list[Result]:
        try:
            while case.id not in self._settled:
                done, results = next(self._stream, (None, []))
                if done is None:
                    pytest.skip(SKIPPED)
                self._settled[done.id] = results
        except Exception as error:
            _stop(error)
        return self._settled.pop(case.id)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._session is None:
            return
        with self._session:
            if self._session.began:
                ended = session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
                try:
                    if ended and not (session.shouldfail or session.shouldstop):
                        list(self._stream)  # A case that has vanished has results, but no item.
                    self._run = self._session.finish()
                except Exception as error:
                    _stop(error)
                if ended:
                    session.exitstatus = max(session.exitstatus, self._run.exit_status or 0)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._run and self._session:
            terminalreporter.section("tfparity")
            for line in summary_lines(self._run, self._session.options, self._session.tally.harness_errors):
                terminalreporter.line(line)


def _stop(raised: Exception) -> NoReturn:
    error = explained(raised)
    pytest.exit(f"tfparity: {error}", error.exit_status)


class Cases(pytest.Directory):
    def __init__(self, *, cases: list["Case"], front: Front, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._cases, self._front = cases, front

    def collect(self) -> Iterator[pytest.Item]:
        for case in self._cases:
            yield CaseItem.from_parent(self, name=case.id, case=case, front=self._front)


class CaseItem(pytest.Item):
    def __init__(self, *, case: "Case", front: Front, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.case, self._front = case, front

    def runtest(self) -> None:
        results = self._front.results(self.case)
        if failing := [result for result in results if result.fails]:
            lines = [line for result in failing[:SHOWN] for line in result_lines(result)]
            more = [f"and {len(failing) - SHOWN} more"] * (len(failing) > SHOWN)
            pytest.fail(visible("\n".join(lines + more)), pytrace=False)
        asked = [result for result in results if result.target in self._front.targets]
        if known := next((result for result in asked if result.standing == "known"), None):
            pytest.xfail(visible(f"known finding {known.finding}: {known.message}"))
        if all(result.verdict == "unsupported" for result in asked):
            pytest.skip(visible(asked[0].message) if asked else "not about any target that ran")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.case.id
