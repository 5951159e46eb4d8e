"""`tfparity accept`."""

from pathlib import Path
from typing import Annotated

import typer

_FIXED = "Record that this flaky finding is fixed, which its passing once does not prove. Repeatable."


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The result folder of a run.")],
    known: Annotated[Path | None, typer.Option(metavar="FILE", help="Instead of ./tfparity-known.toml.")] = None,
    fixed: Annotated[list[str] | None, typer.Option(metavar="FINDING", help=_FIXED)] = None,
) -> None:
    """Record what a run found and fixed, so that only a further change fails the next one."""
    from tfparity.known.accepting import accept
    from tfparity.known.snapshot import folder_of
    from tfparity.reports.markup import visible

    accepted = accept(folder, known, fixed or ())
    print(visible("\n".join(accepted.lines)) or "No finding changed.")
    print(f"Wrote {accepted.path} and {folder_of(accepted.path)}/. Keep both under version control.")
