"""`tfparity bisect`."""

import sys
from typing import Annotated

import typer

from tfparity.bindings import REFERENCE, USUAL
from tfparity.commands import _options as o
from tfparity.engine.options import DEFAULT_OUT, Options

_CASE = "A case's id, a variant's full id, or a finding's id."
_BINDING = (
    "A binding, for all of its releases; or repeat it with @VERSION or @PATH. "
    f"The default is the finding's, or {USUAL.name}."
)


def command(
    case: Annotated[str, typer.Argument(metavar="CASE", help=_CASE)],
    binding: Annotated[list[str] | None, typer.Option("--binding", metavar="SPEC", help=_BINDING)] = None,
    device: o.Devices = None,
    out: o.Out = DEFAULT_OUT / "bisect",
    reference: o.Reference = REFERENCE.name,
    cases: o.Cases = None,
    fresh: o.Fresh = False,
) -> None:
    """Run one case on every release, and tell in which ones its behaviour changed."""
    from tfparity.commands._bisection import bisect

    options = Options(
        bindings=tuple(binding or ()),
        devices=tuple(device or ()),
        out=out,
        reference=reference,
        no_known=True,
        cases=tuple(cases or ()),
        fresh=fresh,
        reproducers=False,
    )
    lines, problems = bisect(case, options)
    print("\n".join((*lines, f"report: {out / 'report.html'}")))
    for problem in problems:
        print(problem, file=sys.stderr)
    raise typer.Exit(3 if problems else 0)
