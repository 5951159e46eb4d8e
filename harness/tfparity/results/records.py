"""The stored records of `results.jsonl` and `run.json`. Users keep these files, so a field is never reused."""

from typing import Literal

from msgspec import Struct

FORMAT = 1

Verdict = Literal["match", "differs", "violates", "crash", "timeout", "flaky", "unsupported", "harness-error"]
FAILING: frozenset[Verdict] = frozenset({"differs", "violates", "crash", "timeout", "flaky"})

Layer = Literal["binding", "core", "device", "unknown", "core-version"]

Standing = Literal["new", "known", "changed", "gone", "lost"]
"""Against the known findings: `gone` is a known result that now passes, `lost` one no longer compared."""


class Values(Struct, frozen=True, omit_defaults=True):
    """A tensor, or for a large one the window of its flat elements where it first differs."""

    dtype: str
    shape: tuple[int, ...]
    values: tuple[str | int | float | bool, ...]
    """NaN, infinities, complex numbers and strings are given as text."""
    offset: int = 0
    differing: tuple[int, ...] = ()
    """Positions in `values`."""


Shown = Values | str | int | float | bool | None


class Result(Struct, frozen=True, omit_defaults=True, gc=False):
    """One variant on one target."""

    case: str
    """The case's id, then `/` and the variant when there is one."""
    suite: str
    target: str
    verdict: Verdict
    observed: dict[str, Shown] | str
    """By label, with an error that ended the program under `error`; or a short form such as `error`."""
    expected: dict[str, Shown] | str
    variant: str = ""
    op: str | None = None
    message: str = ""
    """One sentence: what came, and what should have."""
    symptom: str = ""
    """What came, in the stable form that the known-findings file keeps."""
    finding: str | None = None
    title: str = ""
    upstream: str = ""
    layer: Layer | None = None
    evidence: str = ""
    """Why that layer."""
    standing: Standing | None = None
    fails: bool = False
    """Whether this result fails the run."""
    joins: str = ""
    """The CPU twin whose finding this result belongs to, when it differs from the twin only by being right."""
    log: str = ""

    @property
    def case_id(self) -> str:
        return self.case.removesuffix(f"/{self.variant}") if self.variant else self.case


class Finding(Struct, frozen=True):
    """The results of one target that share a cause. The same cause has the same id on every release and device."""

    id: str
    title: str
    target: str
    layer: Layer
    cases: tuple[str, ...]
    known: bool
    standing: Standing
    verdict: Verdict
    fails: bool
    message: str
    evidence: str = ""
    upstream: str = ""
    reproducer: str | None = None
    """A path within the result folder."""
    twin: str | None = None
    """The same work in Python; a path within the result folder."""
    verified: bool = False
    unverified_because: str = ""


class TargetInfo(Struct, frozen=True):
    id: str
    binding: str
    version: str
    core: str
    device: str
    placement: str = ""
    """The device on which an op really ran."""
    runtime: str = ""
    """Such as `OpenJDK 17.0.15`."""


class NotRun(Struct, frozen=True):
    target: str
    reason: str
    fails: bool = True


class Coverage(Struct, frozen=True):
    """What one target exposes of one subject (`ops` or `gradients`), and what became of each name."""

    target: str
    subject: str
    compared: tuple[str, ...]
    unsupported: dict[str, str]
    not_covered: dict[str, str]


class Run(Struct, frozen=True):
    format: int
    tfparity: str
    started: str
    platform: str
    targets: tuple[TargetInfo, ...]
    not_run: tuple[NotRun, ...] = ()
    findings: tuple[Finding, ...] = ()
    reference: TargetInfo | None = None
    coverage: tuple[Coverage, ...] = ()
    counts: dict[str, dict[str, dict[Verdict, int]]] = {}
    """Results by target, suite and verdict."""
    notes: tuple[str, ...] = ()
    selection: str = ""
    """A digest of the cases and targets before sharding: shards of one run agree on it."""
    shard: tuple[int, int] | None = None
    reference_cached: int = 0
    reference_live: int = 0
    seconds: float = 0.0
    complete: bool = False
    """False while a run is going on, and for good if it was interrupted."""
    exit_status: int | None = None
