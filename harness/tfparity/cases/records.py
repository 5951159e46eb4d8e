"""The records that a suite hands to the engine."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from tfparity.program import Array, Outcome, Program, Seen


class Tolerance(Struct, frozen=True):
    """Two numbers agree when they are within `absolute + relative * |expected|`."""

    relative: float
    absolute: float


BIT_FOR_BIT = Tolerance(0.0, 0.0)


class Equal(Struct, frozen=True):
    """An invariant: what was seen under `label` equals `value`, or what was seen under `other`."""

    label: str
    value: Seen = None
    other: str | None = None


Statistic = Literal["mean", "deviation", "least", "greatest", "growth"]
"""Of the elements of one tensor; or, for `growth`, the smallest step from each of several numbers to the next."""


class Bound(Struct, frozen=True):
    """A rule in a form that a reproducer can compute and a test can assert."""

    statistic: Statistic
    of: tuple[str, ...]
    """Labels."""
    low: float = -math.inf
    high: float = math.inf

    def __str__(self) -> str:
        if math.inf in (-self.low, self.high):
            return f"at most {self.high:.6g}" if self.low == -math.inf else f"at least {self.low:.6g}"
        return f"between {self.low:.6g} and {self.high:.6g}"


class Holds(Struct, frozen=True):
    """An invariant: `test` accepts what was seen under `label`, given as a NumPy array when it is a tensor."""

    label: str
    test: Callable[[Any], bool]
    wanted: str
    within: Tolerance | None = None
    """How far a measurement that is out of bounds moves from run to run."""
    bound: Bound | None = None


class Derived(Struct, frozen=True):
    """An observation computed from others, such as the product of a decomposition's factors."""

    label: str
    compute: Callable[..., Any]
    sources: tuple[str, ...]


Feature = Literal[
    "empty-list", "string-list", "later-list", "spoiled-shapes", "unknown-rank", "mistyped", "int64-axis", "complex"
]


class Traits(Struct, frozen=True):
    """What a built-in variant does, for the rules that name causes. `docs/suites/README.md` explains the fields."""

    dtype: str = ""
    ops: tuple[str, ...] = ()
    features: frozenset[Feature] = frozenset()
    move: Literal["", "in", "round", "short", "operand", "out", "zeros", "blank", "call", "view", "write"] = ""
    route: str = ""
    sample: str = ""
    shape: tuple[int, ...] = ()
    indices: tuple[str, ...] = ()
    invalid: bool = False
    """The op is given input that it should refuse."""


class Variant(Struct, frozen=True):
    """One program, and how to judge what it observes."""

    name: str
    program: Program
    invariants: tuple[Equal | Holds, ...] = ()
    derived: tuple[Derived, ...] = ()
    uncompared: frozenset[str] = frozenset()
    """Labels that are not held against the reference's."""
    tolerance: Tolerance | None = None
    """None takes the default of each dtype."""
    cause: str = ""
    """Failing variants with one cause form one finding; the default is the case's."""
    repeats: int = 1
    stable: bool = True
    """False for work that differs from itself, which is never kept in the reference cache."""
    remark: str = ""
    """Added to the result's message, such as that internal API was needed."""
    bindings: tuple[str, ...] = ()
    """The only targets' bindings that this variant is about; the reference always runs it."""
    handover: Callable[[Mapping[str, Seen]], Program] | None = None
    """Makes a second program of what the first observed. The reference runs it, and the target answers for both."""
    title: str = ""
    """The title of `cause`; the default is the case's."""
    traits: Traits = Traits()
    tolerances: dict[str, Tolerance] = {}
    """By label, in place of `tolerance`."""
    drawn: frozenset[str] = frozenset()
    """Labels whose values come from a random op with no seed."""
    orderings: Callable[[], Mapping[str, Sequence[Array]]] | None = None
    """For a race: by label, every value that some order of its steps gives."""
    undefined: tuple[str, ...] = ()
    """Each binding, or `binding@series`, that uses stray memory here, so that anything may happen."""
    deliberate: str = ""
    """A difference on purpose that the case makes up for, in a sentence that names the function. Reports list it."""


class Context(Protocol):
    """Lets a suite run a program while it makes its cases."""

    def ask(self, program: Program, binding: str | None = None) -> Outcome:
        """Runs it on the reference, through the cache; or on a target of `binding`, `unsupported` if there is none."""

    def __hash__(self) -> int:
        """A context lasts one run, so it can key what a suite keeps for that run."""


class Case(Struct, frozen=True):
    """One pytest item. Its variants are built only when it runs."""

    name: str
    variants: Callable[[Context], Iterable[Variant]]
    title: str = ""
    """What is wrong when it fails, as the headline of a bug report."""
    suite: str = ""
    op: str | None = None
    upstream: str = ""
    """A report such as `tensorflow/java#317`, shown with the findings of that project's binding."""
    cause: str = ""
    bindings: tuple[str, ...] = ()
    """The only targets' bindings that this case is about."""
    handwritten: bool = False
    """It tests code of the binding itself, so a fault is the binding's even where the C API cannot witness it."""
    from_user: bool = False
    """It comes from a case file, so it is checked for its author's mistakes."""

    @property
    def id(self) -> str:
        return f"{self.suite}/{self.name}"
