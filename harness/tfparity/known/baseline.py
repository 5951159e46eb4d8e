"""What one target is held to: for each case, the record in the nearest snapshot."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

from msgspec import Struct

from tfparity.bindings.record import numbers
from tfparity.judge.delta import NOTHING, Change, change
from tfparity.known.findings import Entry, by_id
from tfparity.known.loading import Known
from tfparity.known.snapshot import Header, Recorded, Row
from tfparity.results.records import Fact, TargetInfo

_MILDEST_FIRST: tuple[Change, ...] = get_args(Change)
_UNLISTED = Row(NOTHING)


class Held(Struct, frozen=True):
    """What one case is held to: one record; or, on a core that lies between two recorded ones, either of them."""

    records: Sequence[Recorded] = ()

    @property
    def variants(self) -> list[str]:
        return list({name: None for record in self.records for name in record.rows})

    @property
    def own(self) -> bool:
        """Whether it was accepted of an own build."""
        return any(record.header.own_build for record in self.records)

    def failing(self) -> list[tuple[str, Row]]:
        return [(name, row) for record in self.records for name, row in record.rows.items() if row.fact.failing]

    def against(self, variant: str, fact: Fact) -> tuple[Change, Row]:
        """The change, and the row that it is a change from."""
        rows = [record.rows.get(variant, _UNLISTED) for record in self.records] or [_UNLISTED]
        return min(((change(row.fact, fact), row) for row in rows), key=lambda pair: _MILDEST_FIRST.index(pair[0]))


class Baseline(Struct, frozen=True):
    target: TargetInfo
    cases: Mapping[str, Held]
    entries: Mapping[str, Entry]

    def of(self, case: str) -> Held:
        return self.cases.get(case) or Held()

    def borrowed(self, held: Held) -> bool:
        """Whether it tells of the CPU, for want of a record of the target's device."""
        return any(record.header.device != self.target.device for record in held.records)

    def fails(self, found: Change, held: Held) -> bool:
        """A fix must be accepted wherever the fault could come back unseen. What a device lacks was never lost."""
        if found in ("fixed", "lost") and self.borrowed(held):
            return False
        if found == "fixed":
            ours = (self.target.version, self.target.core), (self.target.version, "")
            return self.target.own_build or any((r.header.version, r.header.core) in ours for r in held.records)
        return found in ("lost", "changed", "broke")


def baseline(files: Sequence[Known], target: TargetInfo) -> Baseline:
    """The target's device before the CPU; then the latest release up to its own; then the last file."""
    ranked: defaultdict[tuple[object, ...], list[tuple[Header, dict[str, Recorded]]]] = defaultdict(list)
    for precedence, file in enumerate(files):
        for header, cases in file.snapshots.items():
            if _applies(header, target):
                alike = header.own_build == target.own_build or not header.core
                # What was accepted of an own build gives way to what is known of any published release.
                fitting = header.device == target.device, alike or target.own_build
                rank = fitting, numbers(header.version), precedence, alike, header.core != "", header.version
                ranked[rank].append((header, cases))
    held: dict[str, Held] = {}
    for key in sorted(ranked):
        by_case = defaultdict(list)
        for _, cases in ranked[key]:
            for case, recorded in cases.items():
                by_case[case].append(recorded)
        held |= {case: Held(_nearest_cores(records, target.core)) for case, records in by_case.items()}
    return Baseline(target, held, by_id(entry for file in files for entry in file.entries))


def _applies(header: Header, target: TargetInfo) -> bool:
    earlier = numbers(header.version) <= numbers(target.version)
    return earlier and header.binding == target.binding and header.device in (target.device, "cpu")


def _nearest_cores(records: list[Recorded], core: str) -> list[Recorded]:
    if len(records) == 1:
        return records
    ordered = sorted(records, key=lambda record: numbers(record.header.core))
    earlier = [record for record in ordered if numbers(record.header.core) <= numbers(core)]
    later = [record for record in ordered if numbers(record.header.core) > numbers(core)]
    return [record for record in ordered if record.header.core == core] or earlier[-1:] + later[:1]
