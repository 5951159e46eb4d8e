"""Finds the earlier case that made a long-lived worker fail where fresh ones pass."""

import time

from tfparity.engine.trials import Trial
from tfparity.execution.lane import Lane
from tfparity.judge.verdict import judge

SEARCH_SECONDS = 10.0


class Poisoning:
    """The searches of one run share their time."""

    def __init__(self) -> None:
        self._seconds = SEARCH_SECONDS

    def replace_worker(self, lane: Lane, case: str, victim: Trial) -> str:
        """Replaces the worker, replays what it had run, and says what was found."""
        began = time.monotonic()
        told = _search(lane, case, victim, began + self._seconds)
        self._seconds -= time.monotonic() - began
        return told


def _search(lane: Lane, case: str, victim: Trial, deadline: float) -> str:
    history, program = lane.retire(case), victim.variant.program
    batches = [
        (name, programs[: programs.index(program)] if program in programs else programs) for name, programs in history
    ]

    def poisons(count: int) -> bool:
        replayed = [earlier for _, programs in batches[-count:] for earlier in programs]
        return judge(victim.variant, lane.alone([*replayed, program])[-1], victim.expected).failing

    # The latest `clean` batches are harmless and the latest `guilty` are not. Most culprits are recent.
    clean, guilty = 0, None
    while time.monotonic() < deadline and clean < len(batches) and guilty != clean + 1:
        count = min(max(1, 2 * clean), len(batches)) if guilty is None else (clean + guilty) // 2
        clean, guilty = (clean, count) if poisons(count) else (count, guilty)
    told = f"{case} failed in a long-lived worker of {lane.target.id} and then passed in three fresh ones"
    if guilty is None:
        return told + f"; replaying the {clean} batches before it did not bring the failure back" * bool(clean)
    return f"{told}; its worker had been poisoned by {batches[-guilty][0]}{' or a later case' * (guilty > clean + 1)}"
