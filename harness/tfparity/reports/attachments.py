"""The files that belong to a finding: its reproducer, the files beside it, and the same steps in Python."""

from pathlib import Path

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.results.records import Finding

LANGUAGES = {binding.suffix: binding.fences[0] for binding in BINDINGS.values()}
ROLES = {
    "reproducer": "Reproducer",
    "project": "Its project file",
    "test": "A test to commit",
    "check": "The script that reads what it wrote",
    "counterpart": "The same in Python",
}


class Attachment(Struct, frozen=True):
    path: str
    """Within the result folder."""
    role: str
    """One of `ROLES`."""
    text: str

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def caption(self) -> str:
        return ROLES[self.role]

    @property
    def language(self) -> str:
        return LANGUAGES.get(Path(self.path).suffix, "xml" if self.role == "project" else "text")


def within(folder: Path, path: str) -> Path | None:
    """A result folder may come from anywhere, so a path in it must not lead out of it."""
    file = (folder / path).resolve()
    return file if file.is_relative_to(folder.resolve()) and file.is_file() else None


def attachments(folder: Path, finding: Finding) -> list[Attachment]:
    roles = {}
    if finding.reproducer and (file := within(folder, finding.reproducer)):
        roles[finding.reproducer] = "reproducer"
        for pattern, role in (("pom.xml", "project"), ("*proj", "project"), ("check.py", "check")):
            for beside in file.parent.glob(pattern):
                roles.setdefault(str(Path(finding.reproducer).with_name(beside.name)), role)
    if finding.test:
        roles.setdefault(finding.test, "test")
    if finding.twin:
        roles.setdefault(finding.twin, "counterpart")
    return [
        Attachment(path, role, file.read_text(encoding="utf-8", errors="replace"))
        for path, role in roles.items()
        if (file := within(folder, path))
    ]


def data_folders(folder: Path, finding: Finding) -> list[str]:
    """The models that the reproducer loads; other folders beside it come of the user's building it."""
    file = within(folder, finding.reproducer) if finding.reproducer else None
    return sorted(path.name for path in file.parent.glob("model*/")) if file else []


def verification(finding: Finding) -> str:
    if finding.verified:
        return "Verified: it was run on its own, without tfparity, and showed the same."
    return f"Not verified: {finding.unverified_because}" if finding.unverified_because else "Not verified."
