"""The files that belong to a finding: its reproducer, the project file beside it, and the Python twin."""

from pathlib import Path

from msgspec import Struct

from tfparity.results.records import Finding

LANGUAGES = {".java": "java", ".cs": "csharp", ".py": "python", ".xml": "xml", ".csproj": "xml"}


class Attachment(Struct, frozen=True):
    path: str
    """Within the result folder."""
    role: str
    """`reproducer`, `project` or `twin`."""
    text: str

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def language(self) -> str:
        return LANGUAGES.get(Path(self.path).suffix, "text")


def within(folder: Path, path: str) -> Path | None:
    """A result folder may come from anywhere, so a path in it must not lead out of it."""
    file = (folder / path).resolve()
    return file if file.is_relative_to(folder.resolve()) and file.is_file() else None


def attachments(folder: Path, finding: Finding) -> list[Attachment]:
    roles = {}
    if finding.reproducer and (file := within(folder, finding.reproducer)):
        roles[finding.reproducer] = "reproducer"
        for project in (*file.parent.glob("pom.xml"), *file.parent.glob("*.csproj")):
            roles[str(Path(finding.reproducer).with_name(project.name))] = "project"
    if finding.twin:
        roles.setdefault(finding.twin, "twin")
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
