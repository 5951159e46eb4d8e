"""`tfparity accept`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The result folder of a run.")],
    known: Annotated[Path | None, typer.Option(metavar="FILE", help="Instead of ./tfparity-known.toml.")] = None,
) -> None:
    """Record a run's findings as known, so that only what is new fails the next one."""
    from tfparity.known.accepting import accept
    from tfparity.known.file import USER_FILE

    file = known or USER_FILE
    changes = accept(folder, file)
    print("\n".join(changes) or "No finding changed.")
    print(f"Wrote {file}. Review it, and keep it under version control.")
