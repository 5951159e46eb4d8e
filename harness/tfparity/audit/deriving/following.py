"""From a recorded call to every public call of the binding that leads to it with such arguments."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import structs

from tfparity.audit.code import CONSTRUCTOR, Callee, Items, Method, Parameter, Site
from tfparity.audit.deriving.clauses import Clause, position
from tfparity.audit.deriving.library import Family, Library, is_lambda
from tfparity.audit.index import RECEIVER, Test, Way

_MANY_KINDS = 4
"""A method that this many classes override is what such a class is for, as `call` is for a layer."""


def starts(methods: Iterable[Method], asked: Sequence[Clause]) -> Iterator[Way]:
    """Those of the methods that have every parameter which the clauses ask about."""
    for method in dict.fromkeys(methods):
        places = [(position(method, clause.parameter), clause.test) for clause in asked if clause.test]
        tests = tuple(structs.replace(test, at=at) for at, test in places if at is not None)
        if len(tests) == len(places):
            yield Way(method.callee, tests)


def ways(library: Library, first: Iterable[Way], tested: Collection[Family], alone: bool, deepest: int) -> list[Way]:
    """A family that is `tested` has cases of its own, which tell better than its code whether it has the fault.

    A call that shows a fault `alone` must be sure of its method; one that only accompanies another may go through
    any declaration of it.
    """
    found: dict[tuple[Callee, tuple[Test, ...]], Way] = {}
    waiting = deque(first)
    while waiting:
        way = waiting.popleft()
        if found.setdefault((way.callee, way.tests), way) is not way:
            continue
        method = library.code.methods[way.callee]
        waiting += _declarations(library, method, way, alone)
        for caller, site in library.callers.get(way.callee, ()):
            if (outer := _from_caller(library, caller, site, way)) is None:
                continue
            if outer.callee[:2] == way.callee[:2]:
                waiting.append(outer)
            elif len(way.through) < deepest and outer.callee[:2] not in tested:
                waiting.append(structs.replace(outer, through=_through(way)))
    return sorted((way for way in found.values() if library.code.methods[way.callee].public), key=_order)


def _through(way: Way) -> tuple[str, ...]:
    """A lambda is part of the method that it stands in."""
    return way.through if is_lambda(way.callee) else (str(way.callee), *way.through)


def _order(way: Way) -> tuple[object, ...]:
    return len(way.through), way.callee, repr(way.tests)


def _declarations(library: Library, method: Method, way: Way, alone: bool) -> Iterator[Way]:
    for declared in library.overridden(method) if way.callee.name != CONSTRUCTOR else ():
        kinds = [one for one in (declared, *library.overriding(declared)) if not one.abstract]
        if len(kinds) < (2 if way.through else _MANY_KINDS) or not alone:
            yield structs.replace(way, callee=declared.callee)
        elif len(kinds) >= _MANY_KINDS and not way.tests:
            for made in library.offered(way.callee.owner, CONSTRUCTOR):
                yield Way(made.callee, (), _through(way))


def _from_caller(library: Library, caller: Method, site: Site, way: Way) -> Way | None:
    """None unless the caller's constants meet each test, or it hands on what it was given."""
    handed: list[tuple[Callee, Test]] = []
    for test in way.tests:
        if test.at == RECEIVER and caller.callee[:2] == way.callee[:2]:
            handed.append((caller.callee, test))
            continue
        values = library.values.possible(site.receiver if test.at == RECEIVER else site.arguments[test.at])
        if all(test.holds(value) for value in values):
            continue
        if test.how in ("is", "is not", "among", "negative"):
            values = [one.items[0] if isinstance(one, Items) and len(one.items) == 1 else one for one in values]
        if not (given := [value for value in values if isinstance(value, Parameter)]):
            return None
        handed.append((given[0].method, structs.replace(test, at=given[0].index)))
    # A parameter may have come by a field, from a constructor or from the method that a lambda stands in.
    methods = {method for method, _ in handed} or {caller.callee}
    if len(methods) > 1 or (site.guarded and not handed):
        return None
    return Way(methods.pop(), tuple(test for _, test in handed), way.through)
