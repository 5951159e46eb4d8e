"""A recording: what a worker sends about each host call, and what the printer of reproducers reads."""

from typing import Literal

from msgspec import Struct, msgpack

BREAK = "\0"
"""In code: a line may be wrapped here. No literal holds the character unescaped."""


class _Record(Struct, frozen=True, tag=True, tag_field="record", array_like=True):
    pass


class Use(_Record, frozen=True):
    """The result of an earlier call, or a callback's parameter."""

    value: int
    narrow: bool = False
    """Its declared type is too general for this use, so it has to be cast to the type that it really had."""


class Name(_Record, frozen=True):
    """A type or a module, as written once `home` is imported."""

    home: str
    text: str


class Body(_Record, frozen=True):
    """A callback, whose statements are those of the block with this number."""

    block: int
    arity: int = 0


class Helper(_Record, frozen=True):
    """The name of a small function that the program must define."""

    name: str
    source: str
    imports: tuple[str, ...] = ()


class Gap(_Record, frozen=True):
    """Something that cannot be written as source."""

    reason: str


Part = str | Use | Name | Body | Helper | Gap
Code = tuple[Part, ...]

Role = Literal["path", "literal", "query", "effect"]
"""A `path`, such as a field, is written out at each use. A `literal` can be moved. Only an `effect` is kept unused."""


class Call(_Record, frozen=True):
    """Sent before the call is made. If neither `Returned` nor `Raised` follows, the process died or hung in it."""

    value: int
    code: Code
    role: Role
    hint: str = ""
    """A name for the result."""
    loose: bool = False
    """It is an operator or a cast, and needs parentheses to be part of another expression."""
    aside: bool = False
    """Made for the harness's own sake, so kept only where something needs it."""


class Returned(_Record, frozen=True):
    value: int
    type: Code = ()
    """The most exact type that source can name; empty for no result."""
    erased: Code = ()
    """The same without type arguments, where a language tells them apart."""
    hint: str = ""
    """A name that its type suggests."""
    resource: bool = False
    """A user would have it closed at the end of its scope."""
    same: int | None = None
    """An earlier value that is this very object."""


class Raised(_Record, frozen=True):
    value: int


class Begin(_Record, frozen=True):
    block: int
    kind: Literal["callback", "with", "repeat"]
    code: Code = ()
    """The subject of a `with`, or the count of a `repeat`."""
    parameters: tuple[Returned, ...] = ()


class End(_Record, frozen=True):
    block: int
    result: Code = ()
    raised: bool = False


class Show(_Record, frozen=True):
    """An observation."""

    label: str
    form: Literal["value", "token", "outcome", "logged"]
    """`code` prints the `value`, or a `token` that stands for it. An `outcome` is an error, or none."""
    code: Code = ()
    text: str = ""
    """The token, or what is looked for in the log."""
    raised: int | None = None
    """For an outcome: the call that failed."""


class Forget(_Record, frozen=True):
    """From here on, nothing refers to the values that no later call uses."""


class Folder(_Record, frozen=True):
    """A folder that source names by a relative path."""

    name: str
    files: dict[str, bytes]
    """What has to be in it before the program starts."""


Event = Call | Returned | Raised | Begin | End | Show | Forget | Folder

decode_event = msgpack.Decoder(Event).decode


def joined(items: list[Code], separator: str = f", {BREAK}") -> Code:
    return tuple(part for index, item in enumerate(items) for part in ((separator, *item) if index else item))
