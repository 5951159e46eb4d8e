"""Makes inputs up from a signature. They are the same in every run."""

import math
import re
import zlib
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tfparity.cases.arrays import numpy_dtype, to_array
from tfparity.cases.models import Port, Signature
from tfparity.program import Array
from tfparity.usermodel.composites import layout
from tfparity.usermodel.supplied import STRING_BYTES, Inputs, require_within_limit

_WORDS = ("the", "quick", "brown", "fox", "naïve")
# Were these refused, the token ids beside them would be made as dull.
_FLAGS = re.compile("mask|type_id|segment_id", re.IGNORECASE)


class Style(Struct, frozen=True):
    """A guess at what a signature leaves unsaid."""

    ids: int
    """Integers stay below this."""
    length: int
    """Of each unknown dimension after the first."""
    text: str
    rank: int
    """Where that is unknown."""


# From the most telling to the most widely accepted. An empty string is a valid serialized `Example`.
STYLES = (Style(10, 8, "words", 1), Style(2, 8, "digits", 2), Style(2, 64, "empty", 0), Style(1, 224, "words", 2))


def batched(signature: Signature) -> bool:
    return any(shape is None or shape[:1] == (-1,) for shape in _whole_shapes(signature).values())


def shapes(signature: Signature, batch: int, style: Style) -> dict[str, tuple[int, ...]]:
    """Refuses inputs that would be too large."""
    made = {name: _shape(shape, batch, style) for name, shape in _whole_shapes(signature).items()}
    for composite in signature.composites:
        whole = made.pop(composite.name)
        require_within_limit(math.prod(whole[:1]) * STRING_BYTES, f"made-up rows for {composite.name!r}")
        made[composite.parts["values"]] = layout(composite, whole)[1]
    size = sum(math.prod(shape) * _width(signature.inputs[name]) for name, shape in made.items())
    require_within_limit(size, f"made-up inputs for {signature.key!r} at batch size {batch}")
    return made


def invent(signature: Signature, batch: int, style: Style, words: Sequence[str]) -> Inputs:
    sized = shapes(signature, batch, style).items()
    made = {name: _array(name, signature.inputs[name].dtype, shape, style, words) for name, shape in sized}
    for composite in signature.composites:
        whole = _shape(_whole_shapes(signature)[composite.name], batch, style)
        for role, part in layout(composite, whole)[0].items():
            dtype = signature.inputs[composite.parts[role]].dtype
            made[composite.parts[role]] = to_array(part.astype(dtype), dtype)
    return made


def _whole_shapes(signature: Signature) -> dict[str, tuple[int, ...] | None]:
    """A ragged or sparse input counts as one."""
    parts = {name for composite in signature.composites for name in composite.parts.values()}
    shapes = {name: port.shape for name, port in signature.inputs.items() if name not in parts}
    return shapes | {c.name: c.shape or (-1,) * (2 if c.sparse else len(c.parts)) for c in signature.composites}


def _width(port: Port) -> int:
    return STRING_BYTES if port.dtype == "string" else numpy_dtype(port.dtype).itemsize


def _shape(shape: tuple[int, ...] | None, batch: int, style: Style) -> tuple[int, ...]:
    sizes = (-1,) * style.rank if shape is None else shape
    return tuple(size if size >= 0 else style.length if axis else batch for axis, size in enumerate(sizes))


def _array(name: str, dtype: str, shape: tuple[int, ...], style: Style, words: Sequence[str]) -> Array:
    random = np.random.default_rng([zlib.crc32(name.encode()), *shape])
    if dtype == "string":
        choices = {"words": [*words, *_WORDS], "digits": ["1", "0"], "empty": [""]}[style.text]
        return to_array(np.resize(np.array(choices, object), shape), dtype)
    if dtype == "bool":
        return to_array(random.integers(0, 2, shape, bool))
    if numpy_dtype(dtype).kind not in "iu":
        return to_array(random.random(shape, np.float32), dtype)
    # Bytes are pixels, where the model takes them. The largest id comes first, so one batch tells whether it is taken.
    limit = 256 if dtype == "uint8" and style is STYLES[0] else 2 if _FLAGS.search(name) else style.ids
    ids = random.integers(0, limit, shape, numpy_dtype(dtype))
    ids.flat[:1] = limit - 1
    return to_array(ids, dtype)
