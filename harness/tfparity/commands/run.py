"""`tfparity run`."""

import typer

from tfparity.bindings import REFERENCE
from tfparity.commands import _options as o
from tfparity.engine.options import DEFAULT_OUT, Options


def command(
    binding: o.Bindings = None,
    device: o.Devices = None,
    suite: o.Suites = None,
    out: o.Out = DEFAULT_OUT,
    keyword: o.Keyword = "",
    reference: o.Reference = REFERENCE.name,
    known: o.Known = None,
    no_known: o.NoKnown = False,
    cases: o.Cases = None,
    jobs: o.Jobs = None,
    fresh: o.Fresh = False,
    docker: o.Docker = False,
    shard: o.Shard = None,
    scheduler: o.Scheduler = None,
    no_reproducers: o.NoReproducers = False,
    keep_going: o.KeepGoing = False,
    exit_first: o.ExitFirst = False,
) -> None:
    """Run the suites on each binding and report where they disagree."""
    from tfparity.terminal.running import run_and_report

    options = Options(
        bindings=tuple(binding or ()),
        devices=tuple(device or ()),
        suites=tuple(suite or ()),
        out=out,
        keyword=keyword,
        reference=reference,
        known=known,
        no_known=no_known,
        cases=tuple(cases or ()),
        jobs=jobs,
        fresh=fresh,
        docker=docker,
        shard=shard,
        scheduler=scheduler,
        reproducers=not no_reproducers,
        keep_going=keep_going,
        exit_first=exit_first,
    )
    raise typer.Exit(run_and_report(options))
