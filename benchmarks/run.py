"""Prints the tables of docs/performance.md."""

import argparse
import contextlib
import tempfile

import rivals
import sizes
from timing import row

from tfparity.provision.specs import parse_spec

PARTS = ("seeds", "ops", "everything", "sizes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="repeatable; the default is all")
    parser.add_argument("--binding", action="append", metavar="SPEC", help="for `ops`; the default is java")
    arguments = parser.parse_args()
    parts, specs = arguments.part or PARTS, [str(parse_spec(spec)) for spec in arguments.binding or ["java"]]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        row("against", "on", "their seconds", "`--fresh` (times faster)", "cached (times faster)")
        if "seeds" in parts:
            rivals.seeds()
        for spec in specs if "ops" in parts else ():
            rivals.ops(spec)
        row("work", "seconds", "peak MB")
        if "everything" in parts:
            sizes.everything()
        if "sizes" in parts:
            sizes.sizes()


if __name__ == "__main__":
    main()
