"""Drives a session from the command line, with live progress."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from tfparity.engine.options import Options
from tfparity.engine.session import Session
from tfparity.errors import SetupError
from tfparity.results.records import NotRun
from tfparity.terminal.summary import summary_lines

INTERRUPTED = 130
LOG_EVERY_SECONDS = 10


def run_and_report(options: Options, typed: Options | None = None) -> int:
    """Returns the exit status. `typed` is what the user asked for, where a command has made `options` of that."""
    with Session(options) as session:
        session.open()
        cases = session.select()
        settled = session.run(cases)
        stopped = []
        try:
            with contextlib.suppress(KeyboardInterrupt), _progress(len(cases)) as advance:
                for case, results in settled:
                    advance(case.id, any(result.fails for result in results))
        except SetupError as error:
            stopped.append(NotRun("the rest of the run", str(error)))
        run = session.finish(stopped)
    print("\n".join(summary_lines(run, typed or options, session.tally.harness_errors)))
    return (run.exit_status or 0) if run.complete or stopped else INTERRUPTED


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[str, bool], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    done = failing = 0
    logged = time.monotonic()

    def advance(case: str, fails: bool) -> None:
        nonlocal done, failing, logged
        done, failing = done + 1, failing + fails
        if sys.stderr.isatty():
            bar.update(task, completed=done, description=f"{failing} failing, {case!a:.50}")
        elif time.monotonic() - logged > LOG_EVERY_SECONDS:
            logged = time.monotonic()
            print(f"{done} of {total} cases, {failing} failing", file=sys.stderr)

    if not sys.stderr.isatty():
        yield advance
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield advance
