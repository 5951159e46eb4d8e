"""Observations in words and in the stored form."""

import math
from typing import Any

import numpy as np

from tfparity.cases.arrays import to_numpy
from tfparity.cases.records import Tolerance, Variant
from tfparity.judge.compare import alike, differing
from tfparity.judge.tolerances import tolerance_of
from tfparity.program import Array, Failure, Opaque, Seen
from tfparity.results.records import Shown, Values

WINDOW = 64
IN_A_SENTENCE = 6
TEXT_LIMIT = 300


def signature(array: Array) -> str:
    return f"{array.dtype}[{','.join(map(str, array.shape))}]"


def element(value: Any) -> str | int | float | bool:
    if isinstance(value, bytes):
        return repr(value[:TEXT_LIMIT])[1:] + ("..." if len(value) > TEXT_LIMIT else "")
    if value.dtype.kind in "biu":
        return value.item()  # type: ignore[no-any-return]
    if value.dtype.kind == "c":
        return str(value)
    # Through its text, 0.1 in a narrow float stays 0.1.
    number = float(str(value))
    return number if math.isfinite(number) else str(number)


def words(seen: Seen, typed: bool = False, start: int = 0) -> str:
    """For a message; an array's elements from `start` on."""
    if isinstance(seen, Failure):
        return f"{seen.type}: {' '.join(seen.message.split())[:TEXT_LIMIT]}"
    if not isinstance(seen, Array):
        return "nothing" if seen is None else str(seen)[:TEXT_LIMIT]
    flat = to_numpy(seen).ravel()
    listed = ", ".join(str(element(value)) for value in flat[start : start + IN_A_SENTENCE])
    if seen.shape:
        listed = f"[{'..., ' * (start > 0)}{listed}{', ...' * (flat.size > start + IN_A_SENTENCE)}]"
    return f"{signature(seen)} {listed}" if typed else listed


def first_difference(one: Seen, other: Seen, tolerance: Tolerance | None) -> int | None:
    """The flat index at which two arrays of one dtype and shape first disagree."""
    if isinstance(one, Array) and isinstance(other, Array) and alike(one, other):
        mask = differing(one, other, tolerance)
        return int(mask.argmax()) if mask.any() else None
    return None


def shown(seen: Seen, mask: Any = None) -> Shown:
    if isinstance(seen, Failure | Opaque):
        return words(seen)
    if isinstance(seen, float) and not math.isfinite(seen):
        return str(seen)
    if not isinstance(seen, Array):
        return seen[:TEXT_LIMIT] if isinstance(seen, str) else seen
    offset = 0 if mask is None or not mask.any() else int(mask.argmax()) // WINDOW * WINDOW
    window = slice(offset, offset + WINDOW)
    marked = () if mask is None else tuple(np.flatnonzero(mask[window]).tolist())
    return Values(seen.dtype, seen.shape, tuple(map(element, to_numpy(seen).ravel()[window])), offset, marked)


def side_by_side(
    variant: Variant, observed: dict[str, Seen], expected: dict[str, Seen]
) -> tuple[dict[str, Shown], dict[str, Shown]]:
    masks = {
        label: differing(ours, theirs, tolerance_of(variant, label, theirs))
        for label, ours in observed.items()
        if isinstance(ours, Array) and isinstance(theirs := expected.get(label), Array) and ours != theirs
        if alike(ours, theirs)
    }
    ours_shown, theirs_shown = (
        {label: shown(seen, masks.get(label)) for label, seen in side.items()} for side in (observed, expected)
    )
    return ours_shown, theirs_shown
