"""How often a finding's first three likely lines hold the faulty file: on a release, or on planted faults."""

import argparse
import contextlib
import re
import statistics
import tempfile
from pathlib import Path

from mutants import MODULES, builds, sample
from timing import TFPARITY, timed

from tfparity.known.findings import by_id
from tfparity.known.loading import shipped
from tfparity.results.folder import load_run
from tfparity.results.records import Finding

OUT = Path("tfparity-out")


def classes(finding: Finding) -> set[str]:
    return {Path(place).name.partition(".")[0] for place in finding.source[:3]}


def release(spec: str) -> None:
    """The shipped notes tell where each fault is, and the run is not given them."""
    timed(*TFPARITY, "run", "--binding", spec, "--no-known", "--no-reproducers", statuses=(1,))
    run = load_run(OUT)
    entries = by_id(entry for file in shipped([run.targets[0].binding]) for entry in file.entries)
    located = [finding for finding in run.findings if finding.source and finding.id in entries]
    right = [one for one in located if classes(one) & set(re.findall(r"\w+", entries[one.id].note))]
    print(f"{spec}: {len(right)} of {len(located)}; missed: {', '.join(f.id for f in located if f not in right)}")


def planted(module: str, seed: int, count: int) -> None:
    mutants, seconds, right = sample(module, seed, count), list[float](), 0
    for build, mutant in zip(builds(mutants), mutants, strict=True):
        timing = timed(*TFPARITY, "run", "--binding", build, "--suite=api", "-x", "--no-reproducers", statuses=(0, 1))
        if failing := [finding for finding in load_run(OUT).findings if finding.fails and finding.source]:
            seconds.append(timing.seconds)
            right += any(place.startswith(f"{mutant.line.file}:") for place in failing[0].source[:3])
        print(f"{timing.seconds:.1f} s", mutant, *(Path(place).name for one in failing[:1] for place in one.source[:3]))
    print(f"{module}: {right} of the {len(seconds)} that failed, in a median of {statistics.median(seconds):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", help=f"a binding's spec, or one of {', '.join(MODULES)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=20)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        if asked.subject in MODULES:
            planted(asked.subject, asked.seed, asked.count)
        else:
            release(asked.subject)


if __name__ == "__main__":
    main()
