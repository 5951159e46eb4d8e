"""What is shipped of one release: its findings, the variants that show them, and where they are fixed."""

from collections import defaultdict

from tfparity.bindings import BINDINGS
from tfparity.bindings.record import numbers
from tfparity.errors import UsageError
from tfparity.known.findings import by_id
from tfparity.known.loading import shipped
from tfparity.known.snapshot import Recorded, Row


class Shipped:
    def __init__(self, binding: str, version: str) -> None:
        [known] = shipped([binding])
        self.entries = by_id(known.entries)
        releases: dict[str, dict[str, Recorded]] = {}
        for header in sorted(known.snapshots, key=lambda header: (numbers(header.version), numbers(header.core))):
            # Of several cores, the newest that is not newer than the one that the release's users get.
            fits = numbers(header.core) <= numbers(BINDINGS[binding].releases.get(header.version, ""))
            if header.device == "cpu" and (fits or header.version not in releases):
                releases[header.version] = known.snapshots[header]
        if version not in releases:
            raise UsageError(f"no snapshot of {binding} {version} is shipped; there are {', '.join(releases)}")
        self.cases = releases[version]
        self._later = [(later, cases) for later, cases in releases.items() if numbers(later) > numbers(version)]
        self._failing = self._by_finding(self.cases)

    def name_of(self, finding: str) -> str:
        """The id under which it is listed."""
        return self.entries[finding].id if finding in self.entries else finding

    def findings(self) -> list[str]:
        return sorted(self._failing)

    def row(self, case: str, variant: str) -> Row:
        return self.cases[case].rows[variant]

    def passes_in(self, finding: str) -> str:
        """The first later release in which no variant has it, and some that had it pass."""
        for version, cases in self._later:
            rows = (cases[case].rows.get(variant) for case, variant in self._failing[finding] if case in cases)
            if any(row and row.fact.passing for row in rows) and finding not in self._by_finding(cases):
                return version
        return ""

    def _by_finding(self, cases: dict[str, Recorded]) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for case, recorded in cases.items():
            for variant, row in recorded.rows.items():
                if row.fact.failing:
                    found[self.name_of(row.finding)].append((case, variant))
        return found
