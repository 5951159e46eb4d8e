"""The whole contract between the orchestrator and a worker: programs go one way, outcomes the other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, msgpack


class Node(Struct, frozen=True, tag=True, tag_field="node", array_like=True, gc=False):
    """Anything that crosses the channel."""


class Array(Node, frozen=True):
    """A tensor's value. Elements are little-endian in `data`, or in `strings` when the dtype is `string`."""

    dtype: str
    shape: tuple[int, ...]
    data: bytes = b""
    strings: tuple[bytes, ...] = ()


class Ref(Node, frozen=True):
    """What an earlier step returned, or one item of it."""

    register: int
    item: int | str | None = None


class Items(Node, frozen=True):
    """A list; a driver receives it as a `list`."""

    items: tuple[Argument, ...]


class Fields(Node, frozen=True):
    """A mapping; a driver receives it as a `dict`."""

    fields: dict[str, Argument]


class Bytes(Node, frozen=True):
    """Bytes; a driver receives them as `bytes`."""

    data: bytes


class File(Node, frozen=True):
    """A file or folder outside the program. The digest makes its content part of the reference cache's key."""

    path: str
    digest: str


class Block(Node, frozen=True):
    """Nested steps. A driver receives a callable that binds `parameters`, runs the steps and returns `result`."""

    steps: tuple[Step, ...]
    parameters: tuple[int, ...] = ()
    result: Argument = None


Argument = Array | Ref | Items | Fields | Bytes | File | Block | str | int | float | bool | None


class Step(Struct, frozen=True, array_like=True, gc=False):
    """`verb` is `module.function` in the driver's package, or in `worker/verbs` when no binding is involved."""

    verb: str
    arguments: tuple[Argument, ...]
    register: int


class Program(Struct, frozen=True, array_like=True, gc=False):
    steps: tuple[Step, ...]
    fresh: bool = False
    """Runs in a worker of its own, which has made no TensorFlow call before and makes none after."""
    timeout: float = 30.0
    subject: str = ""
    """The op under test. On a device other than the CPU, the program is `unsupported` unless that op ran there."""


class Failure(Node, frozen=True):
    """An error that the binding raised."""

    kind: Literal["refused", "no-kernel", "broke"]
    """`refused` is any deliberate error; `broke` is an accident, such as a null dereference or a bad cast."""
    type: str
    message: str
    origin: str = ""
    """The function of the binding that raised it, when that was not a status from the core."""
    verb: str = ""
    step: int = 0
    """The register of the innermost step that raised it."""
    runtime_words: bool = False
    """The message is the language runtime's, and so changes with its version."""
    frames: tuple[tuple[str, int], ...] = ()
    """In a traced build: the binding's methods on the stack, innermost first, each with its line or 0."""


class Opaque(Node, frozen=True):
    """Something of TensorFlow's that has no value to read."""

    kind: Literal["symbolic tensor", "operation", "resource tensor", "variant tensor"]

    def __str__(self) -> str:
        return self.kind


SYMBOLIC = Opaque("symbolic tensor")
OPERATION = Opaque("operation")
HANDLES = {"resource": Opaque("resource tensor"), "variant": Opaque("variant tensor")}
"""By dtype."""

Seen = Array | Failure | Opaque | str | int | float | bool | None
Status = Literal["ran", "unsupported", "harness-error", "crash", "timeout"]
Lack = Literal["api", "gradient", "op", "kernel", "determinism", "device", "memory", "option"]
"""`op` is an op or attribute that the core does not have at all, as opposed to an op that the binding does not wrap.
The next three arise only on a device other than the CPU; `device` means that the op is not known to have run there.
`memory` is the machine's, and an `option` is a part that a build may leave out."""


class Outcome(Node, frozen=True):
    """What one program did on one target. The last two statuses are filled in by the orchestrator."""

    status: Status
    seen: dict[str, Seen] = {}
    failure: Failure | None = None
    """The binding's error that ended a program early."""
    detail: str = ""
    """Why the status is not `ran`."""
    log: str = ""
    """The end of what the process wrote to stdout and stderr meanwhile."""
    spent: bool = False
    """The worker cannot be trusted any more, and has left."""
    trace: tuple[bytes, ...] = ()
    """The recorded host calls, when they were asked for."""
    lacks: Lack | None = None
    """What is missing, when the status is `unsupported`."""


class Trace(Node, frozen=True):
    """One recorded host call, sent before it is made so that a crash cannot lose it."""

    record: bytes


class Piece(Node, frozen=True):
    """Part of a large tensor's data, sent ahead of its outcome so that neither side holds it twice."""

    label: str
    data: bytes


OBSERVING = ("flow.observe", "flow.attempt")


def steps_of(steps: tuple[Step, ...]) -> Iterator[Step]:
    """These steps and all that are nested in them."""
    for step in steps:
        yield step
        for leaf in parts(step.arguments):
            if isinstance(leaf, Block):
                yield from steps_of(leaf.steps)


def parts(arguments: tuple[Argument, ...]) -> Iterator[Argument]:
    """The arguments, with lists and mappings opened."""
    for argument in arguments:
        if isinstance(argument, Items | Fields):
            yield from parts(argument.items if isinstance(argument, Items) else tuple(argument.fields.values()))
        else:
            yield argument
            if isinstance(argument, Block):
                yield from parts((argument.result,))


encode = msgpack.Encoder().encode
decode_program = msgpack.Decoder(Program).decode
decode_outcome = msgpack.Decoder(Outcome).decode
decode_reply = msgpack.Decoder(Outcome | Trace | Piece).decode
