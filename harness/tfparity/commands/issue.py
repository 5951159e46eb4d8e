"""`tfparity issue`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

_TARGET = "Which target to report it for, as BINDING@VERSION/DEVICE. The default is the newest that has it."
_TO = "Whose template to fill. The default is that of the project that can mend it."


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A result folder.")],
    finding: Annotated[str, typer.Argument(metavar="FINDING", help="A finding's id.")],
    target: Annotated[str | None, typer.Option("--target", metavar="TARGET", help=_TARGET)] = None,
    to: Annotated[Literal["binding", "core"] | None, typer.Option("--to", help=_TO)] = None,
) -> None:
    """Print a finding as a bug report in its upstream's template. Nothing is posted."""
    from tfparity.bindings import REFERENCE
    from tfparity.reports.issue import choose, issue
    from tfparity.reports.stored import checked_run
    from tfparity.results.folder import read_results

    run = checked_run(folder)
    repository, report = issue(folder, run, choose(run, finding, target), read_results(folder), to)
    print(report, end="")
    print(f"Read it through, then file it at https://github.com/{repository}/issues", file=sys.stderr)
    if repository == REFERENCE.repository:
        print("That form shows its last two fields as code: paste them without their fences.", file=sys.stderr)
