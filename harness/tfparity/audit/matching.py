"""Holds a program's calls to rules."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from types import ModuleType
from typing import NamedTuple

from tfparity.audit.code import Callee, Code, Method, Site, spellings
from tfparity.audit.features import DTYPES
from tfparity.audit.index import RECEIVER, Rule, Test, Way
from tfparity.audit.values import Values

_MODES = {"eager", "graph"}
_DTYPES = set(DTYPES.values())


class Hit(NamedTuple):
    site: Site
    way: Way
    sure: bool
    """Constants of the code meet all that is asked of the call's arguments."""
    remote: bool = False
    """The dtype that it takes appears only in other methods."""


class Matcher:
    def __init__(self, code: Code, language: ModuleType, parents: Mapping[str, Sequence[str]]) -> None:
        """`parents` are those of the binding's types."""
        self._values, self._language = Values(code, language.PASSES_ON, whole=True), language
        self._sites: defaultdict[Callee, list[tuple[Method, Site]]] = defaultdict(list)
        self._homes = {method: _outermost(method.callee.owner, code) for method in code.methods.values()}
        self._traits: defaultdict[Method | str, set[str]] = defaultdict(set)
        self._uses: defaultdict[str, set[str]] = defaultdict(set)
        self._users: defaultdict[str, set[str]] = defaultdict(set)
        self._around = functools.cache(self._classes_around)
        everyone = {**parents, **code.parents}
        meanings = functools.cache(lambda callee: list(spellings(callee, everyone)))
        for method, site in code.sites():
            self._note(code, method, site, meanings(site.callee))

    def hits(self, rule: Rule) -> Iterator[Hit]:
        first, *others = (list(self._calls(need, rule)) for need in rule.needs)
        for method, hit in first:
            around, traits = self._around(self._homes[method])
            # The nearest code that tells in which mode it runs is believed.
            scopes = self._traits[method], self._traits[self._homes[method]], traits, self._language.USUAL_MODES
            modes = next(told for scope in scopes if (told := scope & _MODES))
            beside = [[other for at, other in calls if self._homes[at] in around] for calls in others]
            one_mode = len(modes) == 1 or _MODES.isdisjoint(rule.traits)
            if set(rule.traits) <= traits - _MODES | modes and all(beside) and (one_mode or not hit.way.through):
                sure = hit.sure and one_mode and all(any(other.sure for other in hits) for hits in beside)
                # A further call is shown too where its arguments are what is at fault.
                blamed = (other for hits in beside for other in hits if other.way.tests and other.sure)
                remote = not _DTYPES.intersection(rule.traits) <= self._traits[method]
                yield from (one._replace(sure=sure, remote=remote) for one in (hit, *blamed))

    def _note(self, code: Code, method: Method, site: Site, meanings: list[Callee]) -> None:
        home = self._homes[method]
        if site.callee.owner in code.parents:
            self._uses[home].add(used := _outermost(site.callee.owner, code))
            self._users[used].add(home)
        arguments = [self._values.only(value) for value in site.arguments]
        for callee in takewhile(lambda callee: callee not in code.methods, meanings):
            self._sites[callee].append((method, site))
            for trait in self._language.traits(callee, arguments):
                self._traits[method].add(trait)
                self._traits[home].add(trait)

    def _calls(self, ways: Sequence[Way], rule: Rule) -> Iterator[tuple[Method, Hit]]:
        for way in ways:
            for method, site in self._sites.get(way.callee, ()):
                answers = [self._answer(test, site, rule.common or bool(way.through)) for test in way.tests]
                if False not in answers:
                    yield method, Hit(site, way, all(answers))

    def _answer(self, test: Test, site: Site, needs_evidence: bool) -> bool | None:
        given = site.receiver if test.at == RECEIVER else site.arguments[test.at]
        answers = {test.holds(value) for value in self._values.possible(given)}
        if True not in answers and None in answers and not (needs_evidence or test.needs_evidence):
            return None
        return True in answers

    def _classes_around(self, home: str) -> tuple[set[str], set[str]]:
        """Those that lead to it and all that they use, with their traits. One jar may hold several programs."""
        around = _reached(_reached({home}, self._users), self._uses)
        return around, {trait for one in around for trait in self._traits[one]}


def _reached(start: set[str], edges: Mapping[str, set[str]]) -> set[str]:
    found, fresh = set(start), start
    while fresh := {one for name in fresh for one in edges.get(name, ())} - found:
        found |= fresh
    return found


def _outermost(owner: str, code: Code) -> str:
    """Lambdas and inner classes count as the class that they stand in."""
    while (outer := owner.rpartition(".")[0]) in code.parents:
        owner = outer
    return owner
