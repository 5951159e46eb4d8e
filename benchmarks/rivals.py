"""tfparity beside the usual ways of doing the same work."""

import contextlib
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from timing import ROOT, TFPARITY, row, timed

from tfparity.cases import Variant
from tfparity.engine.options import Options
from tfparity.engine.session import Session
from tfparity.execution.host import environment
from tfparity.execution.lane import LocalLane
from tfparity.judge.verdict import judge
from tfparity.locations import PACKAGE
from tfparity.program import Program, encode
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.results.folder import read_results
from tfparity.target import Target

SAMPLE = 30
HERE = Path(__file__).parent


def seeds() -> None:
    python = install(parse_spec("python")).interpreter
    run = (*TFPARITY, "run", "--binding", "java", "--suite", "seeds")
    timed(*run)
    bare = timed(python, "-c", "import tensorflow", runs=5).seconds
    _compare("`import tensorflow`", "the Java seeds", bare, run, runs=5)

    shutil.copytree(ROOT / "java", "java", dirs_exist_ok=True)
    # The test fails, since the fault is real.
    timed("mvn", "-q", "-f", "java", "test", statuses=(1,))
    maven = timed("mvn", "-q", "-o", "-f", "java", "test", runs=5, statuses=(1,)).seconds
    by_hand = maven + timed(python, HERE / "seed_test.py", runs=5).seconds
    _compare("`mvn -o test`, then a Python script", "the seed test", by_hand, (*run, "-k", "mutableVariablesTest"), 5)


def ops(spec: str) -> None:
    name, run = parse_spec(spec).binding, (*TFPARITY, "run", "--binding", spec, "--suite", "ops")
    timed(*run)
    deadly = {result.case for result in read_results(Path("tfparity-out")) if result.verdict in ("crash", "timeout")}
    with Session(Options(suites=("ops",))) as session:
        cases = {
            case.id: [v for v in case.variants(session.targets) if name in (v.bindings or [name])]
            for case in session.select()
        }
    # Without isolation, a program that takes its process down, or may, would end the loop.
    safe = {
        case: [v.program for v in variants if f"{case}/{v.name}" not in deadly and not v.program.fresh]
        for case, variants in cases.items()
    }
    targets = [Target(install(parse_spec(side)), "cpu") for side in ("python", spec)]

    loops = [_bare_loop(target, [program for programs in safe.values() for program in programs]) for target in targets]
    fresh, repeat = timed(*run, "--fresh").seconds, timed(*run).seconds
    against = f"the slower bare loop (Python {loops[0]:.0f} s, {name} {loops[1]:.0f} s)"
    _row(against, f"`ops` on {name}", max(loops), fresh, repeat)
    _row(
        "one case at a time, each binding in turn",
        f"`ops` on {name}",
        _in_turn(targets, list(cases.values())),
        fresh,
        repeat,
    )

    sample = list(cases)[:: len(cases) // SAMPLE][:SAMPLE]
    apart = sum(_bare_loop(target, safe[case]) for case in sample for target in targets)
    chosen = " or ".join(f"{case}/" for case in sample)
    _compare("a fresh process for each op and binding", f"{SAMPLE} ops on {name}", apart, (*run, "-k", chosen), runs=3)


def _bare_loop(target: Target, programs: Sequence[Program]) -> float:
    Path("job").write_bytes(encode((target, programs)))
    return timed(
        target.install.interpreter, HERE / "bare_loop.py", PACKAGE, "job", variables=environment(target)
    ).seconds


def _in_turn(targets: Sequence[Target], cases: Sequence[Sequence[Variant]]) -> float:
    """With long-lived workers, and the cases built beforehand."""
    start = time.perf_counter()
    with contextlib.ExitStack() as stack:
        lanes = [stack.enter_context(contextlib.closing(LocalLane(target))) for target in targets]
        for variants in cases:
            expected, observed = (lane.submit([variant.program for variant in variants]).result() for lane in lanes)
            for variant, ours, theirs in zip(variants, observed, expected, strict=True):
                judge(variant, ours, theirs)
    return time.perf_counter() - start


def _compare(against: str, work: str, theirs: float, run: Sequence[str], runs: int) -> None:
    _row(against, work, theirs, timed(*run, "--fresh", runs=runs).seconds, timed(*run, runs=runs).seconds)


def _row(against: str, work: str, theirs: float, fresh: float, repeat: float) -> None:
    row(against, work, theirs, f"{fresh:.2f} ({theirs / fresh:.2f}x)", f"{repeat:.2f} ({theirs / repeat:.2f}x)")
