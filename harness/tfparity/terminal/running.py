"""Drives a session from the command line, with live progress."""

import contextlib
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from tfparity.engine.options import Options
from tfparity.engine.session import Session
from tfparity.results.records import Run
from tfparity.terminal.summary import summary

if TYPE_CHECKING:
    from tfparity.cases.records import Case

INTERRUPTED = 130
LOG_EVERY_SECONDS = 10


def run_and_report(options: Options, select: Callable[[Session], Sequence["Case"]] = Session.select) -> Run:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Session(options) as session:
        session.open()
        cases = select(session)
        settled = session.run(cases)
        try:
            with _progress(len(cases)) as advance:
                for case, results in settled:
                    advance(case.id, any(result.fails for result in results))
        except KeyboardInterrupt:
            print("\n".join(summary(session.finish(), options.out, session.tally.harness_errors)))
            sys.exit(INTERRUPTED)
        run = session.finish()
    print("\n".join(summary(run, options.out, session.tally.harness_errors)))
    return run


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
