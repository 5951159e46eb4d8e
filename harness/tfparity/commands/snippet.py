"""`tfparity snippet`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tfparity.bindings import OTHERS, REFERENCE
from tfparity.commands import _options as o
from tfparity.engine.options import DEFAULT_OUT, Options
from tfparity.errors import UsageError

_BINDING = f"{' or '.join(OTHERS)}, with an optional @VERSION or @PATH. Repeatable; the default fits the code."
_TIMEOUT = "How long each method, or a script, may run."
_FILE = "Statements, a class or a whole bug report; or a Python script."
_CALLS = "How many calls of a script are recorded."
_ARGUMENTS = "A script's own, after --."


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_FILE)],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARGUMENTS]", help=_ARGUMENTS)] = None,
    binding: Annotated[list[str] | None, typer.Option("--binding", metavar="SPEC", help=_BINDING)] = None,
    device: o.Devices = None,
    out: o.Out = DEFAULT_OUT / "snippet",
    timeout: Annotated[int, typer.Option("--timeout", metavar="SECONDS", min=1, max=86400, help=_TIMEOUT)] = 60,
    calls: Annotated[int, typer.Option("--calls", metavar="N", min=1, help=_CALLS)] = 10_000,
    reference: o.Reference = REFERENCE.name,
) -> None:
    """Run code from a bug report, unchanged, on each release; or make a Python script's calls again in a binding.

    The code runs with your rights, so read it first.
    """
    if file.suffix.lower() == REFERENCE.suffix:
        from tfparity.snippets.script.check import Script, check

        options = Options(
            tuple(binding or ()), tuple(device or ()), out=out, reference=reference, no_known=True, jobs=1, fresh=True
        )
        raise typer.Exit(check(Script(file, tuple(arguments or ()), timeout, calls), options).exit_status or 0)
    if arguments:
        raise UsageError(f"give one file; only a Python script takes arguments, such as {arguments[0]!r}")

    from textwrap import indent

    from tfparity.reports import outline
    from tfparity.reports.markup import visible
    from tfparity.results.records import Result
    from tfparity.snippets.matrix import run_snippet
    from tfparity.snippets.running import SHOWN

    def tell(result: Result) -> None:
        seen = result.observed if isinstance(result.observed, dict) else {}
        parts = [f"\n{heading}:\n{indent(str(seen[label]), '  ')}" for label, heading in SHOWN.items() if label in seen]
        detail = result.message + "".join(parts)
        print(visible(f"{result.case}   {result.target}   {result.verdict}\n{indent(detail, '  ')}"), flush=True)

    run = run_snippet(file, binding or (), device or (), out, timeout, tell)
    for warning in (*outline.warnings(run), *run.notes):
        print(visible(warning), file=sys.stderr)
    print(f"report: {out / 'report.html'}")
    raise typer.Exit(run.exit_status or 0)
