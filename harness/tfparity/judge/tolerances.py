"""How far one output may be from what was expected."""

import numpy as np

from tfparity.cases.dataflow import Origin, declared, largest, origins
from tfparity.cases.records import Tolerance, Variant
from tfparity.judge.compare import TOLERANCES
from tfparity.program import Array, Seen

# An op may add terms that are larger than its inputs and its result.
_MARGIN = 100
_UNKNOWN = Origin(1.0, 1.0)
# Below these, kernels differ in whether they flush to zero. The 16-bit floats are computed as 32-bit ones.
_FLOORS = {"float16": 1.2e-7, "float64": 2.3e-308, "complex128": 2.3e-308}
_FLOOR = float(np.finfo("float32").tiny)


def tolerance_of(variant: Variant, label: str, expected: Seen) -> Tolerance | None:
    """The case's own; or the dtype's, with an absolute part that shrinks with the data that made this output."""
    if own := variant.tolerances.get(label, variant.tolerance):
        return own
    if not isinstance(expected, Array) or not (usual := TOLERANCES.get(expected.dtype)):
        return None
    known, sources = origins(variant.program), {one.label: one.sources for one in variant.derived}
    if label in sources:  # Any arithmetic may have been done on them.
        made_of = [_origin(source, known) for source in sources[label]]
        terms = max((max(origin.size, origin.terms) for origin in made_of), default=0.0) or 1.0
    else:
        terms = _origin(label, known).terms
    terms = terms and max(terms, largest(expected))
    floor = _FLOORS.get(expected.dtype, _FLOOR)
    return Tolerance(usual.relative, max(floor, usual.absolute * min(1.0, _MARGIN * terms)))


def _origin(label: str, known: dict[str, Origin]) -> Origin:
    return known.get(declared(label, known) or "", _UNKNOWN)
