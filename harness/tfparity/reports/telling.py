"""Picks the one case that a bug report tells of, and says what came and what should have, once each."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from tfparity.reports import values
from tfparity.reports.attachments import Attachment
from tfparity.results.records import ERROR, Result

_HEADER = re.compile(r"(?ms)^(?://|#) With [^\n]*?: (.*?)\.?\n(?://|#) Run: ")
_CONTRAST = re.compile(r", but (?=should )|; (?=\S+ (?:gives|fails with|succeeds)\b)")


class Telling(Struct, frozen=True):
    result: Result
    reduced: bool
    """The reproducer is a smaller form of the result's case, and the values are those of the reproducer."""
    actual: str
    expected: str


def telling(results: Sequence[Result], files: Sequence[Attachment]) -> Telling:
    """A reproducer may be of any of a finding's results, and smaller. Its header says what it shows."""
    header = next((_HEADER.search(file.text) for file in files if file.role == "reproducer"), None)
    shown = re.sub(r"\n(?://|#) ", " ", header[1]) if header else ""
    shown = shown.encode("ascii", "backslashreplace").decode("unicode_escape", "replace")
    same = [r for r in results if _squeezed(r.message).startswith(_squeezed(shown.removesuffix("[...]")))]
    result = same[0] if same else max(results, key=lambda r: SequenceMatcher(None, shown, r.message).ratio())
    actual, *expected = _CONTRAST.split(result.message if same else shown, maxsplit=1)
    wanted = "".join(expected)
    if wanted.startswith("should "):
        wanted = f"{actual.partition(' is ')[0].rpartition(', ')[2]} {wanted}"
    return Telling(
        result,
        not same,
        actual,
        wanted or (values.expected_text(result) if same and ERROR not in result.observed else ""),
    )


def _squeezed(text: str) -> str:
    return "".join(text.split())
