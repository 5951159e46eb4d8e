"""Derives what meets each finding of one recorded release."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tfparity.audit.code import Method
from tfparity.audit.deriving import following, models, wording
from tfparity.audit.deriving.clauses import fitting
from tfparity.audit.deriving.examples import Example
from tfparity.audit.deriving.learning import Learner, Learnt
from tfparity.audit.deriving.library import Family, Library
from tfparity.audit.deriving.snapshots import Shipped
from tfparity.audit.index import Release, Rule, Traced, Way
from tfparity.known.findings import Entry

_DEEPEST = 5


def derive(examples: Sequence[Example], library: Library, shipped: Shipped) -> Release:
    learner = Learner(examples, library)
    by_case: defaultdict[str, list[Example]] = defaultdict(list)
    by_finding: defaultdict[str, list[Example]] = defaultdict(list)
    for example in examples:
        by_case[example.sample.case].append(example)
        by_finding[example.sample.finding].append(example)
    tested = {found[0] for own in by_case.values() if own[0].is_of_a_function and (found := learner.subject(own))}
    seen = {method for example in examples for calls in example.calls.values() for method, _ in calls}
    passing, findings = by_finding.pop(""), {}
    for name, failing in by_finding.items():
        entry = shipped.entries.get(name) or Entry(id=name)
        layers = {one: entry.layer or shipped.row(one.sample.case, one.sample.variant.name).layer for one in failing}
        in_core = {one.sample.case for one in failing if layers[one] in ("core", "core-version")}
        traced = findings[name] = Traced(
            models=list(models.loading_rules(failing, passing, f"{entry.title} {entry.note}"))
        )
        for learnt in learner.rules(failing, entry.title, entry.note):
            # Whoever builds the op meets a fault of its kernel or of its gradient.
            sample = learnt.failing[0].sample
            op = sample.op if sample.case in in_core or sample.case.startswith("gradients/") else ""
            rule = _rule(learnt, library, op, tested, seen, learner.is_common(learnt.subject))
            if rule not in traced.rules and all(rule.needs):
                traced.rules.append(rule)
        for case in sorted(case for case in in_core if case.startswith("ops/")):
            traced.models += models.op_rules(*([e for e in by_case[case] if e.sample.finding == f] for f in (name, "")))
    return Release(findings, _parents(library, findings))


def _rule(learnt: Learnt, library: Library, op: str, tested: set[Family], seen: set[Method], common: bool) -> Rule:
    """With an `op`, whatever builds it counts as the subject. `seen` are the methods that some variant calls."""
    needs: list[list[Way]] = []
    families = dict.fromkeys(clause.family for clause in learnt.clauses if clause.family)
    # What does not surely fail where it was recorded says even less of other calls.
    deepest = 0 if learnt.passing or learnt.remote or common or len(families) > 1 else _DEEPEST
    remote = learnt.remote
    for family in families:
        asked = [clause for clause in learnt.clauses if clause.family == family]
        methods = [method for example in learnt.failing for method in fitting(example, family, asked)]
        if not common and all(clause.overload is None for clause in asked):
            methods += [one for one in library.families[family] if one not in seen and not library.delegate(one)]
        # The fault is in one of the method's implementations, and a call does not show which one it reaches.
        if len(families) == 1 and any(library.is_polymorphic(method) for method in methods):
            remote, deepest = remote or not any(clause.test for clause in asked), 0
        first = following.starts((*methods, *library.builders.get("" if needs else op, ())), asked)
        needs.append(following.ways(library, first, set() if op else tested, not needs, deepest))
    traits = [clause.trait for clause in learnt.clauses if clause.trait]
    shown = [trait for trait in traits if trait in learnt.failing[0].traits]
    decisive = bool(learnt.failing[0].about) and not learnt.passing and set(traits) <= {"eager", "graph"}
    return Rule(needs, shown, wording.condition(learnt, library), decisive, common, remote)


def _parents(library: Library, findings: Mapping[str, Traced]) -> dict[str, list[str]]:
    owners = {way.callee.owner for way in _ways(findings)}
    heirs = sorted({heir for owner in owners for heir in library.heirs.get(owner, ())})
    return {heir: [one for one in library.lineage(heir)[1:] if one in owners] for heir in heirs}


def _ways(findings: Mapping[str, Traced]) -> Iterator[Way]:
    return (way for traced in findings.values() for rule in traced.rules for need in rule.needs for way in need)
