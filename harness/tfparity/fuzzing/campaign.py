"""One `tfparity fuzz`: the search, its case file, and an ordinary run of that file, which attributes and reports."""

import contextlib
import itertools
import sys
import tempfile
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir
from msgspec import structs

from tfparity.engine.options import Options
from tfparity.engine.session import Session
from tfparity.engine.targets import LiveTarget
from tfparity.errors import SetupError
from tfparity.fuzzing import casefile
from tfparity.fuzzing.faults import Fault
from tfparity.fuzzing.search import Search
from tfparity.known import snapshot
from tfparity.known.baseline import Baseline, baseline
from tfparity.known.findings import text_of
from tfparity.reports.markup import visible
from tfparity.results.records import FORMAT
from tfparity.target import Target
from tfparity.terminal.running import run_and_report


def fuzz(options: Options, seed: int, seconds: float, stop_after: int | None) -> int:
    """Returns the exit status."""
    path = options.out / f"fuzz_{seed}.py"
    casefile.require_ours(path)
    with tempfile.TemporaryDirectory(prefix="tfparity-") as scratch:
        # It would otherwise leave a folder of its own where the user works.
        set_hypothesis_home_dir(scratch)
        with Session(options) as session:
            live = _started(session)
            known = baseline(session.known, live.info)
            search = Search(live, known)
            faults = _gathered(search, live.target, seed, seconds, stop_after)
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in search.verdicts.most_common())
        print(f"{search.verdicts.total():,} chains ran, shrinking included: {counts or 'none'}.")
        casefile.write(path, _cases(faults, search))
        print(visible(f"The cases are in {path}; `tfparity run --cases` replays them."))
        met = Path(scratch, "known.toml")
        _write_known(met, faults, path.stem, known)
        replay = structs.replace(options, cases=(path,), known=met, no_known=False, keep_going=True)
        return run_and_report(replay, options)


def _started(session: Session) -> LiveTarget:
    session.open()
    session.targets.wait()
    if not session.targets.live:
        raise SetupError(f"{session.targets.not_run[0].target}: {session.targets.not_run[0].reason}")
    return session.targets.live[0]


def _gathered(search: Search, target: Target, seed: int, seconds: float, stop_after: int | None) -> list[Fault]:
    print(f"Fuzzing {target.id} with seed {seed}. Ctrl-C ends the search and reports what it found.", file=sys.stderr)
    faults = []
    with contextlib.suppress(KeyboardInterrupt):
        for fault in itertools.islice(search.faults(seed, seconds), stop_after):
            faults.append(fault)
            line = f"{fault.cause.finding(target.binding)}, in {fault.chain.steps} steps: {fault.cause.title}"
            print(visible(f"  {'known' if fault.known else 'NEW'}: {line}"), file=sys.stderr)
    return faults


def _cases(faults: list[Fault], search: Search) -> list[str]:
    cases = [
        casefile.case_source(f"fault-{number}", fault.chain, title=fault.cause.title, cause=fault.cause.name)
        for number, fault in enumerate(faults, 1)
    ]
    if search.broken:
        cases.append(casefile.case_source("harness-error", search.broken))
    if not cases and not search.passing:
        raise SetupError("no chain was compared; give the search more --time")
    return cases or [casefile.case_source("passing", chain) for chain in [search.passing] if chain]


def _write_known(path: Path, faults: list[Fault], suite: str, known: Baseline) -> None:
    """The known findings that the search met, made to cover its cases."""
    header, cases = snapshot.header_of(known.target), {}
    for number, fault in enumerate(faults, 1):
        if fault.known:
            # Its own evidence quotes the values of another case.
            evidence = "that of the known finding that this chain resembles"
            row = structs.replace(fault.known, fact=fault.judgement.fact, evidence=evidence)
            cases[f"{suite}/fault-{number}"] = snapshot.Recorded(header, {"": row})
    snapshot.write(path, header, cases)
    entries = map(text_of, dict.fromkeys(known.entries.values()))
    path.write_text("\n".join([f"format = {FORMAT}", *entries]), encoding="utf-8")
