"""`tfparity report`."""

from pathlib import Path
from typing import Annotated

import typer

from tfparity.engine.options import DEFAULT_OUT

_OUT = f"Where to write. The default is the folder itself, or {DEFAULT_OUT} for several."


def command(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Result folders: shards, or separate runs.")],
    out: Annotated[Path | None, typer.Option("--out", metavar="DIR", help=_OUT)] = None,
) -> None:
    """Merge result folders and render them again. Exits as the merged run would have."""
    from tfparity.reports import outline
    from tfparity.reports.markup import visible
    from tfparity.reports.merge import report

    out = out or (folders[0] if len(folders) == 1 else DEFAULT_OUT)
    run = report(folders, out)
    lines = (
        *outline.warnings(run),
        f"{outline.headline(run)}. {outline.extent(run)}",
        f"report: {out / 'report.html'}",
    )
    print(visible("\n".join(lines)))
    raise typer.Exit(run.exit_status or 0)
