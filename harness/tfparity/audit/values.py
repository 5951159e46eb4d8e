"""What a value of compiled code can be, once fields, branches and mere wrappers are seen through."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator

from tfparity.audit.code import CONSTRUCTOR, Callee, Code, Constant, Either, Field, Items, Parameter, Site, Value

_DEPTH = 8
_MOST = 12


class Values:
    def __init__(self, code: Code, passes_on: re.Pattern[str], whole: bool) -> None:
        """In a `whole` program a parameter is what its callers give. In a library it stays a parameter."""
        self._code = code
        self._passes_on = functools.cache(lambda callee: bool(passes_on.fullmatch(str(callee))))
        self._callers: defaultdict[Callee, list[Site]] | None = defaultdict(list) if whole else None
        for _, site in code.sites() if self._callers is not None else ():
            self._callers[site.callee].append(site)  # type: ignore[index]

    def possible(self, value: Value, depth: int = _DEPTH) -> list[Value]:
        """Constants, arrays of plain values, results of calls, parameters and None."""
        if isinstance(value, Items):
            return [Items([self.only(item, depth - 1) for item in value.items] if depth > 0 else [], value.dtype)]
        if (sources := self._sources(value)) is None:
            return [value]
        if depth <= 0 or len(sources) > _MOST:
            return [None]
        found: dict[Value, None] = {}
        for source in sources:
            found |= dict.fromkeys(self.possible(source, depth - 1 - len(sources) // 4))
        return list(found) if 0 < len(found) <= _MOST else [None]

    def only(self, value: Value, depth: int = _DEPTH) -> Value:
        found = self.possible(value, depth)
        return found[0] if len(found) == 1 else None

    def _sources(self, value: Value) -> list[Value] | None:
        match value:
            case Either(values):
                return list(values)
            case Field(name, static):
                stored = self._code.stores.get(name, [])
                enumerated = all(_constructs(one, name.rpartition(".")[0]) for one in stored)
                return [Constant(name)] if static and enumerated else stored
            case Parameter(method, index) if self._callers is not None:
                return [site.arguments[index] if site.arguments else None for site in self._callers.get(method, ())]
            case Site(callee, arguments) if self._passes_on(callee):
                if callee.owner.endswith("Tuple"):
                    return [Items(list(arguments))]
                given = (
                    a for kind, a in zip(callee.parameters, arguments, strict=False) if not kind.endswith(".Scope")
                )
                return [next(given, value.receiver)]
            case Site(callee, ()) if f"{callee.owner}.{callee.name}" in self._code.stores:
                return self._code.stores[f"{callee.owner}.{callee.name}"]
        return None


def shape_traits(shape: Value) -> Iterator[str]:
    """Of a placeholder with this shape, or with the null constant for none."""
    sizes = shape.items if isinstance(shape, Items) else [shape]
    unknown = [at for at, size in enumerate(sizes) if isinstance(size, Constant) and size.value in (-1, None)]
    if unknown or not isinstance(shape, Items | Constant):
        yield "unknown dimension"
    if shape == Constant(None) or any(unknown):
        yield "unknown inner dimension"
    if shape == Constant(None):
        yield "unknown rank"


def _constructs(value: Value, owner: str) -> bool:
    return isinstance(value, Site) and value.callee[:2] == (owner, CONSTRUCTOR)
