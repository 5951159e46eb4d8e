"""What a run is asked to do, as the command line and pytest both say it."""

from pathlib import Path

from msgspec import Struct

from tfparity.bindings import NAMES, REFERENCE
from tfparity.errors import UsageError
from tfparity.target import DEVICES

DEFAULT_OUT = Path("tfparity-out")
SUITES = ("seeds", "tensors", "ops", "api", "gradients", "lifetime", "models", "keras")
MAX_JOBS = 256

HELP = {
    "binding": f"{', '.join(NAMES)}, with an optional @VERSION or @PATH. Repeatable; the default is all of them.",
    "device": "The device to run on. Repeatable; the default is cpu.",
    "suite": f"{', '.join(SUITES)} or all, the default. Repeatable.",
    "out": "The result folder. Only files that tfparity wrote there are replaced.",
    "reference": "The Python TensorFlow that the targets are held against.",
    "known": "Use only this known-findings file, in place of the shipped ones and ./tfparity-known.toml.",
    "no-known": "Treat every finding as new.",
    "cases": "Run the cases in this file; add --suite to run built-in ones too. Repeatable.",
    "jobs": "Workers for each target. The default suits the number of cases and cores.",
    "fresh": "Take nothing from the reference cache.",
    "docker": "Run the workers in containers.",
    "shard": "Run only part I of N, counting from 1; `tfparity report` merges the parts.",
    "scheduler": "Run the workers on this Dask cluster.",
    "no-reproducers": "Do not write and verify reproducers.",
    "keep-going": "Skip nothing, even when an own build is badly broken.",
    "x": "Stop at the first case that fails the run.",
}


class Options(Struct, frozen=True):
    bindings: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()
    suites: tuple[str, ...] = ()
    out: Path = DEFAULT_OUT
    keyword: str = ""
    reference: str = REFERENCE.name
    known: Path | None = None
    no_known: bool = False
    cases: tuple[Path, ...] = ()
    jobs: int | None = None
    fresh: bool = False
    docker: bool = False
    shard: str | None = None
    scheduler: str | None = None
    reproducers: bool = True
    keep_going: bool = False
    exit_first: bool = False
    any_difference_fails: bool = False
    """For a user's own model, where the closing line speaks of that."""

    def __post_init__(self) -> None:
        for device in set(self.devices) - set(DEVICES):
            raise UsageError(f"unknown device {device!r}; choose cpu or gpu")
        for suite in set(self.suites) - {*SUITES, "all"}:
            raise UsageError(f"unknown suite {suite!r}; choose from {', '.join(SUITES)} or all")
        if self.known and self.no_known:
            raise UsageError("--known and --no-known contradict each other")
        if self.keep_going and self.exit_first:
            raise UsageError("-x and --keep-going contradict each other")
        if self.docker and self.scheduler:
            raise UsageError("--docker and --scheduler cannot be combined; run the Dask workers in the images instead")
        if self.jobs is not None and not 1 <= self.jobs <= MAX_JOBS:
            raise UsageError(f"--jobs takes a number from 1 to {MAX_JOBS}, not {self.jobs}")
        self.part()

    @property
    def local(self) -> bool:
        """Whether the workers share this machine's files, as a traced build must."""
        return not (self.docker or self.scheduler)

    def part(self) -> tuple[int, int] | None:
        if self.shard is None:
            return None
        index, _, count = self.shard.partition("/")
        if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
            raise UsageError(f"--shard takes I/N with I from 1 to N, such as 1/3, not {self.shard!r}")
        return int(index), int(count)

    def chosen_suites(self) -> tuple[str, ...]:
        everything = "all" in self.suites or not (self.suites or self.cases)
        return tuple(suite for suite in SUITES if everything or suite in self.suites)
