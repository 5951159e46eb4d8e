"""`tfparity diff`."""

from pathlib import Path
from typing import Annotated

import typer

_LISTED = 40


def command(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The result folder from before the change.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The result folder from after it.")],
    everything: Annotated[bool, typer.Option("--all", help=f"List every case, not {_LISTED} of each kind.")] = False,
) -> None:
    """Tell what an upgrade broke, fixed and changed. Exits with 1 on a regression."""
    from tfparity.reports.changes import compare, describe

    comparison = compare(old, new)
    print("\n".join(describe(comparison, None if everything else _LISTED)))
    raise typer.Exit(comparison.exit_status)
