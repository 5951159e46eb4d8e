"""The rules that name a cause on any binding. They come after a binding's own, and the first that applies wins."""

import re

from tfparity.bindings.evidence import Evidence, Rule
from tfparity.program import OPERATION, SYMBOLIC, Failure

_NOT_ALLOWED = re.compile(r"Value for attr '\w+' of (\w+) is not in the list of allowed values")
_PYTHON_NAMES = {"half": "float16", "float": "float32", "double": "float64"}


def _raised(e: Evidence, pattern: str, *verbs: str) -> bool:
    """Whether a wrong observation is such an error, from one of these verbs if any are given."""
    errors = (seen for seen, _ in e.wrong if isinstance(seen, Failure))
    return any((not verbs or error.verb in verbs) and re.search(pattern, error.message) for error in errors)


def _node_for_error(e: Evidence) -> bool:
    refused = any(isinstance(seen, Failure) for seen in e.expected.values())
    return refused and any(seen in (SYMBOLIC, OPERATION) for seen in e.observed.values())


def _lacks_dtype(e: Evidence) -> bool:
    """Only where the variant asked for the refused dtype: a binding that passes another has a fault of its own."""
    if e.declared or e.failure is None or e.case.suite not in ("ops", "gradients"):
        return False
    refused = _NOT_ALLOWED.search(e.failure.message)
    if refused and _PYTHON_NAMES.get(refused[1], refused[1]) == e.traits.dtype:
        return True
    return e.failure.kind == "no-kernel" and "<no registered kernels>" not in e.failure.message


RULES = (
    # Symptoms that tell their cause, whichever case meets them.
    Rule(
        "eager-error-swallowed",
        "An eager call that the core refuses returns a graph node, not an error",
        _node_for_error,
    ),
    Rule(
        "model-newer-than-core",
        "A model that a newer Python exported uses an op or attribute that this core lacks",
        lambda e: _raised(e, "NodeDef mentions attr|Op type not registered", "models.load", "models.session"),
    ),
    Rule(
        "function-captures",
        "A traced function is called without what it captured",
        lambda e: _raised(e, "must feed a value", "functions.call"),
    ),
    Rule(
        "function-handles",
        "A function cannot take or return a resource or variant",
        lambda e: _raised(e, "No tensor type has been registered", "functions.call", "traced.define"),
    ),
    Rule(
        "while-function-not-defined",
        "A loop's functions are never added to its graph",
        lambda e: _raised(e, r"Function \S*while\S* is not defined"),
    ),
    # Code that many ops share. Lists reach an eager op by other code than a graph, whose variants still show the op's
    # own faults.
    Rule(
        "ops/eager-empty-input-list",
        "An eager op mishandles an empty list of inputs",
        lambda e: e.eager and "empty-list" in e.traits.features,
    ),
    Rule(
        "ops/eager-string-list-attribute",
        "An eager op mishandles an attribute that lists strings",
        lambda e: e.eager and "string-list" in e.traits.features,
    ),
    Rule(
        "ops/eager-later-input-list",
        "An eager op mistakes the dtype of its second list of inputs",
        lambda e: e.eager and "later-list" in e.traits.features,
    ),
    Rule(
        "ops/shape-list-attribute",
        "A shape of unknown rank spoils the later shapes of a list attribute",
        lambda e: "spoiled-shapes" in e.traits.features,
    ),
    Rule(
        "ops/BlockLSTM",
        "The wrappers named for BlockLSTM give other results than that op",
        lambda e: {"BlockLSTM", "BlockLSTMGrad"} & set(e.traits.ops),
    ),
    Rule(
        "ops/sorted-segments",
        "The wrappers for sorted segment reductions differ from Python's",
        lambda e: {"SegmentSum", "SegmentMax", "SegmentMin", "SegmentProd"} & set(e.traits.ops),
    ),
    Rule(
        "gradients/reduction-int64-axis",
        "The gradient of a reduction fails for an int64 axis",
        lambda e: "int64-axis" in e.traits.features,
    ),
    Rule(
        "slice-bounds",
        "A slice of an array is not cut to the array's bounds",
        lambda e: {"past", "before", "crossed"} & set(e.traits.indices),
    ),
    # An older core lacks many ops' kernels for the rarer dtypes. That is one cause, not one for each op.
    Rule("ops/dtype-without-kernel", "The core has no kernel for a dtype that the reference's has", _lacks_dtype),
    Rule(
        "graph-only-wrapper",
        "Called eagerly, a wrapper with no eager path returns a graph node",
        lambda e: not e.declared and any(seen == SYMBOLIC for seen, _ in e.wrong),
    ),
)
