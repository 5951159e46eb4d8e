"""`tfparity audit`."""

from pathlib import Path
from typing import Annotated

import typer

from tfparity.bindings import BINDINGS, OTHERS

_PATHS = "Compiled programs, folders of them, or SavedModels."
_BINDING = f"{' or '.join(OTHERS)}, with an optional @VERSION or @PATH. The default is what the program names."
_ALL = "Also list the faults that take unusual data, and every place of each."


def command(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help=_PATHS)],
    binding: Annotated[str | None, typer.Option("--binding", metavar="SPEC", help=_BINDING)] = None,
    sarif: Annotated[Path | None, typer.Option("--sarif", metavar="FILE", help="Also write SARIF there.")] = None,
    everything: Annotated[bool, typer.Option("--all", help=_ALL)] = False,
) -> None:
    """List the known faults that a compiled program or a model may meet, without running it."""
    from tfparity.audit.request import audits
    from tfparity.audit.sarif import text_of
    from tfparity.known.files import write_text
    from tfparity.reports.markup import visible

    done = list(audits(paths, binding, everything))
    for audit in done:
        for fault in audit.faults:
            print(visible(fault.text(everything)), end="\n\n")
        count = len(audit.faults)
        total = f"{count or 'No'} known fault{'s' * (count > 1)} of {BINDINGS[audit.binding].product} {audit.version}"
        print(visible("\n".join((f"{total} may touch this.", *audit.notes))))
    faults = [fault for audit in done for fault in audit.faults]
    if sarif:
        write_text(sarif, text_of(faults))
    raise typer.Exit(int(bool(faults)))
