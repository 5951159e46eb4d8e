"""One check of a script, from the command line to a finished result folder."""

import tempfile
from collections import Counter
from pathlib import Path

from msgspec import Struct, structs

from tfparity.bindings import REFERENCE
from tfparity.bindings.record import numbers
from tfparity.bindings.script_calls import CALLS, OUTPUT, Call, Gap, records
from tfparity.cases import Scenario
from tfparity.engine.comparison import Comparison, LiveTarget, Options
from tfparity.errors import SetupError, UsageError
from tfparity.provision.specs import parse_spec
from tfparity.reproduce.processes import OUTPUT_LIMIT
from tfparity.results.records import NotRun, Run
from tfparity.snippets.running import lost, shortened, without_notices
from tfparity.snippets.script import telling
from tfparity.snippets.script.comparing import compare
from tfparity.worker.channel import log_tail

PRINTED = "output/script.txt"
_OLDEST = "2.15"


class Script(Struct, frozen=True):
    file: Path
    arguments: tuple[str, ...]
    timeout: float
    calls: int


def check(script: Script, options: Options) -> Run:
    if not script.file.is_file():
        raise UsageError(f"there is no script at {script.file}")
    if parse_spec(options.reference).binding != REFERENCE.name:
        raise UsageError(f"a script is run by Python; give --reference {REFERENCE.name}@VERSION or @PATH")
    with tempfile.TemporaryDirectory(prefix="tfparity-script-") as scratch, Comparison(options) as comparison:
        comparison.open()
        started, folder = comparison.begin(), Path(scratch)
        for name in (CALLS, OUTPUT):
            (folder / name).touch()
        trouble = _record(script, started[0], folder) if started else ""
        with (folder / OUTPUT).open("rb") as file:
            printed = log_tail(file.fileno(), OUTPUT_LIMIT)
        if printed := lost(printed) + without_notices(printed):
            telling.show(telling.printed(script.file, shortened(printed, lambda: str(options.out / PRINTED))))

        unrecorded = {(r.place, r.op, r.reason): r.count for r in records(folder / CALLS) if isinstance(r, Gap)}
        every = []
        for live in started:
            compared = compare(comparison, live, (r for r in records(folder / CALLS) if isinstance(r, Call)))
            every.append(structs.replace(compared, gaps=Counter(unrecorded) + compared.gaps))

        # A difference is the more telling news, and its exit status is not to be hidden by what was not compared.
        agrees = not any(each.differences for each in every)
        not_run = [NotRun(f"the rest of {script.file}", trouble, agrees)] if trouble else []
        not_run += [NotRun(each.live.target.id, "\n".join(telling.gaps(each)), agrees) for each in every if each.gaps]
        results = [result for each in every for result in each.results]
        run = comparison.finish(results, not_run, [], {PRINTED: printed.encode()} if printed else {})
    telling.show(telling.summary(run, every, trouble, options.out))
    return run


def _record(script: Script, live: LiveTarget, folder: Path) -> str:
    """Why the script did not get to its end; empty when it did. It runs once, whatever becomes of it."""
    if numbers(core := live.reference_about.core) < numbers(_OLDEST):
        raise UsageError(f"a script is recorded on TensorFlow {_OLDEST} or later, and the --reference has {core}")
    t = Scenario()
    t.timeout, t.fresh = script.timeout, True
    command = [str(script.file), *script.arguments]
    t.observe("trouble", t.step("scripts.record", command, str(Path.cwd()), str(folder), script.calls))
    (outcome,) = live.reference.lane.alone([t.program()])
    if outcome.status == "timeout":
        return f"it did not end within {script.timeout:g} s, which --timeout raises"
    if outcome.status == "crash":
        return f"its process ended with {outcome.detail}"
    if outcome.status != "ran" or outcome.failure:
        raise SetupError(f"{script.file} could not be recorded: {outcome.detail or outcome.failure}")
    return str(outcome.seen["trouble"])
