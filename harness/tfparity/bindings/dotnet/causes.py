"""Faults of TensorFlow.NET that show in several cases. The first rule that applies wins."""

from tfparity.bindings.evidence import Evidence, Rule
from tfparity.program import SYMBOLIC, Array, Failure

_NO_FAILURE = Failure("refused", "", "")
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}".encode()


def _gradient(e: Evidence, *ops: str) -> bool:
    chosen = not ops or e.case.op in ops
    return bool(e.case.op) and not e.crashed and e.case.suite == "gradients" and chosen


def _op(e: Evidence, eager: bool) -> bool:
    return bool(e.case.op) and not e.crashed and e.eager == eager


def _error(e: Evidence) -> Failure:
    return e.failure or _NO_FAILURE


def _from_core(e: Evidence) -> bool:
    """An op in a graph, and no error of the binding's own."""
    return _op(e, False) and not _error(e).origin


def _arrays(e: Evidence) -> list[tuple[Array, Array]]:
    return [(seen, wanted) for seen, wanted in e.wrong if isinstance(seen, Array) and isinstance(wanted, Array)]


def _recoded(e: Evidence) -> bool:
    pairs = (pair for seen, wanted in _arrays(e) for pair in zip(seen.strings, wanted.strings, strict=False))
    return any(_REPLACEMENT in ours and ours != theirs for ours, theirs in pairs)


def _fell_through(e: Evidence, without_error: bool) -> bool:
    """A generated wrapper catches the error of its eager path, and goes on to build a graph node."""
    in_builder = _error(e).origin.startswith(("OpDefLibrary.", "tensor_util.make_tensor_proto"))
    return _op(e, True) and (in_builder if e.failure else without_error)


def _unknown_rank(e: Evidence) -> bool:
    asked = _op(e, e.eager) and not e.should_fail and "unknown-rank" in e.traits.features
    return asked or (_from_core(e) and "Expected: []. Actual" in _error(e).message)


def _empty_list(e: Evidence) -> bool:
    in_builder = _error(e).origin.startswith(("OpDefLibrary.", "Binding.zip"))
    return _op(e, False) and in_builder and _error(e).type.endswith("OutOfRangeException")


def _cast_to_default(e: Evidence) -> bool:
    if e.failure:
        return _from_core(e) and "Range[Tidx=DT_INT32]" in e.failure.message
    return _from_core(e) and any(seen.dtype != wanted.dtype for seen, wanted in _arrays(e))


def _string_matrix(e: Evidence) -> bool:
    by_array = e.traits.route in ("constant-array", "convert_to_tensor")
    return by_array and not e.eager and e.traits.dtype == "string" and len(e.traits.shape) == 2


def _overrun(e: Evidence) -> bool:
    layouts = [(*whole, last) for whole in (("all",), ("all", "all")) for last in ("at", "range", "step")]
    return e.traits.move == "write" and e.traits.indices in layouts


def _miswired_branch(e: Evidence) -> bool:
    """Its `cond` leaves out the Switch, so a branch that is not taken has a value where the core would give none."""
    untaken = e.case.name == "inner-fetch-imported" and "inner" not in e.expected
    return (untaken and e.observed.get("fetch") == "ok") or (e.case.name == "branch" and _gradient(e))


RULES = (
    Rule("numpy-recodes-strings", "numpy() and Session.run corrupt strings that are not UTF-8", _recoded),
    Rule("branch-result", "A branch in a graph gives the wrong result", _miswired_branch),
    Rule(
        "complex-gradient-conjugate",
        "Gradients for complex inputs are not conjugated",
        lambda e: _gradient(e) and "complex" in e.traits.features and not e.failure,
    ),
    Rule(
        "complex-constant",
        "In a graph, a real constant cannot be made complex, so gradients that use one fail",
        lambda e: _gradient(e) and "complex" in e.traits.features and _error(e).type == "InvalidCastException",
    ),
    Rule(
        "fused-batch-norm-gradient",
        "The gradient of FusedBatchNorm is wrong",
        lambda e: _gradient(e, "FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"),
    ),
    Rule("min-max-gradient", "The gradients of Min and Max are wrong", lambda e: _gradient(e, "Min", "Max")),
    Rule("sum-gradient", "The gradients of Sum and Mean are wrong", lambda e: _gradient(e, "Sum", "Mean")),
    Rule("", "", _gradient),  # Every other gradient is a function of its own.
    Rule("unknown-rank-attribute", "A shape attribute cannot be of unknown rank", _unknown_rank),
    Rule(
        "eager-error-swallowed",
        "An eager call that the core refuses returns a graph node, not an error",
        lambda e: e.should_fail and _fell_through(e, all(label.startswith("state") for label in e.observed)),
    ),
    Rule("", "", lambda e: not e.should_fail and _fell_through(e, SYMBOLIC in e.observed.values())),
    Rule(
        "list-input-first-element",
        "Eagerly, a list that is not an op's first input starts with the wrong element",
        lambda e: _op(e, True) and not e.should_fail and e.case.op in ("Concat", "ConcatOffset"),
    ),
    Rule(
        "update-returns-null",
        "In a graph, a wrapper of an op without outputs returns null, not the operation",
        lambda e: _op(e, False) and "returns null in a graph" in _error(e).message,
    ),
    Rule("empty-list-input", "In a graph, an op cannot be given an empty list of inputs", _empty_list),
    Rule(
        "mistyped-input-cast",
        "In a graph, an input of the wrong dtype is cast in silence",
        lambda e: _from_core(e) and "mistyped" in e.traits.features,
    ),
    Rule(
        "default-dtype-cast", "In a graph, an input is cast to the default of the op's type attribute", _cast_to_default
    ),
    Rule(
        "constructed-tensor-as-operand",
        "",
        lambda e: e.traits.move == "operand" and e.traits.route in ("Tensor-scalar", "Tensor-flat-array"),
    ),
    Rule("string-matrix-constant", "", _string_matrix),
    Rule("api/tf.zeros", "", lambda e: e.traits.move == "zeros"),
    Rule("ndarray-negative-indices", "", lambda e: {"last", "negative"} & set(e.traits.indices)),
    Rule("ndarray-write-overrun", "", _overrun),
)
