"""Observed and expected values, side by side and as text."""

from math import prod

from msgspec import Struct

from tfparity.reports.markup import published
from tfparity.reports.privacy import SECRET, without_places
from tfparity.results.records import FAILING, Result, Shown, Values


class Side(Struct, frozen=True, array_like=True):
    """Numbers are text here: a browser would round a 64-bit integer, and print -0.0 as 0."""

    kind: str
    """A tensor's dtype and shape."""
    elements: tuple[str, ...]
    differing: tuple[int, ...] = ()
    offset: int = 0
    more: bool = False
    """Whether the tensor goes on after these elements."""


Pair = tuple[str, Side | None, Side | None]
"""A label, what was expected, and what came."""


def pairs(result: Result) -> list[Pair]:
    if isinstance(result.expected, str) and isinstance(result.observed, str) and result.verdict not in FAILING:
        return []
    expected, observed = _labelled(result.expected), _labelled(result.observed)
    marked = result.verdict != "match"  # A match is within tolerance, or not compared.
    return [
        (published(label), _side(expected, observed, label, marked), _side(observed, expected, label, marked))
        for label in observed | expected
    ]


def _labelled(shown: dict[str, Shown] | str) -> dict[str, Shown]:
    if isinstance(shown, str):
        return {"outcome": shown} if shown else {}
    return shown


def _side(own: dict[str, Shown], others: dict[str, Shown], label: str, marked: bool) -> Side | None:
    if label not in own:
        return None
    value, other = own[label], others[label] if marked and label in others else own[label]
    if not isinstance(value, Values):
        return Side("", (published(str(value)),), () if value == other else (0,))
    aligned = isinstance(other, Values) and (other.shape, other.offset) == (value.shape, value.offset)
    differing = value.differing or (other.differing if isinstance(other, Values) and aligned else ())
    elements = tuple(published(str(element)) for element in value.values)
    if without_places(listed := ", ".join(elements)) != listed:  # The elements are the bytes of a secret.
        elements = (SECRET,) * len(elements)
    kind = published(f"{value.dtype} {list(value.shape)}")
    return Side(kind, elements, differing, value.offset, value.offset + len(elements) < prod(value.shape))


def as_text(result: Result) -> str:
    lines = []
    for label, expected, observed in pairs(result):
        sides = ("expected:", expected), ("actual:  ", observed)
        lines += [label, *(f"  {name} {_line(side)}" for name, side in sides if side)]
    return "\n".join(lines)


def expected_text(result: Result) -> str:
    """The beginning of the last few values that should have come and did not."""
    missing = [(label, side) for label, side, observed in pairs(result) if side and side != observed][-3:]
    return "\n".join(f"{label}: {_line(side, 8)}" for label, side in missing)


def _line(side: Side, most: int | None = None) -> str:
    start = f"from element {side.offset}: " if side.offset else ""
    listed = side.elements[:most]
    elements = start + ", ".join(listed) + (", …" if side.more or listed != side.elements else "")
    return f"{side.kind} = {elements}" if side.kind else elements
