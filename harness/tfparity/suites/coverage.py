"""Accounts for every op that a target exposes or was asked for: compared, unsupported, or not covered and why."""

import re

from tfparity.cases import Context
from tfparity.results.records import Coverage
from tfparity.suites.gradients._selection import usable
from tfparity.suites.ops._allowed import recipes
from tfparity.suites.ops._catalogue import Definition, catalogue

# The first pattern that an uncalled op's name matches gives the reason.
_REASONS = (
    (r"TPU|Xla|XLA|Nccl|Infeed|Outfeed", "needs an accelerator or its compiler"),
    (r"(CSV|LMDB|Sql|TFRecord|TextLine|Record|Load|Save)Dataset|Snapshot|ToTFRecord", "unsafe: touches files"),
    (r"DataService|RegisterDataset", "unsafe: may use the network"),
    (
        r"File|Reader|Save|Restore|Checkpoint|Vocab|LoadAnd|Immutable|RecordInput|Writer|^Write|ImportEvent",
        "unsafe: touches files",
    ),
    (r"Collective|^Send|^Recv|Remote|^Debug", "unsafe: may use the network"),
    (r"^Abort", "unsafe: aborts the process"),
    (r"^Print", "unsafe: writes to a stream or a file"),
    (r"^CheckPinned", "accepts only memory that is pinned for a GPU"),
    (r"^TensorArrayConcatV2", "the op that makes its input was removed from the reference's core"),
    (r"^Quantized|^Requantiz", "its kernel needs oneDNN, which is switched off"),
    (
        r"Dataset|Iterator|StatsAggregator|ThreadPool|SeedGenerator|MemoryCache|IterationCounter|^WindowOp"
        r"|^GetOptions|^ComputeBatchSize",
        "a part of tf.data with no recipe",
    ),
    (r"Timestamp|NonDeterministic", "differs from itself by design"),
)


def coverage(
    context: Context,
    target_id: str,
    exposed: set[str],
    subject: str,
    compared: set[str],
    unsupported: dict[str, str],
    ran: set[str],
) -> Coverage:
    """The subject is `ops`, or `gradients` for the ops that have one in Python."""
    known = catalogue(context)
    names = {op for op in exposed | ran if subject == "ops" or (op in known and known[op].differentiable)}
    lacking = {op: unsupported[op] for op in sorted(names - compared) if op in unsupported}
    rest = sorted(names - compared - lacking.keys())
    uncovered = {op: _reason(known.get(op), subject, op in ran) for op in rest}
    return Coverage(target_id, subject, tuple(sorted(names & compared)), lacking, uncovered)


def _reason(definition: Definition | None, subject: str, ran: bool) -> str:
    if definition is None:
        return "the reference has no such op"
    if not recipes(definition):
        return _why_uncalled(definition)
    if subject == "gradients" and not ran and not usable(definition):
        return "its recipes are complex, stateful or not unique in their outputs"
    if not ran:
        return "not selected in this run"
    if not definition.outputs:
        return "returns no value, so only its success or error is compared"
    return "no call gave a value on both sides" if subject == "ops" else "no call gave a real gradient on both sides"


def _why_uncalled(definition: Definition) -> str:
    if definition.removed:
        return "removed from the reference's core"
    if not definition.kernels:
        return "no CPU kernel in the reference"
    return next((reason for pattern, reason in _REASONS if re.search(pattern, definition.name)), "no recipe")
