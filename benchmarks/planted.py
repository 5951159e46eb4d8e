"""How many faults that are planted in a binding fail a run: planted.py MODULE --seed N [--count N] [--dotnet SPEC]"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import partial

import mutants_dotnet
from mutants import MODULES, RELEASE, Mutant, builds, sample
from timing import TFPARITY

from tfparity.engine.mapping import executed
from tfparity.engine.options import Options
from tfparity.engine.session import Session

MOST_CASES = 40


def reaching(mutants: Iterable[Mutant], suites: tuple[str, ...], spec: str = RELEASE) -> dict[Mutant, list[str]]:
    """The cases that run each one's line. Only they can notice it, so only they are run."""
    with Session(Options((spec,), suites=suites)) as session:
        lines, by_case = executed(session)
    index = {line: number for number, line in enumerate(lines)}
    found = {}
    for mutant in mutants:
        cases = [case for case, ran in by_case.items() if index[mutant.line] in ran]
        found[mutant] = _most_unlike(cases, by_case)
    return found


def _most_unlike(cases: list[str], by_case: dict[str, set[int]]) -> list[str]:
    """A survivor on a line that all cases run would cost a whole run. Leaving cases out can only lower the count."""
    chosen: list[str] = []
    seen: set[int] = set()
    while len(chosen) < min(len(cases), MOST_CASES):
        chosen.append(max((case for case in cases if case not in chosen), key=lambda case: len(by_case[case] - seen)))
        seen |= by_case[chosen[-1]]
    return chosen


def fails(build: str, cases: list[str], known: list[str]) -> bool:
    suites = {f"--suite={case.partition('/')[0]}" for case in cases}
    with tempfile.TemporaryDirectory() as out:
        asked = [*suites, "-k", " or ".join(f"{case}/" for case in cases), "-x", "--no-reproducers", "--jobs=1", *known]
        done = subprocess.run(
            [*TFPARITY, "run", "--binding", build, "--out", out, *asked], capture_output=True, text=True
        )
    if done.returncode == 2:
        sys.exit(done.stderr)
    return bool(done.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", choices=(*MODULES, *mutants_dotnet.MODULES))
    parser.add_argument("--dotnet", default="dotnet", help="the build to plant in, which needs its symbols")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--suite", action="append", default=[])
    parser.add_argument("--known", help="in place of the shipped findings")
    asked = parser.parse_args()
    known = ["--known", asked.known] if asked.known else []
    spec, drawn, built = RELEASE, sample, builds
    if asked.module not in MODULES:
        spec = asked.dotnet
        drawn, built = partial(mutants_dotnet.sample, spec), partial(mutants_dotnet.builds, spec, asked.module)
    cases = reaching(drawn(asked.module, asked.seed, asked.count), tuple(asked.suite), spec)
    reached, caught = [mutant for mutant in cases if cases[mutant]], set()
    for build, mutant in zip(built([None, *reached]), [None, *reached], strict=True):
        if mutant is None and fails(build, sorted({case for some in cases.values() for case in some}), known):
            sys.exit("The run fails with no fault planted, so it can tell nothing.")
        if mutant and fails(build, cases[mutant], known):
            caught.add(mutant)
            print("caught  ", mutant, flush=True)
    for mutant in (one for one in cases if one not in caught):
        print("survived" if cases[mutant] else "not run ", mutant)
    print(f"{asked.module}, seed {asked.seed}: {len(caught)} of {len(cases)} fail the run")


if __name__ == "__main__":
    main()
