"""`tfparity model`."""

from pathlib import Path
from typing import Annotated

import typer

from tfparity.bindings import NAMES, OTHERS, REFERENCE
from tfparity.commands import _options as o
from tfparity.engine.options import DEFAULT_OUT, Options
from tfparity.usermodel.request import BATCHES, Request, saved_model

_BINDING = f"{', '.join(NAMES)}, with an optional @VERSION or @PATH. Repeatable; the default is {' and '.join(OTHERS)}."


def command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The folder that holds saved_model.pb.")],
    binding: Annotated[list[str] | None, typer.Option("--binding", metavar="SPEC", help=_BINDING)] = None,
    device: o.Devices = None,
    inputs: Annotated[
        Path | None, typer.Option(metavar="FILE.npz", help="Arrays named as the signature's inputs; else made up.")
    ] = None,
    signature: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Only this signature. Repeatable; the default is all.")
    ] = None,
    tags: Annotated[str | None, typer.Option(metavar="A,B", help="Only the graph with these tags.")] = None,
    batch: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=1, help="A batch size for made-up inputs. Repeatable; the default is 1, 2, 3."),
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(metavar="R", help="The relative tolerance; 1e-4 for float32.")
    ] = None,
    calls: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**9, help="Measure latency and memory over so many calls.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Python loads this copy of the model instead.")
    ] = None,
    op_library: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="A library of ops that the model needs, or a folder of them. Repeatable."),
    ] = None,
    no_program: Annotated[
        bool, typer.Option("--no-program", help="Do not write and verify a serving program.")
    ] = False,
    reference: o.Reference = REFERENCE.name,
    out: o.Out = DEFAULT_OUT,
    docker: o.Docker = False,
) -> None:
    """Check that a SavedModel gives the same answers in each binding as in Python, and write a program that serves it.

    A model is a program: check one that you do not trust only with --docker.
    """
    request = Request(
        saved_model(path),
        against and saved_model(against),
        inputs,
        tuple(signature or ()),
        None if tags is None else tuple(sorted({tag.strip() for tag in tags.split(",")} - {""})),
        tuple(batch or BATCHES),
        tolerance,
        calls,
        tuple(library.resolve() for library in op_library or ()),
        program=not no_program,
    )
    options = Options(
        bindings=tuple(binding or ()),
        devices=tuple(device or ()),
        out=out,
        reference=reference,
        no_known=True,
        jobs=1,
        fresh=True,
        docker=docker,
        reproducers=False,
        any_difference_fails=True,
    )
    from tfparity.usermodel.check import check

    raise typer.Exit(check(request, options).exit_status or 0)
