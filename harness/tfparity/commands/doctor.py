"""`tfparity doctor`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from tfparity.commands import _options as o

if TYPE_CHECKING:
    from tfparity.execution.diagnosis import Diagnosis


def command(
    binding: o.Bindings = None,
    device: Annotated[
        list[str] | None,
        typer.Option("--device", metavar="cpu|gpu", help="Repeatable; the default is cpu, and gpu if there is one."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Start each binding, and tell what it loads, which devices it sees and what it lacks."""
    from concurrent.futures import ThreadPoolExecutor

    from msgspec import json

    from tfparity.bindings import BINDINGS
    from tfparity.engine.options import Options
    from tfparity.provision.install import require_machine
    from tfparity.provision.specs import parse_spec

    asked = Options(devices=tuple(device or ())).devices
    specs = dict.fromkeys(map(parse_spec, binding or BINDINGS))
    require_machine("cpu")

    from tfparity.execution.diagnosis import diagnose
    from tfparity.provision import cuda

    no_gpu = cuda.gpu_problem()
    devices = dict.fromkeys(asked or (("cpu",) if no_gpu else ("cpu", "gpu")))
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(lambda pair: diagnose(*pair), [(spec, each) for spec in specs for each in devices]))
    if as_json:
        gpu = {"usable": not no_gpu, "problem": no_gpu, "cure": no_gpu and cuda.CURE}
        print(json.format(json.encode({"gpu": gpu, "targets": found})).decode())
    else:
        for diagnosis in found:
            print("\n".join(_lines(diagnosis)), end="\n\n")
        print(f"GPU: none, as {no_gpu}." if no_gpu else "GPU: the driver finds a card.")
    # As in a run, a binding that nobody named may be missing.
    healthy = all if binding or device else any
    raise typer.Exit(0 if healthy(diagnosis.ok for diagnosis in found) else 3)


def _lines(found: "Diagnosis") -> Iterator[str]:
    yield f"{found.target}: {'works' if found.ok else 'CANNOT RUN'}"
    rows = {
        "installed": found.installed and f"{found.version} in {found.installed}",
        "runtime": found.runtime,
        "library": found.library,
        "core": found.core,
        "devices": " ".join(found.devices),
        "ops ran on": found.placement,
    }
    if found.cuda:
        rows["for a GPU"] = f"CUDA {found.cuda.cuda} and cuDNN {found.cuda.cudnn}, which --device gpu fetches"
        rows["wants"] = " ".join(found.cuda.wants)
        rows["lacks"] = "all of these" if found.cuda.lacks == found.cuda.wants else " ".join(found.cuda.lacks)
    for label, value in (rows | {"problem": found.problem, "cure": found.cure}).items():
        if value:
            yield f"  {label:<11}{value}"
