"""`tfparity findings`."""

from pathlib import Path
from typing import Annotated

import typer


def command(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A result folder.")]) -> None:
    """Print every finding of a run, known or new, as a Markdown page."""
    from tfparity.reports.catalogue import catalogue
    from tfparity.reports.stored import checked_run

    print(catalogue(checked_run(folder)), end="")
