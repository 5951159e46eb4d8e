"""Any text made fit to show."""

import re

from tfparity.reports.privacy import without_places

# What XML forbids, what a terminal obeys, and what reorders or breaks a line unseen.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """Spells out control characters, as `\\x1b`; tabs and line feeds stay."""
    if text.isprintable():
        return text
    return _UNSEEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def published(text: str) -> str:
    """For the files that CI publishes."""
    return visible(without_places(text))


def one_line(text: str) -> str:
    return " ".join(visible(text).split())
