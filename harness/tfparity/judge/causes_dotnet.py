"""Faults in TensorFlow.NET's shared code, which show in many ops and in more than one way."""

import re

from tfparity.cases.records import Case, Variant
from tfparity.judge.verdict import ERROR, Judgement
from tfparity.program import Array

_TITLES = {
    "default-dtype-cast": "In a graph, an input is cast to the default of the op's type attribute",
    "eager-error-swallowed": "An eager call that the core refuses returns a graph node, not an error",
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


def shared_cause(case: Case, variant: Variant, judgement: Judgement) -> tuple[str, str] | None:
    """The name and title of the cause, where the general rules would split it or take it for another."""
    if any(_recoded(judgement, label) for label in judgement.labels):
        name: str | None = "numpy-recodes-strings"
    elif not case.op or judgement.outcome.status == "crash":
        return None
    elif case.suite == "gradients":
        name = next((name for name, ops in _SHARED_GRADIENTS.items() if case.op in ops), case.id)
    elif ERROR not in judgement.expected and re.search(r"shapes?=[^=/]*None", variant.name):
        name = "unknown-rank-attribute"
    elif variant.name.rpartition("/")[2].startswith("eager"):
        name = _when_eager(case, judgement)
    else:
        name = _in_a_graph(variant, judgement)
    return (name, _TITLES.get(name, case.title)) if name else None


def _when_eager(case: Case, judgement: Judgement) -> str | None:
    # A generated wrapper catches the error of its eager path, and goes on to build a graph node.
    failure = judgement.outcome.failure
    fell_through = failure.origin.startswith(_GRAPH_BUILDERS) if failure else "symbolic tensor" in _texts(judgement)
    if ERROR in judgement.expected:
        only_state = not failure and all(label.startswith("state") for label in judgement.observed)
        return "eager-error-swallowed" if fell_through or only_state else None
    if fell_through:
        return case.id
    return "list-input-first-element" if case.id in ("ops/Concat", "ops/ConcatOffset") else None


def _in_a_graph(variant: Variant, judgement: Judgement) -> str | None:
    failure = judgement.outcome.failure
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
    if re.search(r"^invalid:.*-as-\w+/", variant.name):
        return "mistyped-input-cast"
    if failure:
        return "default-dtype-cast" if "Range[Tidx=DT_INT32]" in failure.message else None
    pairs = [(judgement.observed.get(label), judgement.expected.get(label)) for label in judgement.labels]
    narrowed = any(isinstance(a, Array) and isinstance(b, Array) and a.dtype != b.dtype for a, b in pairs)
    return "default-dtype-cast" if narrowed else None


def _texts(judgement: Judgement) -> list[str]:
    return [seen for seen in judgement.observed.values() if isinstance(seen, str)]


def _recoded(judgement: Judgement, label: str) -> bool:
    seen, wanted = judgement.observed.get(label), judgement.expected.get(label)
    if not isinstance(seen, Array) or not isinstance(wanted, Array):
        return False
    return any(
        _REPLACEMENT in ours and ours != theirs for ours, theirs in zip(seen.strings, wanted.strings, strict=False)
    )
