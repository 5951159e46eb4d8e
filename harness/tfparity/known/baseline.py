"""What is known of one target, case by case."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from tfparity.known.file import SHIPPED, USER_FILE, Entry, KnownFile, load, version_order
from tfparity.target import Target


class KnownCase(Struct):
    version: str
    results: dict[str, tuple[Entry, str]] = {}
    """The entry and symptom of each known variant."""
    counts: tuple[int, int] | None = None


def load_files(known: Path | None, suites: Iterable[str]) -> list[KnownFile]:
    """In rising precedence."""
    if known:
        return [load(known)]
    shipped = [file for suite in suites for file in sorted(SHIPPED.glob(f"{suite}*.toml"))]
    return [load(file) for file in shipped + [USER_FILE] * USER_FILE.exists()]


def baseline(files: Sequence[KnownFile], target: Target) -> dict[str, KnownCase]:
    """For each case, what the latest release up to the target's records; of two files with that release, the last."""
    sections: dict[tuple[tuple[int, ...], int, bool, str], dict[str, KnownCase]] = {}
    own = target.install.version

    def known_case(precedence: int, version: str, case: str) -> KnownCase:
        section = sections.setdefault((version_order(version), precedence, version == own, version), {})
        return section.setdefault(case, KnownCase(version))

    for precedence, file in enumerate(files):
        for compared in file.compared:
            if (compared.binding, compared.device) == (target.binding, target.device):
                for case, counts in compared.cases.items():
                    known_case(precedence, compared.version, case).counts = counts
        for entry in file.finding:
            if (entry.binding, entry.device) == (target.binding, target.device):
                for version in entry.versions:
                    for case, symptoms in entry.results.items():
                        results = {variant: (entry, symptom) for variant, symptom in symptoms.items()}
                        known_case(precedence, version, case).results.update(results)
    earlier = sorted(key for key in sections if key[0] <= version_order(own))
    return {case: known for key in earlier for case, known in sections[key].items()}
