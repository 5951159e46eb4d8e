"""`tfparity snippet`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tfparity.bindings import OTHERS
from tfparity.commands import _options as o
from tfparity.engine.options import DEFAULT_OUT

_BINDING = f"{' or '.join(OTHERS)}, with an optional @VERSION or @PATH. Repeatable; the default fits the code."
_TIMEOUT = "How long each method may run."


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Statements, a class, or a whole bug report.")],
    binding: Annotated[list[str] | None, typer.Option("--binding", metavar="SPEC", help=_BINDING)] = None,
    device: o.Devices = None,
    out: o.Out = DEFAULT_OUT / "snippet",
    timeout: Annotated[int, typer.Option("--timeout", metavar="SECONDS", min=1, max=86400, help=_TIMEOUT)] = 60,
) -> None:
    """Run code from a bug report, unchanged, on each release. It runs with your rights, so read it first."""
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
