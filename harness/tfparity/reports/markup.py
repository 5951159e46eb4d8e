"""HTML and XML in which any text stays text."""

import re
from html import escape

from tfparity.reports.privacy import without_places

# What XML forbids, what a terminal obeys, and what reorders or breaks a line unseen.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Markup(str):
    """Already escaped."""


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


def attribute(text: str) -> str:
    # A parser turns bare line feeds and tabs in an attribute into spaces.
    return escape(published(text)).replace("\n", "&#10;").replace("\t", "&#9;")


def opening(name: str, /, **attributes: object) -> Markup:
    """`class_` is written `class` and `data_suite` `data-suite`; an attribute that is None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{attribute(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>")


def join(*children: str | None) -> Markup:
    return Markup("".join(c if isinstance(c, Markup) else escape(published(c)) for c in children if c))


def tag(name: str, /, *children: str | None, **attributes: object) -> Markup:
    return Markup(f"{opening(name, **attributes)}{join(*children)}</{name}>")
