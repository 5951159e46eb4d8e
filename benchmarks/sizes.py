"""Each command and both fronts, on small and large inputs."""

import itertools
from pathlib import Path

from msgspec import structs
from timing import PYTEST, TFPARITY, Timing, row, timed

from tfparity.results.folder import ResultFolder, load_run, read_results

JAVA = ("--binding", "java")

MANY = """
from tfparity.cases import case

def generate(context):
    for index in range({cases}):
        yield case(f"sum{{index}}", vary={{"x": range(30)}})(
            lambda t, x, index=index: t.observe("sum", t.op("Add", [x, 1], index))
        )
"""
LARGE = """
import numpy
from tfparity.cases import case

@case
def large(t):
    t.observe("negated", t.op("Neg", numpy.arange({megabytes} << 18, dtype="float32")))
"""
SNIPPET = "System.out.println(Ops.create().constant(1f).asTensor().getFloat());"


def _show(work: str, timing: Timing) -> None:
    row(work, timing.seconds, round(timing.megabytes))


def _both_fronts(work: str, *options: str, runs: int = 1) -> None:
    _show(f"{work}: `tfparity run`", timed(*TFPARITY, "run", *options, runs=runs))
    _show(f"{work}: `pytest harness`", timed(*PYTEST, *options, runs=runs))


def everything() -> None:
    timed(*TFPARITY, "run", *JAVA)
    _show("every suite on Java, `--fresh`", timed(*TFPARITY, "run", *JAVA, "--fresh"))
    _both_fronts("every suite on Java, cached", *JAVA)
    _show("`issue` from that run", timed(*TFPARITY, "issue", "tfparity-out", "java-fetched-variable", runs=3))
    _show("`accept` of that run", timed(*TFPARITY, "accept", "tfparity-out", "--known", "accepted.toml"))
    four = (*TFPARITY, "run", *JAVA, *(f"--suite={suite}" for suite in ("tensors", "ops", "api", "gradients")))
    _show("`tensors`, `ops`, `api` and `gradients`, `--fresh`", timed(*four, "--fresh"))
    _show("the same, cached", timed(*four))


def sizes() -> None:
    _show("`--help`", timed(*TFPARITY, "--help", runs=5))
    _show("`list`", timed(*TFPARITY, "list", runs=3))
    _show("`pytest harness --collect-only`", timed(*PYTEST, "--collect-only", runs=3))
    _show("`doctor` on Java", timed(*TFPARITY, "doctor", *JAVA))
    _both_fronts("one case, cached", *JAVA, "--suite", "seeds", "-k", "mutableVariablesTest", runs=3)
    Path("snippet.java").write_text(SNIPPET)
    _show("`snippet` on one release", timed(*TFPARITY, "snippet", "snippet.java", *JAVA, runs=3))
    _show("`bisect` of one case over ten releases", timed(*TFPARITY, "bisect", "tensors/session-target", runs=3))
    for megabytes in (25, 256):
        Path("large.py").write_text(LARGE.format(megabytes=megabytes))
        _show(f"a {megabytes} MB tensor, `--fresh`", timed(*TFPARITY, "run", *JAVA, "--fresh", "--cases=large.py"))
    for cases in (1_000, 10_000):
        Path("many.py").write_text(MANY.format(cases=cases))
        _show(
            f"{cases:,} cases of 30 variants, `--fresh`", timed(*TFPARITY, "run", *JAVA, "--fresh", "--cases=many.py")
        )
    for count in (100_000, 1_000_000):
        folder = _stretched(Path("tfparity-out"), count)
        _show(f"`report` of {count:,} results", timed(*TFPARITY, "report", folder))
        _show(f"`diff` of {count:,} results", timed(*TFPARITY, "diff", folder, folder))


def _stretched(source: Path, count: int) -> Path:
    """A result folder with the source's results repeated under new names."""
    folder = ResultFolder(Path(f"results-{count}"))
    results = itertools.islice(itertools.cycle(itertools.islice(read_results(source), 30_000)), count)
    folder.append(structs.replace(result, case=f"{i // 30_000}{result.case}") for i, result in enumerate(results))
    folder.write_run(structs.replace(load_run(source), counts={}))
    folder.close()
    return folder.path
