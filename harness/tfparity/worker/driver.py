"""What a binding's driver is.

`verbs.py` in `bindings/<binding>/driver` names its `Driver` class and lists its modules of verbs as `VERBS`. The host
imports them all before it forks, so importing them may load Python packages but must start no runtime or thread.
"""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Protocol

from tfparity.program import Failure, Lack, Seen
from tfparity.verbs import Result

NO_KERNEL = re.compile(
    "No OpKernel was registered|Could not find device for node|No registered '|no supported kernel"
    "|Could not satisfy (explicit )?device specification|Detected unsupported operations when trying to compile"
)
"""How the core words a missing kernel."""


class Foreign:
    """An object of the binding, behind its bridge. mypy knows only that it is no value of ours, such as a `str`."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> "Foreign": ...
        def __setattr__(self, name: str, value: object) -> None: ...
        def __call__(self, *arguments: object, **keywords: object) -> "Foreign": ...
        def __getitem__(self, key: object) -> "Foreign": ...
        def __setitem__(self, key: object, value: object) -> None: ...
        def __eq__(self, other: object) -> bool: ...
        def __int__(self) -> int: ...
        def __iter__(self) -> Iterator["Foreign"]: ...
        def __enter__(self) -> "Foreign": ...
        def __exit__(self, *error: object) -> None: ...


named: Callable[[object, str], Foreign] = getattr
"""A member of such an object, by a name that is known only at run time."""


class Placed(NamedTuple):
    """An op that has run."""

    op: str
    device: str
    """As the core tells it. An op whose int32 or string tensors stay in the host's memory counts for its device."""
    dtype: int = 0
    """The core's number for a node's attribute `T`."""


class BaseDriver(Protocol):
    placed: list[Placed] | None = None
    """While a program has to prove its device, the driver lists here the ops that it sees run."""

    def read(self, value: Any) -> Seen:
        """The content of an eager or host tensor, by the most reliable route; a number or text; else its class."""

    def failure(self, error: Exception) -> Failure | None:
        """What the binding raised, or None when the error is ours or the bridge's."""

    def finish(self) -> bool:
        """Frees what the program made, and tells whether this process can be trusted with another."""

    def device_bytes(self) -> int:
        """What the core has allocated on the target's device and not freed; 0 where the binding cannot tell."""
        return 0


def failure(kind: str, message: str, accident: bool, origin: str = "") -> Failure:
    return Failure(
        "no-kernel" if NO_KERNEL.search(message) else "broke" if accident else "refused", kind, message, origin
    )


def listed(outputs: Result | list[Result]) -> list[Result]:
    return outputs if isinstance(outputs, list) else [outputs]


def absent(*arguments: Any, **keywords: Any) -> NoReturn:
    """Stands for a verb that a driver leaves out of a module, because no case asks it of that binding."""
    raise NotImplementedError


class Unsupported(Exception):
    """The binding has no such API, dtype or gradient. The message names it."""

    def __init__(self, message: str, lacks: Lack = "api") -> None:
        super().__init__(message)
        self.lacks = lacks


class Refusal(Exception):
    """A refusal that the binding expresses by other means than an error of its own, such as a read-only buffer."""
