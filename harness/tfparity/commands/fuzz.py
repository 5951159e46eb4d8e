"""`tfparity fuzz`."""

import re
from typing import Annotated

import typer

from tfparity.bindings import OTHERS, REFERENCE
from tfparity.commands import _options as o
from tfparity.engine.options import DEFAULT_OUT, Options
from tfparity.errors import UsageError

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
MAX_HOURS = 24

_BINDING = f"{' or '.join(OTHERS)}, with any @VERSION or @PATH."


def command(
    binding: Annotated[list[str], typer.Option(metavar="SPEC", help=_BINDING)],
    time: Annotated[str, typer.Option(metavar="DURATION", help="How long to search: 90s, 10m or 2h.")] = "10m",
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**64, help="One seed gives one search.")] = 0,
    stop_after: Annotated[int | None, typer.Option(metavar="N", min=1, max=10**6, help="Stop at N faults.")] = None,
    out: o.Out = DEFAULT_OUT,
    reference: o.Reference = REFERENCE.name,
    known: o.Known = None,
    no_known: o.NoKnown = False,
    no_reproducers: o.NoReproducers = False,
) -> None:
    """Search for unknown faults with random chains of ops and lifetime steps."""
    if len(binding) > 1:
        raise UsageError("fuzz takes one --binding; start it once for each, with its own --out")
    seconds = _seconds(time)
    options = Options(
        tuple(binding), out=out, reference=reference, known=known, no_known=no_known, reproducers=not no_reproducers
    )
    from tfparity.fuzzing.campaign import fuzz

    raise typer.Exit(fuzz(options, seed, seconds, stop_after))


def _seconds(text: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh]?)", text.strip().lower())
    seconds = float(match[1]) * _SECONDS[match[2]] if match else 0
    if not 0 < seconds <= MAX_HOURS * _SECONDS["h"]:
        raise UsageError(f"--time takes a duration such as 90s, 10m or 2h, up to {MAX_HOURS}h, not {text!r}")
    return seconds
