"""Names the cause of a failing result. It depends on that result alone, so a finding's id is the same in every run."""

import functools
import importlib.util
import re
import zlib
from collections.abc import Callable

from msgspec import Struct

from tfparity.bindings.evidence import ERROR_SWALLOWED, Evidence, Named
from tfparity.cases.records import Case, Variant
from tfparity.judge.causes_kernels import missing_dtype
from tfparity.judge.verdict import ERROR, Judgement
from tfparity.program import OPERATION, SYMBOLIC, Failure

_MAX_ID = 80


class Cause(Struct, frozen=True):
    name: str
    title: str

    def finding(self, binding: str) -> str:
        """An id that is also safe as a folder's name."""
        slug = re.sub(r"[^A-Za-z0-9_.]+", "-", self.name).strip("-.")
        if len(slug) > _MAX_ID or not self.name.isascii() or not slug:
            slug = f"{slug[:_MAX_ID]}-{zlib.crc32(self.name.encode()):08x}"
        return f"{binding}-{slug}"


# Errors, as `verb: message`, that tell their cause whichever case meets them.
_SIGNATURES = (
    (
        r"(?s)^models\.(load|session): .*(NodeDef mentions attr|Op type not registered)",
        Cause(
            "model-newer-than-core", "A model that a newer Python exported uses an op or attribute that this core lacks"
        ),
    ),
    (
        r"(?s)^functions\.call: .*must feed a value",
        Cause("function-captures", "A traced function is called without what it captured"),
    ),
    (
        r"^functions\.call: .*No tensor type has been registered",
        Cause("function-handles", "A function cannot take or return a resource or variant"),
    ),
    (
        r"(?s)Function \S*while\S* is not defined",
        Cause("while-function-not-defined", "A loop's functions are never added to its graph"),
    ),
)


def cause_of(case: Case, variant: Variant, judgement: Judgement, binding: str) -> Cause:
    if (rules := _own_rules(binding)) and (shared := rules(_evidence(case, variant, judgement))):
        return Cause(*shared)
    observed, expected = judgement.observed.values(), judgement.expected.values()
    if any(seen in (SYMBOLIC, OPERATION) for seen in observed) and any(type(s) is Failure for s in expected):
        return Cause(*ERROR_SWALLOWED)
    for pattern, cause in _SIGNATURES:
        if any(
            isinstance(seen := judgement.observed.get(label), Failure)
            and re.search(pattern, f"{seen.verb}: {seen.message}")
            for label in judgement.labels
        ):
            return cause
    title = variant.title or case.title or f"{case.op or case.name} does not behave as in Python"
    if declared := variant.cause or case.cause:
        return Cause(declared, title)
    if lacking := missing_dtype(case, variant, judgement.outcome.failure):
        return Cause(*lacking)
    if SYMBOLIC in (judgement.observed.get(label) for label in judgement.labels):
        return Cause("graph-only-wrapper", "Called eagerly, a wrapper with no eager path returns a graph node")
    failure = judgement.outcome.failure
    if failure and failure.origin:
        origin = ".".join(failure.origin.split(".")[-2:])
        return Cause(f"{origin}-{failure.type.rpartition('.')[2]}", f"{origin} throws {failure.type}")
    if failure and failure.verb in ("tensors.constant", "tensors.host", "flow.observe"):
        moving = "Reading a result back" if failure.verb == "flow.observe" else "Making an input tensor"
        return Cause(f"{moving.lower()}-{failure.type.rpartition('.')[2]}", f"{moving} fails with {failure.type}")
    return Cause(case.name if case.suite == "seeds" else case.id, title)


@functools.cache
def _own_rules(binding: str) -> Callable[[Evidence], Named | None] | None:
    module = f"tfparity.bindings.{binding}.causes"
    return importlib.import_module(module).shared_cause if importlib.util.find_spec(module) else None


def _evidence(case: Case, variant: Variant, judgement: Judgement) -> Evidence:
    return Evidence(
        suite=case.suite,
        op=case.op,
        own=(case.id, case.title),
        variant=variant.name,
        crashed=judgement.outcome.status == "crash",
        failure=judgement.outcome.failure,
        should_fail=ERROR in judgement.expected,
        observed=judgement.observed,
        wrong=[(judgement.observed.get(label), judgement.expected.get(label)) for label in judgement.labels],
    )
