"""What became of each variant between two snapshots. `run`, `diff`, `bisect` and `accept` all ask here."""

from collections.abc import Mapping
from typing import Literal

from tfparity.judge.marks import same_mark
from tfparity.judge.symptoms import same_symptom
from tfparity.results.records import ERROR, Fact

Change = Literal["same", "gained", "unrun", "fixed", "lost", "changed", "broke"]
"""From the mildest to the worst."""
WORSE: frozenset[Change] = frozenset({"lost", "changed", "broke"})

NOTHING = Fact("unsupported")
"""What is known of a variant that a snapshot does not list."""


def delta(old: Mapping[str, Fact], new: Mapping[str, Fact]) -> dict[str, Change]:
    """For the variants of a case that ran both times."""
    return {name: change(old.get(name, NOTHING), new.get(name, NOTHING)) for name in {**new, **old}}


def change(old: Fact, new: Fact) -> Change:
    compared_before = old.failing or old.passing
    if new.kind in ("harness-error", "skipped") or (new.kind == "unanswered" and compared_before):
        return "unrun"
    if not (new.failing or new.passing):
        return "lost" if compared_before else "same"
    if new.undefined and (old.undefined or old.failing):
        return "same"
    if new.failing:
        return _between_failures(old, new) if old.failing else "broke"
    if old.failing:
        return "same" if old.kind == "flaky" else "fixed"  # What is flaky passes now and then.
    if old.kind == new.kind or (old.passing and (old.format1 or new.format1)):
        return "same"
    return "lost" if old.kind == "match" else "gained"


def same_failure(old: Fact, new: Fact) -> bool:
    return old.kind == new.kind and _between_failures(old, new) == "same"


def _between_failures(old: Fact, new: Fact) -> Change:
    if old.format1 or new.format1:
        return "same" if _as_format1_recorded(*((old, new) if old.format1 else (new, old))) else "changed"
    known = old.outcomes or (old,)
    changes = [{_between_outcomes(before, now) for before in known} for now in new.outcomes or (new,)]
    if {"changed"} in changes:
        return "changed"
    return "same" if old.kind == "flaky" or any("same" in each for each in changes) else "fixed"


def _between_outcomes(old: Fact, new: Fact) -> Change:
    """`fixed` when fewer observations are wrong, and those that still are have not changed."""
    if not all(label in old.wrong and same_mark(old.wrong[label], mark) for label, mark in new.wrong.items()):
        return "changed"
    if (old.kind, old.race, len(old.wrong)) == (new.kind, new.race, len(new.wrong)):
        return "same"
    return "fixed" if 0 < len(new.wrong) < len(old.wrong) else "changed"


def _as_format1_recorded(recorded: Fact, other: Fact) -> bool:
    """Format 1 has only a symptom. Where that is `flaky`, it stands for wrong values, and never an error or a crash."""
    if recorded.kind == "flaky" and (other.undefined or (other.outcomes and all(o.race for o in other.outcomes))):
        return True
    if recorded.symptom == "flaky" and not other.format1:
        outcomes = other.outcomes or (other,)
        return all(o.wrong and ERROR not in o.wrong and o.race is None for o in outcomes)
    return same_symptom(recorded.symptom, other.symptom)
