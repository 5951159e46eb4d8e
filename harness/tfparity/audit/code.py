"""Compiled code in any language: its methods, their calls, and what is known of each argument."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

CONSTRUCTOR = "new"

Scalar = int | float | str | None


class Callee(NamedTuple):
    owner: str
    name: str
    parameters: tuple[str, ...]
    """Their types."""

    def __str__(self) -> str:
        owner = self.owner.rpartition(".")[2]
        return f"new {owner}" if self.name == CONSTRUCTOR else f"{owner}.{self.name}"


@dataclass(frozen=True)
class Constant:
    """A truth value is 0 or 1. A type is its name, and so is a static field that the code does not set."""

    value: Scalar
    dtype: str = ""


@dataclass(eq=False)
class Items:
    """An array."""

    items: list[Value]
    dtype: str = ""


@dataclass(frozen=True)
class Parameter:
    method: Callee
    index: int


@dataclass(frozen=True)
class Field:
    name: str
    static: bool = False


@dataclass(frozen=True)
class Either:
    """What different branches leave."""

    values: tuple[Value, ...]


@dataclass(eq=False)
class Site:
    """A call. As a value, it is what the call returns."""

    callee: Callee
    arguments: Sequence[Value]
    receiver: Value = None
    line: int = 0
    file: str = ""
    guarded: bool = False
    """A branch may jump over it."""


Value = Constant | Items | Parameter | Field | Either | Site | None
"""None is a value of which nothing is known."""


@dataclass(eq=False)
class Method:
    callee: Callee
    names: Sequence[str]
    """Of its parameters."""
    result: str = ""
    public: bool = True
    abstract: bool = False
    defaults: Mapping[int, Constant] = field(default_factory=dict)
    sites: list[Site] = field(default_factory=list)


@dataclass(eq=False)
class Code:
    """A program, or a binding itself."""

    methods: dict[Callee, Method] = field(default_factory=dict)
    parents: dict[str, Sequence[str]] = field(default_factory=dict)
    stores: defaultdict[str, list[Value]] = field(default_factory=lambda: defaultdict(list))
    """All that is put into each field."""
    constants: dict[str, Constant] = field(default_factory=dict)
    """Those that a compiler writes as numbers, by their full names."""
    carried: set[str] = field(default_factory=set)
    """The releases of the binding that come with it."""
    declared: set[str] = field(default_factory=set)
    """Those that its parts were built for."""

    def sites(self) -> Iterator[tuple[Method, Site]]:
        return ((method, site) for method in self.methods.values() for site in method.sites)


def lineage(owner: str, parents: Mapping[str, Sequence[str]]) -> list[str]:
    """The type and all that it extends, the nearest first."""
    found = [owner]
    for name in found:
        found += [parent for parent in parents.get(name, ()) if parent not in found]
    return found


def spellings(callee: Callee, parents: Mapping[str, Sequence[str]]) -> Iterable[Callee]:
    """The methods that a call may mean, the nearest first. Constructors are not inherited."""
    owners = [callee.owner] if callee.name == CONSTRUCTOR else lineage(callee.owner, parents)
    return (callee._replace(owner=owner) for owner in owners)
