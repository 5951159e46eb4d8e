"""The ops whose arithmetic calls for more than their dtype's default tolerance."""

import functools
import re

from tfparity.cases import Tolerance

# These add up terms of both signs in an order that changes with the core's release and the processor. The error
# follows the size of the terms, not that of a result in which they have cancelled.
_ACCUMULATING = re.compile(r"Conv|MatMul|Einsum|LSTM|GRU|BatchNorm|LRN|^Matrix(Solve|Inverse|Tri|Square|Log)|Cholesky")
_OF_TERMS = {"float16": Tolerance(4e-3, 3e-2), "bfloat16": Tolerance(3.2e-2, 0.25), "float32": Tolerance(2e-5, 2e-5)}


@functools.cache
def tolerance(op: str, dtype: str) -> Tolerance | None:
    return _OF_TERMS.get(dtype) if _ACCUMULATING.search(op) else None
