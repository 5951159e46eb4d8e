"""How much more is done for an own build that has already failed. A badly broken one would otherwise take hours."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from tfparity.engine.trials import Trial
from tfparity.results.records import Finding

EXAMINING_SECONDS = 12.0
"""For confirming failures and finding their layers."""
GRACE_SECONDS = 5.0
"""What the other cases still get after a new hang, or after this many new crashes:"""
CRASHES = 10
REPRODUCERS, FEW_REPRODUCERS = 12, 2
_SECONDS_PER_CRASH = 1.5


class Patience:
    """Unless it is `limited`, it allows everything."""

    def __init__(self, limited: bool) -> None:
        self.limited = limited
        self._deadline: float | None = None
        self._crashes = 0
        self._examining = EXAMINING_SECONDS
        self._unconfirmed = 0
        self._unreproduced = 0

    def died(self, status: str) -> None:
        """Of a crash or a hang that the snapshot does not have, and that so fails the run."""
        self._crashes += status == "crash"
        if self.limited and self._deadline is None and (status == "timeout" or self._crashes >= CRASHES):
            self._deadline = time.monotonic() + GRACE_SECONDS

    def seconds_left(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    @contextlib.contextmanager
    def examining(self, trials: Sequence[Trial], failed: bool) -> Iterator[int]:
        """How many of these, from the first, may run again. Until the run has failed, that is all but the hangs."""
        count, left = 0, self._examining if self.seconds_left() != 0 else 0.0
        for trial in trials:
            status = trial.judgement.outcome.status
            left -= {"timeout": trial.variant.program.timeout, "crash": _SECONDS_PER_CRASH}.get(status, 0.0)
            if self.limited and left <= 0 and (failed or count or status == "timeout"):
                break
            count += 1
        self._unconfirmed += len(trials) - count
        began = time.monotonic()
        yield count
        self._examining -= (time.monotonic() - began) * failed

    def to_locate(self, findings: Sequence[Finding], failed: bool) -> Sequence[Finding]:
        return [one for one in findings if one.fails][:REPRODUCERS] if self.limited and failed else findings

    def to_reproduce(self, findings: Sequence[Finding], failed: bool) -> Sequence[Finding]:
        if not (self.limited and failed):
            return findings
        chosen = [finding for finding in findings if finding.fails and finding.verdict != "timeout"]
        chosen = chosen[: FEW_REPRODUCERS if self._unconfirmed else REPRODUCERS]
        self._unreproduced = len(findings) - len(chosen)
        return chosen

    def skipped(self, cases: int, results: int) -> Iterator[str]:
        counts = {
            "cases were not run": cases,
            "variants of other cases were not waited for": results,
            "failing results were not confirmed in a fresh process, and have no layer": self._unconfirmed,
            "findings have no reproducer": self._unreproduced,
        }
        return (f"{count:,} {what}" for what, count in counts.items() if count)
