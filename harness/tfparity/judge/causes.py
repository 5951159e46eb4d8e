"""Names the cause of a failing result. It depends on that result alone, so a finding's id is the same in every run."""

import re
import zlib

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.bindings.evidence import Evidence
from tfparity.cases.records import Case, Variant
from tfparity.judge.verdict import Judgement
from tfparity.program import steps_of
from tfparity.results.records import ERROR
from tfparity.suites.causes import RULES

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


def cause_of(case: Case, variant: Variant, judgement: Judgement, binding: str) -> Cause:
    """The first rule that applies, the binding's before the suites'; or the declared cause; or where it failed."""
    title = variant.title or case.title or f"{case.op or case.name} does not behave as in Python"
    evidence = _evidence(case, variant, judgement)
    for rule in (*BINDINGS[binding].load("causes").RULES, *RULES):
        if rule.applies(evidence):
            return Cause(rule.name or case.id, rule.title or title)
    if declared := variant.cause or case.cause:
        return Cause(declared, title)
    failure = judgement.outcome.failure
    if failure and failure.origin:
        origin = ".".join(failure.origin.split(".")[-2:])
        return Cause(f"{origin}-{failure.type.rpartition('.')[2]}", f"{origin} throws {failure.type}")
    if failure and failure.verb in ("tensors.constant", "tensors.host", "flow.observe"):
        moving = "Reading a result back" if failure.verb == "flow.observe" else "Making an input tensor"
        return Cause(f"{moving.lower()}-{failure.type.rpartition('.')[2]}", f"{moving} fails with {failure.type}")
    return Cause(case.name if case.suite == "seeds" else case.id, title)


def _evidence(case: Case, variant: Variant, judgement: Judgement) -> Evidence:
    return Evidence(
        case=case,
        traits=variant.traits,
        declared=bool(variant.cause or case.cause),
        eager=all(step.verb != "graphs.new" for step in steps_of(variant.program.steps)),
        crashed=judgement.outcome.status == "crash",
        failure=judgement.outcome.failure,
        should_fail=ERROR in judgement.expected,
        observed=judgement.observed,
        expected=judgement.expected,
        wrong=[(judgement.observed.get(label), judgement.expected.get(label)) for label in judgement.labels],
    )
