"""Finds what the failing variants of a finding have in common, and the passing ones lack.

A rule starts from the call that the case is about, its subject. It gains clauses that hold for every failing variant,
for as long as they shut out passing ones. If some are left, it is split into a few rules that shut out all.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tfparity.audit.code import CONSTRUCTOR
from tfparity.audit.deriving.clauses import SPECIAL, Clause, about, fit
from tfparity.audit.deriving.examples import UNUSUAL_DATA, Example
from tfparity.audit.deriving.library import Family, Library
from tfparity.audit.index import Test

_FILLERS = frozenset(("a", "an", "of", "or", "than", "that", "is", "not", "input", "tensor", "2", "more"))
_RUNS = "run"
"""What a session gives is not an ordinary tensor."""
_MOST_PARTS = 4
_HOPELESS = 10
"""A rule with that many passing variants for each failing one is none."""
_COMMON = 0.05
"""A call that more than this share of the cases make is a means of theirs, and tells nothing."""
_EVERYWHERE = 0.15
"""Below this share, such a call may still tell by being made at all, as saving a model does."""
_HOWS = ("negative", "is not", "dtype", "longer", "from", "is")
"""Of two tests that do as well, the more general."""


@dataclass(frozen=True)
class Learnt:
    clauses: Sequence[Clause]
    """The first is the subject."""
    failing: Sequence[Example]
    passing: Sequence[Example]
    """Those that fit all the same."""
    words: frozenset[str]
    """Of the finding's title."""

    @property
    def subject(self) -> Family:
        assert self.clauses[0].family
        return self.clauses[0].family

    @property
    def remote(self) -> bool:
        unusual = any(clause.trait in UNUSUAL_DATA for clause in self.clauses)
        # An error tells of itself, so a guess is worth less there.
        return unusual or len(self.passing) + all(one.threw for one in self.failing) > len(self.failing)

    def and_also(self, clause: Clause) -> "Learnt":
        clauses = [*self.clauses, clause]
        return replace(self, clauses=clauses, failing=fit(self.failing, clauses), passing=fit(self.passing, clauses))


class Learner:
    def __init__(self, examples: Sequence[Example], library: Library) -> None:
        self._library = library
        self._examples = examples
        self._passing = [example for example in examples if not example.sample.finding]
        cases = defaultdict(set)
        for example in examples:
            for family in example.calls:
                cases[family].add(example.sample.case)
        total = len({example.sample.case for example in examples})
        self._share = {family: len(names) / total for family, names in cases.items()}

    def is_common(self, family: Family) -> bool:
        """Operators and indexers are, though few cases use them."""
        return self._share[family] >= _COMMON or family[1].startswith("op_") or family[1].endswith("_Item")

    def rules(self, failing: Sequence[Example], title: str, note: str) -> Iterator[Learnt]:
        """For all the failing variants of one finding."""
        groups = defaultdict(list)
        for example in failing:
            # When an object is closed or collected is more than a call shows.
            if not example.sample.case.startswith("lifetime/") or example.about:
                groups[example.about].append(example)
        for topic, left in groups.items():
            while left and (chosen := self.subject(left, title, note)):
                subject, named = chosen
                own, left = fit(left, [Clause(subject)]), [one for one in left if subject not in one.calls]
                # A case about something else may make the same call and not look at what is wrong with it.
                # But one named for a special use, such as `GradientTape-nested`, says nothing of the usual ones.
                apart = topic and named and not (own[0].is_of_a_function and "-" in own[0].sample.case)
                peers = [example for example in self._passing if not apart or example.about == topic]
                if not peers and self.is_common(subject) and not topic.startswith("lifetime/"):
                    peers = self._passing
                clauses = [Clause(subject), *_implied(own, subject, title)]
                # Where a case has no passing variant, those that fail otherwise tell what this finding is not about.
                others = (e for e in self._examples if e.about == topic and e.sample.finding != own[0].sample.finding)
                passing = fit(peers if peers or not topic else (e for e in others if not e.threw), clauses)
                for rule in self._parts(Learnt(clauses, own, passing, _words(title))):
                    # Otherwise the subject may well be an accident of the case.
                    sourced = any(clause.test and clause.test.how == "from" for clause in rule.clauses)
                    likely = named or sourced or (own[0].is_of_a_function and self._share[subject] < _COMMON)
                    if likely and len(rule.passing) <= _HOPELESS * len(rule.failing):
                        yield rule if named else _recentred(rule, peers)

    def subject(self, examples: Sequence[Example], title: str = "", note: str = "") -> tuple[Family, bool] | None:
        """The call that builds the case's op, or that the case or the finding names; or else the rarest.

        Beside it, whether it was named.
        """
        sample = examples[0].sample
        own, builders = (_plain(examples[0].last_name), _plain(sample.op)), self._library.wrappers(sample.op)
        texts = _words(title), _words(sample.case.partition("/")[2]), _words(note)
        routes = _words(" ".join(example.sample.variant.traits.route for example in examples))
        blamed = self._library.leading_to(note)

        def naming(family: Family) -> tuple[bool, ...]:
            name, rare = _word(family), self._share[family] < _COMMON
            said = (rare and not text.isdisjoint((name, f"{name}ed")) for text in texts)
            builds = family in self._library.building
            exact = name in own or family in builders or (builds and _word((family[0], CONSTRUCTOR)) == own[1])
            return exact, name in routes, rare and family in blamed, *said

        counts = Counter(one for e in examples for one in e.calls if one not in e.means or _word(one) in routes)
        best = max(sorted(counts), key=lambda one: (naming(one), -self._share[one], counts[one]), default=None)
        return best and (best, naming(best)[0] if sample.op else any(naming(best)))

    def _parts(self, start: Learnt) -> list[Learnt]:
        whole = self._narrowed(start, start)
        parts: list[Learnt] = []
        tangled = len(whole.clauses) > len(start.clauses) + 2
        left = start if tangled else whole
        while (whole.passing or tangled) and left.failing and len(parts) < _MOST_PARTS:
            splits = (left.and_also(clause) for clause in self._candidates(left) if _splits(clause, start))
            tried = (self._narrowed(split, start) for split in splits if 0 < len(split.failing) < len(whole.failing))
            exact = [
                part
                for part in tried
                if not part.passing and not any(map(_is_a_number, set(part.clauses) - set(left.clauses)))
            ]
            if not exact:
                break
            parts.append(max(exact, key=lambda part: (len(part.failing), -len(part.clauses))))
            left = replace(left, failing=[example for example in left.failing if example not in parts[-1].failing])
        if not left.failing and (whole.passing or max(len(part.clauses) for part in parts) < len(whole.clauses)):
            return parts
        # Parts that leave some failing variants unexplained are believed only where the title bears them out.
        borne_out = [part for part in parts if all(_is_spoken(one, part) for one in part.clauses[len(whole.clauses) :])]
        return [*borne_out, whole] if whole.remote else [whole]

    def _narrowed(self, rule: Learnt, start: Learnt) -> Learnt:
        while rule.passing:
            tried = map(rule.and_also, _with_choices(self._candidates(rule)))
            kept = (one for one in tried if len(one.failing) == len(rule.failing))
            best = min(kept, key=lambda one: len(one.passing), default=rule)
            if len(best.passing) == len(rule.passing):
                break
            rule = best
        # A later clause can make an earlier one idle; and unless all is explained, one that says little is chance.
        for clause in rule.clauses[len(start.clauses) :]:
            others = [other for other in rule.clauses if other is not clause]
            passing, unsure = fit(start.passing, others), bool(rule.passing) and not _is_spoken(clause, rule)
            weak = clause.test.how == "is" if clause.test else not clause.trait
            if len(passing) <= len(rule.passing) + unsure or (unsure and weak):
                rule = replace(rule, clauses=others, passing=passing)
        return rule

    def _candidates(self, rule: Learnt) -> list[Clause]:
        """The likeliest first."""
        found = {clause for example in rule.failing for clause in self._true_of(example, rule)}
        # A call on the subject's result counts as that, and not wherever it stands.
        linked = {clause.family for clause in found if _is_on_result(clause, rule.subject)} - {rule.subject}
        chained = {family for family in linked if family and family[0] == rule.subject[0]}
        found = {one for one in found if one.family not in chained or _is_on_result(one, rule.subject)}
        found -= set(map(Clause, linked))
        return sorted((clause for clause in found if self._may_tell(clause, rule)), key=lambda c: _cost(c, rule))

    def _true_of(self, example: Example, rule: Learnt) -> Iterator[Clause]:
        subject = rule.subject
        # In a story of several steps, sizes and arguments are chosen for no reason.
        sized = example.about or example.sample.variant.traits.route
        yield from (Clause(trait=trait) for trait in example.traits | (example.data if sized else set()))
        kin = self._library.lineage(subject[0]) if subject[1] == CONSTRUCTOR else ()
        for family, calls in example.calls.items():
            telling = family[0] in kin or (self._share[family] < _COMMON and family not in example.means)
            if example.is_of_a_function and self._share[family] < _EVERYWHERE and family not in example.means:
                yield from [Clause(family)] * (family != subject)
            yield from [Clause(family)] * (family in example.means and _word(family) in rule.words)
            for method, given in calls if telling or family == subject else ():
                yield Clause(family, overload=method.callee.parameters if family == subject else None)
                for clause in about(method, given, self._library):
                    if sized or family == subject or _is_on_result(clause, subject):
                        yield clause

    def _may_tell(self, clause: Clause, rule: Learnt) -> bool:
        """Of the calls that a value comes from, those that make every tensor tell nothing."""
        if clause.test is None or clause.test.how != "from":
            return True
        made_by = [family for family in rule.failing[0].calls if family[1] in str(clause.test.operand).split("|")]
        rare = clause.test.operand != CONSTRUCTOR and any(
            self._share[one] < _COMMON and one not in rule.failing[0].means for one in made_by
        )
        return rare or _is_on_result(clause, rule.subject) or _is_on_result(clause, ("", _RUNS))


def _with_choices(clauses: list[Clause]) -> list[Clause]:
    """And last, that a parameter has one of the words or enumerated values that it has in some variant."""
    values = defaultdict(list)
    for clause in clauses:
        if clause.test and clause.test.how == "is" and clause.test.operand not in (None, *SPECIAL):
            values[clause.family, clause.parameter].append(str(clause.test.operand))
    return clauses + [Clause(*key, Test(0, "among", "|".join(own))) for key, own in values.items() if len(own) > 1]


def _recentred(rule: Learnt, peers: Sequence[Example]) -> Learnt:
    """With another of its calls as the subject, if it needs nothing of its own."""
    others = sorted(rule.clauses[1:], key=lambda clause: clause.family is None)
    if others and others[0].family and all(clause.family != rule.subject for clause in others):
        clauses = [Clause(others[0].family), *(clause for clause in others if clause != Clause(others[0].family))]
        return replace(rule, clauses=clauses) if len(fit(peers, clauses)) == len(rule.passing) else rule
    return rule


def _cost(clause: Clause, rule: Learnt) -> tuple[object, ...]:
    """What the title speaks of comes first, then the arguments of calls that the rule has, then what code shows."""
    had = clause.family in {other.family for other in rule.clauses}
    argument = clause.test is not None and had and not (clause.test.how == "from" and clause.parameter)
    kind = 0 if argument else 1 if clause.trait in rule.failing[0].traits else 2 if clause.family else 3
    how = _HOWS.index(clause.test.how) if clause.test else -1
    vague = (
        "or more" not in clause.trait,
        clause.trait != "unknown rank",
        "inner" not in clause.trait,
        len(clause.trait),
    )
    return not _is_spoken(clause, rule), kind, not had, how, vague, repr(clause)


def _is_on_result(clause: Clause, family: Family) -> bool:
    names = str(clause.test.operand).split("|") if clause.test and clause.test.how == "from" else ()
    return not clause.parameter and family[1] in names and family[1] != CONSTRUCTOR


def _is_spoken(clause: Clause, rule: Learnt) -> bool:
    return not _topic(clause).isdisjoint(rule.words)


def _splits(clause: Clause, start: Learnt) -> bool:
    """Whether it can be one of several causes, which a size, a mode or some other call is not."""
    return clause.test is not None or clause.overload is not None or _is_spoken(clause, start)


def _is_a_number(clause: Clause) -> bool:
    return clause.test is not None and clause.test.how == "is" and clause.test.operand in SPECIAL


def _implied(failing: Sequence[Example], subject: Family, title: str) -> Iterator[Clause]:
    """What the case takes for granted, so that no passing variant may lack it."""
    shared = set.intersection(*(example.traits | example.data for example in failing))
    spoken = {"graph": "a graph", **UNUSUAL_DATA}
    for trait in sorted(shared - {"gradient"} if failing[0].is_of_a_function else shared):
        if trait.startswith(("gradient", "function", "complex")) or (
            trait in spoken and spoken[trait].lower() in title.lower()
        ):
            yield Clause(trait=trait)
    aspect = _words(failing[0].sample.case.partition("/")[2].rpartition(".")[0]) if failing[0].is_of_a_function else ()
    for family in sorted(set.intersection(*(set(example.calls) for example in failing)) - {subject}):
        if family[1] in aspect:  # As `save` is of the case `save.Dense`.
            yield Clause(family)
    method, _ = failing[0].calls[subject][0]
    for at, default in method.defaults.items():
        given = Clause(subject, method.names[at], Test(0, "is not", default.value))
        if _plain(given.parameter) in _words(title) and len(fit(failing, [given])) == len(failing):
            yield given


def _topic(clause: Clause) -> frozenset[str]:
    if clause.test:
        operand = clause.test.operand if isinstance(clause.test.operand, str) else ""
        return _words(operand if clause.test.how == "from" else f"{clause.parameter} {operand}")
    return frozenset([_word(clause.family)] if clause.family else _words(clause.trait) - _FILLERS)


def _words(text: str) -> frozenset[str]:
    return frozenset(map(_plain, re.findall(r"\w+", text)))


def _word(family: Family) -> str:
    owner, name = family
    return _plain(owner.rpartition(".")[2] if name == CONSTRUCTOR else name.removeprefix("op_"))


def _plain(word: str) -> str:
    return word.replace("_", "").lower()
