"""A run as it lies in its folder, whole or interrupted."""

from pathlib import Path

from msgspec import structs

from tfparity.results.folder import load_run, read_results
from tfparity.results.records import Run
from tfparity.results.tally import Tally

PARTIAL_STATUS = 3


def checked_run(folder: Path) -> Run:
    """Reads every result, so that damage shows before anything is written; and sums up an interrupted run."""
    run, tally = load_run(folder), Tally(read_results(folder))
    if run.complete:
        return run
    findings, counts, refused = tally.findings(), tally.counts(), dict(tally.refused)
    return structs.replace(run, findings=findings, counts=counts, refused=refused, exit_status=PARTIAL_STATUS)
