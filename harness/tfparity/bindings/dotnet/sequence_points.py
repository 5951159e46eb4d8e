"""The source lines of a portable PDB. dnfile reads an assembly's tables, but not these."""

import struct
from collections.abc import Iterator

from tfparity.bindings.dotnet.signatures import Blob

MAGIC = b"BSJB"
_WIDE_GUIDS, _WIDE_BLOBS = 2, 4


class SequencePoints:
    def __init__(self, content: bytes) -> None:
        streams = dict(_streams(content))
        self._blobs = Blob(streams["#Blob"])
        self.id = streams["#Pdb"][:16]
        tables = streams["#~"]
        heaps, present = struct.unpack_from("<6xBxQ", tables)
        # The first two tables of a PDB are its documents and its methods.
        documents, methods = struct.unpack_from("<II", tables, 24)
        blob, guid = ("I" if heaps & wide else "H" for wide in (_WIDE_BLOBS, _WIDE_GUIDS))
        document_row, method_row = f"<{blob}{guid}{blob}{guid}", f"<{'I' if documents >> 16 else 'H'}{blob}"
        start = 24 + 4 * present.bit_count()
        middle = start + documents * struct.calcsize(document_row)
        end = middle + methods * struct.calcsize(method_row)
        self._files = [self._file(row[0]) for row in struct.iter_unpack(document_row, tables[start:middle])]
        self._methods = list(struct.iter_unpack(method_row, tables[middle:end]))

    def of(self, row: int) -> Iterator[tuple[int, str, int]]:
        """The offset, file and line of each statement of the method in that row, counted from 1."""
        document, place = self._methods[row - 1]
        if not (content := self._blob(place)):
            return
        points = Blob(content)
        points.unsigned()  # The signature of the locals.
        document = document or points.unsigned()
        offset = line = None
        while points.tell() < len(content):
            step = points.unsigned()
            if offset is not None and not step:
                document = points.unsigned()
                continue
            offset = (offset or 0) + step
            lines = points.unsigned()
            columns = points.signed() if lines else points.unsigned()
            if lines or columns:  # Or else it is hidden.
                line = points.unsigned() if line is None else line + points.signed()
                points.unsigned()  # The column.
                yield offset, self._files[document - 1], line

    def _blob(self, place: int) -> bytes:
        self._blobs.seek(place)
        return self._blobs.read(self._blobs.unsigned())

    def _file(self, place: int) -> str:
        name = Blob(content := self._blob(place))
        separator, parts = name.read(1).strip(b"\0"), []
        while name.tell() < len(content):
            parts.append(self._blob(name.unsigned()))
        return separator.join(parts).decode(errors="replace").replace("\\", "/")


def _streams(content: bytes) -> Iterator[tuple[str, bytes]]:
    at = 16 + struct.unpack_from("<I", content, 12)[0] + 4
    for _ in range(struct.unpack_from("<H", content, at - 2)[0]):
        start, size = struct.unpack_from("<II", content, at)
        name = content[at + 8 : content.index(0, at + 8)]
        at += 8 + (len(name) + 4) // 4 * 4
        yield name.decode(), content[start : start + size]
