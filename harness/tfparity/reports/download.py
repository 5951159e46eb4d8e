"""A reproducer's folder as a zip file, for the page to offer."""

import base64
import io
import zipfile
from pathlib import Path

from msgspec import Struct

from tfparity.reports.attachments import attachments, data_folders, within
from tfparity.reports.privacy import holds_a_secret, without_places
from tfparity.results.records import Finding

MOST_BYTES = 2 << 20


class Download(Struct, frozen=True):
    encoded: str
    """In base 64."""
    left_out: list[str]
    """The data folders that are too large for a page, or that hold a secret."""


def download(folder: Path, finding: Finding) -> Download | None:
    if not (finding.reproducer and (main := within(folder, finding.reproducer))):
        return None
    contents = {file.name: without_places(file.text).encode() for file in attachments(folder, finding)}
    left_out = []
    for name in data_folders(folder, finding):
        paths = [path for path in sorted((main.parent / name).rglob("*")) if within(folder, str(path))]
        small = sum(path.stat().st_size for path in paths) <= MOST_BYTES
        data = {str(path.relative_to(main.parent)): path.read_bytes() for path in paths if small}
        if small and not any(map(holds_a_secret, data.values())):
            contents |= data
        else:
            left_out.append(name)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(without_places(f"{main.parent.name}/{name}"))
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return Download(base64.b64encode(packed.getvalue()).decode(), left_out)
