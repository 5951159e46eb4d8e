"""The binding's own code: which method a call means, who calls it, and which methods build an op."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from types import ModuleType

from tfparity.audit.code import (
    CONSTRUCTOR,
    Callee,
    Code,
    Constant,
    Items,
    Method,
    Parameter,
    Site,
    Value,
    lineage,
    spellings,
)
from tfparity.audit.values import Values

Family = tuple[str, str]
"""The owner and the name that overloads share."""
_FEW_CALLS = 3
_MOST_OVERLOADS = 6


def is_lambda(callee: Callee) -> bool:
    """Compilers give them names that source cannot have."""
    return bool(re.search(r"[<$]", callee.name))


class Library:
    def __init__(self, code: Code, language: ModuleType) -> None:
        """`language` is the binding's module `programs`."""
        self.code, self.language = code, language
        self.values = Values(code, language.PASSES_ON, whole=False)
        self.lineage = functools.cache(lambda owner: lineage(owner, code.parents))
        self.method = functools.cache(self._method)
        self.wrappers = functools.cache(self._wrappers)
        self.enumerations = {
            name for name in code.parents if self.lineage(name)[1:2] and self.lineage(name)[1].endswith(".Enum")
        }
        self.families: defaultdict[Family, list[Method]] = defaultdict(list)
        self.callers: defaultdict[Callee, list[tuple[Method, Site]]] = defaultdict(list)
        self.builders: defaultdict[str, list[Method]] = defaultdict(list)
        """By op."""
        self.heirs: defaultdict[str, list[str]] = defaultdict(list)
        for owner in code.parents:
            for ancestor in self.lineage(owner)[1:]:
                self.heirs[ancestor].append(owner)
        self._by_name: defaultdict[str, list[Callee]] = defaultdict(list)
        for method in code.methods.values():
            self._by_name[str(method.callee)].append(method.callee)
            self.families[method.callee[:2]].append(method)
        for method, site in code.sites():
            if called := self.method(site.callee):
                self.callers[called.callee].append((method, site))
            if language.BUILDS_OP.fullmatch(str(site.callee)):
                texts = [one.value for one in site.arguments if isinstance(one, Constant) and one.dtype == "string"]
                for op in texts[:1]:
                    self.builders[str(op)].append(method)
        for builders in self.builders.values():
            # What a lambda builds, the method that it stands in does.
            builders += [outer for one in builders if is_lambda(one.callee) for outer, _ in self.callers[one.callee]]
        self.building = {method.callee[:2] for builders in self.builders.values() for method in builders}

    def offered(self, owner: str, name: str) -> list[Method]:
        owners = [owner] if name == CONSTRUCTOR else self.lineage(owner)
        return [method for each in owners for method in self.families.get((each, name), ())]

    def _wrappers(self, op: str) -> set[Family]:
        """Those that build the op, and those that call one of these directly."""
        builders = self.builders.get(op, ())
        callers = (caller for builder in builders for caller, _ in self.callers.get(builder.callee, ()))
        return {method.callee[:2] for method in (*builders, *callers)}

    def leading_to(self, text: str) -> set[Family]:
        """The methods that the text names as `Class.method`, and those that reach one in a few calls."""
        names = set(re.findall(r"\b(?=(\w+\.\w+))", text))
        found = fresh = {callee for name in names for callee in self._by_name.get(name, ())}
        for _ in range(_FEW_CALLS):
            fresh = {caller.callee for callee in fresh for caller, _ in self.callers.get(callee, ())} - found
            found = found | fresh
        return {callee[:2] for callee in found}

    def alike(self, callee: Callee) -> str:
        """The names, joined by `|`, of the method that does the call's work and of those that hand theirs to it."""
        if callee not in self.code.methods:
            return callee.name
        base, _ = self.fullest(self.code.methods[callee], ())
        callers = (caller for caller, _ in self.callers.get(base.callee, ()) if self.delegate(caller))
        return "|".join(sorted({one.callee.name for one in (base, *callers) if self.fullest(one, ())[0] is base}))

    def overridden(self, method: Method) -> list[Method]:
        """What its ancestors declare alike."""
        return [self.code.methods[c] for c in spellings(method.callee, self.code.parents) if c in self.code.methods][1:]

    def overriding(self, method: Method) -> list[Method]:
        callees = (method.callee._replace(owner=heir) for heir in self.heirs.get(method.callee.owner, ()))
        return [self.code.methods[callee] for callee in callees if callee in self.code.methods]

    def is_polymorphic(self, method: Method) -> bool:
        """Whether it only declares what several classes implement, themselves or through an ancestor."""
        heirs = (self.method(method.callee._replace(owner=heir)) for heir in self.heirs.get(method.callee.owner, ()))
        return method.abstract and len({one.callee for one in heirs if one and not one.abstract}) > 1

    def delegate(self, method: Method) -> tuple[Method, Site] | None:
        """The one overload that it hands its work to; or a method whose name its own extends, if it calls no other."""
        callee = method.callee
        calls = [(called, site) for site in method.sites if (called := self.method(site.callee))]
        calls = [(called, site) for called, site in calls if called is not method and not is_lambda(called.callee)]
        own = [(called, site) for called, site in calls if called.callee[:2] == callee[:2]]
        if len(calls) == 1 and calls[0][0].callee.owner == callee.owner:
            own = calls if callee.name.startswith(calls[0][0].callee.name) else own
        return own[0] if len(own) == 1 and not own[0][1].guarded else None

    def fullest(self, method: Method, arguments: Sequence[Value]) -> tuple[Method, Sequence[Value]]:
        """The same call as one of the overload that does the work, so that calls of different overloads compare."""
        for _ in range(_MOST_OVERLOADS):
            if delegate := self.delegate(method):
                method, arguments = delegate[0], [self._given(one, arguments) for one in delegate[1].arguments]
        # Interfaces declare a method again to narrow its result.
        return [method, *(one for one in self.overridden(method) if one.abstract and method.abstract)][-1], arguments

    def _given(self, value: Value, arguments: Sequence[Value]) -> Value:
        value = self.values.only(value)
        if isinstance(value, Items):
            return Items([self._given(item, arguments) for item in value.items], value.dtype)
        if isinstance(value, Parameter):
            return arguments[value.index] if value.index < len(arguments) else None
        return value

    def _method(self, callee: Callee) -> Method | None:
        return next(
            (self.code.methods[c] for c in spellings(callee, self.code.parents) if c in self.code.methods), None
        )
