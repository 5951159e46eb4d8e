"""What is known of one target, case by case."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from tfparity.bindings.record import numbers
from tfparity.known.file import SHIPPED, USER_FILE, Entry, KnownFile, load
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
    return load_shipped(suites) + ([load(USER_FILE)] if USER_FILE.exists() else [])


def load_shipped(suites: Iterable[str]) -> list[KnownFile]:
    files = sorted(SHIPPED.glob("*.toml"))
    return [load(file) for suite in suites for file in files if file.stem.partition("-")[0] == suite]


def baseline(files: Sequence[KnownFile], target: Target) -> dict[str, KnownCase]:
    return held_to(files, target.binding, target.install.version, target.device)


def held_to(files: Sequence[KnownFile], binding: str, own: str, device: str) -> dict[str, KnownCase]:
    """For each case, what the latest release up to `own` records; of two files with that release, the last."""
    sections: dict[tuple[tuple[int, ...], int, bool, str], dict[str, KnownCase]] = {}

    def known_case(precedence: int, version: str, case: str) -> KnownCase:
        section = sections.setdefault((numbers(version), precedence, version == own, version), {})
        return section.setdefault(case, KnownCase(version))

    for precedence, file in enumerate(files):
        for compared in file.compared:
            if (compared.binding, compared.device) == (binding, device):
                for case, counts in compared.cases.items():
                    known_case(precedence, compared.version, case).counts = counts
        for entry in file.finding:
            if (entry.binding, entry.device) == (binding, device):
                for version in entry.versions:
                    for case, symptoms in entry.results.items():
                        results = {variant: (entry, symptom) for variant, symptom in symptoms.items()}
                        known_case(precedence, version, case).results.update(results)
    earlier = sorted(key for key in sections if key[0] <= numbers(own))
    return {case: known for key in earlier for case, known in sections[key].items()}
