"""The words that recipes are written in. A recipe is data: it names no binding, no mode and, mostly, no dtype."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

from tfparity.cases import Tolerance

Pattern = Literal["spread", "edges", "ties", "sorted", "dominant", "positive-definite", "triangular"]


class Data(Struct, frozen=True):
    """Seeded, distinct values in whichever dtype the variant has. Gradients are taken for these inputs."""

    shape: tuple[int, ...]
    low: float
    high: float
    pattern: Pattern


class Typed(Struct, frozen=True):
    """A literal with a dtype of its own, or with the variant's when that is `T`."""

    content: Any
    dtype: str
    shape: tuple[int, ...] | None = None


class Variable(Struct, frozen=True, eq=False):
    """A resource or ref variable, as the op's definition demands. It is read after the op has run."""

    initial: Any


class Function(Struct, frozen=True, eq=False):
    """The value of an attribute that names a function. `body` takes a scenario and inputs, and lists outputs."""

    name: str
    dtypes: tuple[str, ...]
    body: Callable[..., list[Any]]

    def __str__(self) -> str:
        return self.name


class Call(Struct, frozen=True, eq=False):
    """As an input it stands for its first output; index it for another."""

    op: str
    inputs: tuple[Any, ...]
    attributes: dict[str, Any]
    valid: bool = True

    def __getitem__(self, index: int) -> "Output":
        return Output(self, index)


class Output(Struct, frozen=True):
    call: Call
    index: int


class Change(Struct, frozen=True):
    """The recipe's first call with other inputs or attributes. It is left out for an op that lacks one of the names."""

    values: dict[str, Any]
    valid: bool = True


class Recipe(Struct, frozen=True, eq=False):
    ops: tuple[str, ...]
    first: Call
    others: tuple[Call | Change, ...]
    before: Sequence[Call] = ()
    """Run in turn before the op's outputs are fetched. In a graph, they may use `OUT`."""
    reads: Sequence[Call | Output] | None = None
    """Observed in place of the op's outputs, which `OUT` stands for."""
    after: Sequence[Call | Output] = ()
    """Observed once the op has run."""
    fed: Data | None = None
    """What a session is fed for the op's output."""
    defining: Callable[..., Any] | None = None
    """For outputs that are right in more than one way: what is compared, as a function of `reads`."""
    eager: bool = True
    """False for ref inputs, and for state that a cached eager kernel would carry into the next program."""
    runs: int = 1
    dtypes: Sequence[str] | None = None
    """The only dtypes that `T` takes; the first is the usual one."""
    keep: Sequence[str] = ()
    """Attributes that the rules must not vary."""
    tolerance: Tolerance | None = None
    undefined: tuple[str, ...] = ()
    """The bindings whose eager call shows stray memory."""
    undefined_if_invalid: tuple[str, ...] = ()
    """Those that may crash on stray memory once the core has refused an eager call."""


T = "T"
"""The variant's main dtype, as the value of a type attribute or the dtype of a literal."""

LEFT_OUT = "left-out"
"""In a change, drops an attribute that the first call sets."""

OUT = Call("", (), {})


def x(*shape: int, low: float = -2.0, high: float = 2.0, pattern: Pattern = "spread") -> Data:
    return Data(shape, low, high, pattern)


def positive(*shape: int) -> Data:
    return x(*shape, low=0.25, high=3.0)


def fraction(*shape: int) -> Data:
    return x(*shape, low=0.05, high=0.95)


def i64(content: Any) -> Typed:
    return Typed(content, "int64")


def empty(dtype: str, *shape: int) -> Typed:
    return Typed((), dtype, shape or (0,))


def call(*inputs: Any, **attributes: Any) -> Call:
    """A call of the recipe's op. Inputs come in the order of its definition; surplus ones are dropped, so that one
    call can serve several versions of an op, and so are attributes that it lacks."""
    return Call("", inputs, attributes)


def of(op: str, /, *inputs: Any, **attributes: Any) -> Call:
    """A call of another op, which prepares an input or reads a result."""
    return Call(op, inputs, attributes)


def also(**values: Any) -> Change:
    return Change(values)


def each(**choices: Sequence[Any]) -> list[Change]:
    """One change for each value of each name."""
    return [Change({name: value}) for name, values in choices.items() for value in values]


def bad(*inputs: Any, **values: Any) -> Call | Change:
    """A call, or without inputs a change, that the op must refuse."""
    return Call("", inputs, values, valid=False) if inputs else Change(values, valid=False)


def recipe(ops: str, first: Call, *others: Call | Change | Sequence[Call | Change], **settings: Any) -> Recipe:
    flat = [item for other in others for item in ([other] if isinstance(other, Call | Change) else other)]
    return Recipe(tuple(ops.split()), first, tuple(flat), **settings)
