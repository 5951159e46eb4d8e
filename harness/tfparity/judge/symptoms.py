"""A short summary of what a failing result showed. It must stay as it is: format 1 holds results to it."""

import math
import re
import zlib

import numpy as np

from tfparity.cases.arrays import to_numpy
from tfparity.judge.showing import element, signature
from tfparity.program import Array, Failure, Seen

LISTED = 4
_NUMBER = re.compile(r"(-?\d+\.\d*(?:e[-+]?\d+)?|-?\d+e[-+]?\d+)")


def symptom_of(seen: Seen) -> str:
    if isinstance(seen, Failure):
        return seen.type  # Messages hold addresses and counters.
    if not isinstance(seen, Array):
        return str(seen)[:80]
    if seen.dtype == "string":
        return f"{signature(seen)} crc {zlib.crc32(b'|'.join(seen.strings)):08x}"
    flat = to_numpy(seen).ravel()
    if flat.dtype.kind == "c":
        flat = flat.view(flat.real.dtype)
    text = " ".join([signature(seen), *(str(element(value)) for value in flat[:LISTED])])
    if flat.size <= LISTED:
        return text
    with np.errstate(all="ignore"):
        wide = np.nan_to_num(flat.astype(np.float64), posinf=0.0, neginf=0.0)
        # Weighted by position and sign, so that a reordering shows; never negative, so that nothing cancels.
        digest = float(np.mean(abs(wide) * np.linspace(1.0, 2.0, wide.size) * np.where(wide < 0, 1.5, 1.0)))
    return f"{text} ~{digest:.5e}"


def same_symptom(one: str, other: str) -> bool:
    if one == other:
        return True
    ours, theirs = _NUMBER.split(one), _NUMBER.split(other)
    if ours[::2] != theirs[::2]:
        return False
    relative, absolute = (3e-2, 1e-2) if "float16" in one else (1e-3, 1e-5)
    pairs = zip(ours[1::2], theirs[1::2], strict=True)
    return all(math.isclose(float(a), float(b), rel_tol=relative, abs_tol=absolute) for a, b in pairs)
