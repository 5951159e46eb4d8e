"""A rule names the cause of a failing result from the evidence. A binding's own are `RULES` in its `causes.py`."""

from collections.abc import Callable

from msgspec import Struct

from tfparity.cases.records import Case, Traits
from tfparity.program import Failure, Seen


class Evidence(Struct, frozen=True):
    case: Case
    traits: Traits
    declared: bool
    """The case or the variant names a cause itself."""
    eager: bool
    crashed: bool
    failure: Failure | None
    """The error that ended the program."""
    should_fail: bool
    observed: dict[str, Seen]
    expected: dict[str, Seen]
    wrong: list[tuple[Seen, Seen]]
    """Each observation that is wrong, with what was expected."""


class Rule(Struct, frozen=True):
    """An empty name or title stands for the case's."""

    name: str
    title: str
    applies: Callable[[Evidence], object]
