"""Records a wrong observation so that any further change beyond rounding shows, and compares two such records."""

import base64
import hashlib
import re
import zlib
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from tfparity.cases.arrays import to_numpy
from tfparity.cases.records import BIT_FOR_BIT, Tolerance
from tfparity.judge.compare import TOLERANCES, alike, close, differing
from tfparity.judge.showing import element, signature
from tfparity.program import Array, Failure, Seen, encode
from tfparity.results.records import Mark, Numbers

LISTED = 32
SAMPLE = 32
"""Fewer random values than this tell nothing of their spread."""
KEPT_WHOLE = 1024
"""Of a larger tensor, only the wrong elements are kept."""
MOST_KEPT = 1 << 16
"""More wrong floats than this are kept as a digest, and so must not even round otherwise."""
_TEXT = 300
_PACKED = "zlib:"

# A list of the core's kernels or devices, or a stack trace, tells of the machine and not of the error.
_TRAILER = re.compile(r"Registered (kernels|devices)|All kernels registered|All available devices|\n\s+at \S+\(")
_ATTRIBUTES = re.compile(r"(?<=with these attrs: \[).*(?=\])")  # The core lists them in any order.
_VARYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"0x[0-9a-fA-F]{4,}|(?<=@)[0-9a-f]{5,8}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "#"),
        (r"(/job:\w+)?(/replica:\d+)?(/task:\d+)?/device:\w+:\d+", "DEVICE"),
        (r'"attr": \{.*\} \}', "ATTRIBUTES"),  # Of a node that is printed whole, in any order.
        (r"/\S*tfparity-[^\s/]+|\bsaved-\w+", "FOLDER"),
        (r"(?<=[A-Za-z\d])(_\d+)+(?![\d\w])|(?<=_AnonymousVar)\d+", ""),
    )
]


def mark_of(seen: Seen, expected: Seen, tolerance: Tolerance | None) -> Mark:
    if isinstance(seen, Failure):
        said = f"from {seen.origin}" if seen.runtime_words else steady_message(seen.message)
        return _text(f"{seen.type} in {seen.verb}, step {seen.step}: {said}")
    if isinstance(seen, float) and tolerance != BIT_FOR_BIT:
        return _numbers("number", np.array([seen]), tolerance or TOLERANCES["float32"])
    if not isinstance(seen, Array):
        return _text(repr(seen) if isinstance(seen, str) else str(seen))
    of, flat = signature(seen), to_numpy(seen).ravel()
    if flat.size > KEPT_WHOLE and isinstance(expected, Array) and alike(seen, expected):
        wrong = differing(seen, expected, tolerance)
        of, flat = f"{of} at {_positions(wrong)}", flat[wrong]
    if seen.dtype in TOLERANCES and tolerance != BIT_FOR_BIT and flat.size <= MOST_KEPT:
        return _numbers(of, flat, tolerance or TOLERANCES[seen.dtype])
    content = encode(flat.tolist()) if seen.dtype == "string" else flat.tobytes()
    return f"{_text(' '.join([of, *(str(element(value)) for value in flat[:LISTED])]))} #{_digest(content)}"


def spread_of(seen: Seen) -> Mark:
    """For a sample or a measurement, which is never the same twice: where its values lie."""
    if isinstance(seen, int | float) and not isinstance(seen, bool):
        return _numbers("about", np.array([seen], float), Tolerance(0.5, 0.0))
    if not isinstance(seen, Array):
        return mark_of(seen, None, None)
    flat = to_numpy(seen).ravel()
    if flat.dtype.kind == "f" and not np.isfinite(flat).all():
        return f"{signature(seen)} with {' '.join(map(str, np.unique(flat[~np.isfinite(flat)])))}"
    if flat.dtype.kind not in "biuf" or flat.size < SAMPLE:
        return signature(seen)
    # Over five standard errors of the difference between two samples' deciles, for a normal distribution.
    margin = Tolerance(0.0, float(f"{14 * flat.astype(float).std() / flat.size**0.5:.1e}"))
    deciles = np.quantile(flat.astype(float), [0.1, 0.5, 0.9]) if flat.dtype.kind == "f" else flat.mean(keepdims=True)
    return _numbers(f"{signature(seen)} around", deciles, margin)


def same_mark(old: Mark, new: Mark) -> bool:
    if old == new or isinstance(old, str) or isinstance(new, str):
        return old == new
    before, now = _values(old), _values(new)
    tolerance = Tolerance(old.relative, old.absolute)
    return (old.of, before.size) == (new.of, now.size) and bool(close(now, before, tolerance).all())


def steady_message(message: str) -> str:
    """Without what differs between two runs of the same thing: addresses, counters, devices and folders."""
    text = _TRAILER.split(message, maxsplit=1)[0]
    for pattern, replacement in _VARYING:
        text = pattern.sub(replacement, text)
    return " ".join(_ATTRIBUTES.sub(lambda listed: ", ".join(sorted(listed[0].split(", "))), text).split())


def of_any_node(failure: Failure) -> Failure:
    """Where several nodes of a graph fail, a session reports whichever comes first. They share only their wording."""
    wording, node, _ = failure.message.partition("[[{{node")
    wording = re.sub(r"(?s)(?<=for placeholder tensor) .*", "", wording)
    return structs.replace(failure, message=re.sub(r"\d+", "#", steady_message(wording))) if node else failure


def _numbers(of: str, flat: NDArray[Any], tolerance: Tolerance) -> Numbers:
    if flat.size <= LISTED:
        values = " ".join(str(element(value)) for value in flat)
    else:
        wide = flat.astype(np.complex128 if flat.dtype.kind == "c" else np.float64)
        values = _PACKED + base64.b64encode(zlib.compress(wide.tobytes())).decode()
    return Numbers(of, values, tolerance.relative, float(f"{tolerance.absolute:.2e}"))


def _values(numbers: Numbers) -> NDArray[Any]:
    kind = complex if numbers.of.startswith("complex") else float
    if not numbers.values.startswith(_PACKED):
        return np.array([kind(text) for text in numbers.values.split()], kind)
    packed = base64.b64decode(numbers.values.removeprefix(_PACKED))
    return np.frombuffer(zlib.decompressobj().decompress(packed, 16 * MOST_KEPT), kind)


def _positions(mask: NDArray[np.bool_]) -> str:
    count = np.count_nonzero(mask)
    if count <= LISTED:
        return ",".join(map(str, np.flatnonzero(mask)))
    return f"{count} places #{_digest(np.packbits(mask).tobytes())}"


def _text(text: str) -> str:
    return text if len(text) <= _TEXT else f"{text[:_TEXT]} #{_digest(text.encode(errors='replace'))}"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
