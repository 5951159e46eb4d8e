"""What the engine hands over about a finding, and what it gets back."""

from typing import Any

from msgspec import Struct

from tfparity.cases.records import Variant
from tfparity.execution.lane import Lane
from tfparity.program import Outcome
from tfparity.results.records import Finding, Result
from tfparity.target import Target


class Candidate(Struct, frozen=True):
    """One failing variant of a finding."""

    variant: Variant
    outcome: Outcome
    expected: Outcome | None
    """The reference's outcome, when the variant was judged against one."""
    result: Result


class Request(Struct, frozen=True):
    """A finding on one target, for which a reproducer is wanted."""

    finding: Finding
    target: Target
    lane: Lane
    candidates: tuple[Candidate, ...]
    """Up to five, smallest first, and of different cases where the finding has several."""


class Reproduction(Struct, frozen=True):
    files: dict[str, Any] = {}
    """By relative path: the text of a source file, or the bytes of a file that it reads."""
    main: str | None = None
    counterpart: str | None = None
    """The same steps on the reference."""
    verified: bool = False
    """`main` was compiled and run with no harness or bridge, and showed the fault."""
    contradicted: bool = False
    """`main` ran to its end and behaved as it should: the fault is the harness's or the bridge's."""
    reason: str = ""
    """Why it is not verified."""
    test: str | None = None
    trace: str = ""
    """The stack trace that `main` printed."""
