"""An older core lacks many ops' kernels for the rarer dtypes. That is one cause, not one for each op."""

import re

from tfparity.cases.records import Case, Variant
from tfparity.program import Failure

_NOT_ALLOWED = re.compile(r"Value for attr '\w+' of (\w+) is not in the list of allowed values")
_PYTHON_NAMES = {"half": "float16", "float": "float32", "double": "float64"}


def missing_dtype(case: Case, variant: Variant, failure: Failure | None) -> tuple[str, str] | None:
    """Only where the variant asked for the refused dtype: a binding that passes another has a fault of its own."""
    if failure is None or case.suite not in ("ops", "gradients"):
        return None
    refused = _NOT_ALLOWED.search(failure.message)
    asked = variant.name.split("/")[-2:][0].rpartition("=")[2]
    if refused and _PYTHON_NAMES.get(refused[1], refused[1]) == asked:
        lacking = True
    else:
        lacking = failure.kind == "no-kernel" and "<no registered kernels>" not in failure.message
    return (
        ("ops/dtype-without-kernel", "The core has no kernel for a dtype that the reference's has") if lacking else None
    )
