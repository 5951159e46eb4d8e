"""Provisioning inside an image: `python -m tfparity.provision [--save FILE] DEVICE SPEC...`."""

import argparse
import os
import sys
from pathlib import Path

from msgspec import json

from tfparity.bindings import BINDINGS
from tfparity.errors import TfparityError, UsageError
from tfparity.provision import cuda
from tfparity.provision.install import fetch, require_machine
from tfparity.provision.progress import ERROR_PREFIX
from tfparity.provision.specs import VERSION, parse_spec
from tfparity.target import DEVICES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", type=Path, help="write the install to this file, as JSON")
    parser.add_argument("device", choices=DEVICES)
    parser.add_argument("specs", nargs="+")
    arguments = parser.parse_args()
    require_machine("cpu")
    for text in arguments.specs:
        binding, _, which = text.partition("@")
        if arguments.save:
            made = fetch(parse_spec(text), arguments.device)
            if made.spec.path:
                made.settings["core"] = cuda.core_of(made)
            arguments.save.write_bytes(json.encode(made))
        elif not which or VERSION.fullmatch(which):
            fetch(parse_spec(text), arguments.device)
        elif (record := BINDINGS.get(binding)) and record.builds_are_folders:
            # An own build is mounted only when the image runs, with no network: fetch now what it will need.
            record.load("setup").prefetch()
            if arguments.device == "gpu":
                cuda.folder_for(os.environ.get(cuda.OWN_CORE) or record.gpu_core or record.releases[record.default])
        else:
            raise UsageError(f"{text} cannot go into an image: only a release or a build's folder can")


if __name__ == "__main__":
    try:
        main()
    except TfparityError as error:
        print(f"{ERROR_PREFIX}{error}", file=sys.stderr)
        sys.exit(error.exit_status)
