"""The stored records of `results.jsonl` and `run.json`. Users keep these files, so a field is never reused."""

from typing import Literal

from msgspec import Struct

FORMAT = 2

Verdict = Literal["match", "differs", "violates", "crash", "timeout", "flaky", "unsupported", "harness-error"]
FAILING: frozenset[Verdict] = frozenset({"differs", "violates", "crash", "timeout", "flaky"})

ERROR = "error"
"""The label of an error that ended the program."""

Kind = Literal[Verdict, "refused", "unanswered", "skipped"]
"""A verdict, but that a `match` of two refusals is `refused`, and that `unsupported` is `unanswered` where the
reference crashed, hung or varied, and `skipped` where the run did not get to it."""

Layer = Literal["binding", "core", "device", "unknown", "core-version"]

Impact = Literal["wrong-result", "unsafe-memory", "crash", "leak", "refusal", "missed-error"]
"""The worst first. A `refusal` is of valid input; a `missed-error` is invalid input that is not properly refused."""

Standing = Literal["new", "changed", "lost", "gone", "known"]
"""Against the snapshot, the most urgent first: `lost` is no longer compared, and `gone` is fixed."""


class Numbers(Struct, frozen=True, array_like=True):
    """Floating-point values, which are the same as long as they stay within the tolerance."""

    of: str
    """The dtype and shape, and for a large tensor which of its elements these are."""
    values: str
    """Separated by spaces; or, when there are many, `zlib:` and their float64 bytes, compressed, in base 64."""
    relative: float
    absolute: float


Mark = str | Numbers
"""One wrong observation. A text must stay the very same."""


class Fact(Struct, frozen=True, omit_defaults=True, gc=False):
    """What one variant did. Facts alone decide whether a run passes."""

    kind: Kind
    wrong: dict[str, Mark] = {}
    """Every wrong observation, by label."""
    race: bool | None = None
    """Where the case lists the orderings of a race: whether the values are those of one. If so, `wrong` is empty."""
    outcomes: tuple["Fact", ...] = ()
    """The ways in which a `flaky` variant fails. It may also pass."""
    undefined: bool = False
    """The case says that anything may happen here."""
    symptom: str = ""
    """A summary, and all that format 1 recorded."""
    format1: bool = False

    @property
    def failing(self) -> bool:
        return self.kind in FAILING

    @property
    def passing(self) -> bool:
        return self.kind in ("match", "refused")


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
    """What came, in short."""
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
    """The same install on the CPU, when this result is right and belongs to the finding of the wrong one there."""
    log: str = ""
    recorded: Fact | None = None
    """Left out where the verdict says it all, and in format 1."""
    impact: Impact | None = None
    ordinary: bool = False
    """Whether ordinary use meets it."""
    note: str = ""
    """The cause, as the known-findings file tells it. Format 1 has it at the end of `evidence`."""
    source: tuple[str, ...] = ()
    """As the snapshot has it."""
    deliberate: str = ""
    """How the binding differs from the reference on purpose, which the case makes up for."""

    @property
    def fact(self) -> Fact:
        if self.recorded or self.joins:
            return self.recorded or Fact("match")
        return Fact(self.verdict, symptom=self.symptom, format1=self.verdict in FAILING)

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
    elsewhere: str = ""
    """For a fault of the CPU alone: what came there, and what on the other device."""
    impact: Impact | None = None
    ordinary: bool = False
    note: str = ""
    source: tuple[str, ...] = ()
    """Each as `path/File.java:LINE`, the likeliest first; a method's name where a build has no symbols."""
    test: str | None = None
    """A test for the binding's own repository; a path within the result folder."""
    trace: str = ""
    """The stack trace that its reproducer printed."""
    aliases: tuple[str, ...] = ()
    """The ids that it covers."""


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

    @property
    def own_build(self) -> bool:
        return self.id != f"{self.binding}@{self.version}/{self.device}" or self.version.endswith("-SNAPSHOT")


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
    refused: dict[str, int] = {}
    """By target: how many of its matches are two refusals, and not values that agree."""
    skipped: tuple[str, ...] = ()
    """What a run that had already failed left out, a sentence each."""
    withdrawn: dict[str, dict[str, str]] = {}
    """By target and finding: why its reproducer shows the fault to be ours. Its results read as harness errors."""
    deliberate: dict[str, tuple[str, ...]] = {}
    """By target: how it differs from the reference on purpose."""
