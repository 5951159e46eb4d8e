"""Faults in TensorFlow.NET's shared code, which show in many ops and in more than one way."""

import re

from tfparity.bindings.evidence import ERROR_SWALLOWED, Evidence, Named
from tfparity.program import SYMBOLIC, Array

_TITLES = {
    "branch-result": "A branch in a graph gives the wrong result",
    "complex-constant": "In a graph, a real constant cannot be made complex, so gradients that use one fail",
    "complex-gradient-conjugate": "Gradients for complex inputs are not conjugated",
    "default-dtype-cast": "In a graph, an input is cast to the default of the op's type attribute",
    "empty-list-input": "In a graph, an op cannot be given an empty list of inputs",
    "fused-batch-norm-gradient": "The gradient of FusedBatchNorm is wrong",
    "list-input-first-element": "Eagerly, a list that is not an op's first input starts with the wrong element",
    "min-max-gradient": "The gradients of Min and Max are wrong",
    "mistyped-input-cast": "In a graph, an input of the wrong dtype is cast in silence",
    "numpy-recodes-strings": "numpy() and Session.run corrupt strings that are not UTF-8",
    "sum-gradient": "The gradients of Sum and Mean are wrong",
    "unknown-rank-attribute": "A shape attribute cannot be of unknown rank",
    "update-returns-null": "In a graph, a wrapper of an op without outputs returns null, not the operation",
}
# Ops that one function differentiates.
_SHARED_GRADIENTS = {
    "fused-batch-norm-gradient": ("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"),
    "min-max-gradient": ("Min", "Max"),
    "sum-gradient": ("Sum", "Mean"),
}
_GRAPH_BUILDERS = ("OpDefLibrary.", "tensor_util.make_tensor_proto")
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}".encode()


def shared_cause(evidence: Evidence) -> Named | None:
    """Only where the judge's general rules would split the cause, or take it for another."""
    if any(_recoded(*pair) for pair in _arrays(evidence)):
        return _named("numpy-recodes-strings")
    if not evidence.op or evidence.crashed:
        return None
    if evidence.suite == "gradients":
        return _named(name) if (name := _of_a_gradient(evidence)) else evidence.own
    if not evidence.should_fail and re.search(r"shapes?=[^=/]*None", evidence.variant):
        return _named("unknown-rank-attribute")
    if evidence.variant.rpartition("/")[2].startswith("eager"):
        return _when_eager(evidence)
    return _named(name) if (name := _in_a_graph(evidence)) else None


def _named(name: str) -> Named:
    return name, _TITLES[name]


def _of_a_gradient(evidence: Evidence) -> str | None:
    if evidence.own[0] == "gradients/branch":
        return "branch-result"
    if evidence.own[0].startswith("gradients/complex-"):
        if evidence.failure is None:
            return "complex-gradient-conjugate"
        return "complex-constant" if evidence.failure.type == "InvalidCastException" else None
    return next((name for name, ops in _SHARED_GRADIENTS.items() if evidence.op in ops), None)


def _when_eager(evidence: Evidence) -> Named | None:
    # A generated wrapper catches the error of its eager path, and goes on to build a graph node.
    failure = evidence.failure
    builder_failed = failure and failure.origin.startswith(_GRAPH_BUILDERS)
    if evidence.should_fail:
        only_state = not failure and all(label.startswith("state") for label in evidence.observed)
        return ERROR_SWALLOWED if builder_failed or only_state else None
    if builder_failed or (not failure and SYMBOLIC in evidence.observed.values()):
        return evidence.own
    return _named("list-input-first-element") if evidence.own[0] in ("ops/Concat", "ops/ConcatOffset") else None


def _in_a_graph(evidence: Evidence) -> str | None:
    failure = evidence.failure
    if failure and "returns null in a graph" in failure.message:
        return "update-returns-null"
    if (
        failure
        and failure.origin.startswith(("OpDefLibrary.", "Binding.zip"))
        and failure.type.endswith("OutOfRangeException")
    ):
        return "empty-list-input"
    if failure and failure.origin:
        return None
    if failure and "Expected: []. Actual" in failure.message:
        return "unknown-rank-attribute"
    if re.search(r"^invalid:.*-as-\w+/", evidence.variant):
        return "mistyped-input-cast"
    if failure:
        return "default-dtype-cast" if "Range[Tidx=DT_INT32]" in failure.message else None
    return "default-dtype-cast" if any(seen.dtype != wanted.dtype for seen, wanted in _arrays(evidence)) else None


def _arrays(evidence: Evidence) -> list[tuple[Array, Array]]:
    return [(seen, wanted) for seen, wanted in evidence.wrong if isinstance(seen, Array) and isinstance(wanted, Array)]


def _recoded(seen: Array, wanted: Array) -> bool:
    return any(
        _REPLACEMENT in ours and ours != theirs for ours, theirs in zip(seen.strings, wanted.strings, strict=False)
    )
