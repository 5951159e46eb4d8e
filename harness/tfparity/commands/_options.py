"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from tfparity.engine.options import HELP

Bindings = Annotated[list[str] | None, typer.Option("--binding", metavar="SPEC", help=HELP["binding"])]
Devices = Annotated[list[str] | None, typer.Option("--device", metavar="cpu|gpu", help=HELP["device"])]
Suites = Annotated[list[str] | None, typer.Option("--suite", metavar="NAME", help=HELP["suite"])]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help=HELP["out"])]
Keyword = Annotated[str, typer.Option("-k", metavar="TEXT", help="Only ids that contain this; and, or, not combine.")]
Reference = Annotated[str, typer.Option("--reference", metavar="SPEC", help=HELP["reference"])]
Known = Annotated[Path | None, typer.Option("--known", metavar="FILE", help=HELP["known"])]
NoKnown = Annotated[bool, typer.Option("--no-known", help=HELP["no-known"])]
Cases = Annotated[list[Path] | None, typer.Option("--cases", metavar="FILE.py", help=HELP["cases"])]
Jobs = Annotated[int | None, typer.Option("--jobs", metavar="N", help=HELP["jobs"])]
Fresh = Annotated[bool, typer.Option("--fresh", help=HELP["fresh"])]
Docker = Annotated[bool, typer.Option("--docker", help=HELP["docker"])]
Shard = Annotated[str | None, typer.Option("--shard", metavar="I/N", help=HELP["shard"])]
Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help=HELP["scheduler"])]
NoReproducers = Annotated[bool, typer.Option("--no-reproducers", help=HELP["no-reproducers"])]
KeepGoing = Annotated[bool, typer.Option("--keep-going", help=HELP["keep-going"])]
ExitFirst = Annotated[bool, typer.Option("-x", help=HELP["x"])]
