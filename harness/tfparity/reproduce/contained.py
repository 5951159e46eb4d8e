"""Carries out a `toolchain.Job` inside an image."""

import sys
from pathlib import Path

from msgspec import json, structs

from tfparity.errors import TfparityError
from tfparity.provision.progress import ERROR_PREFIX
from tfparity.reproduce import toolchain
from tfparity.reproduce.toolchain import JOB, Built, Job


def _serve(answer: Path) -> None:
    job = json.decode(answer.with_name(JOB).read_bytes(), type=Job)
    settings = {name: value for name, value in job.target.install.settings.items() if name != "image"}
    target = structs.replace(job.target, install=structs.replace(job.target.install, settings=settings))
    if job.command:
        within = Path(job.within) if job.within else None
        answer.write_bytes(json.encode(toolchain.run(target, Built(job.command), job.timeout, within)))
    else:
        answer.write_bytes(json.encode(toolchain.build(target.install, job.sources, Path(job.folder))))


if __name__ == "__main__":
    try:
        _serve(Path(sys.argv[1]))
    except TfparityError as error:
        sys.exit(f"{ERROR_PREFIX}{error}")
