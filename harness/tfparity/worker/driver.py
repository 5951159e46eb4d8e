"""What a binding's driver is.

`driver.py` in `bindings/<binding>/driver` holds a `Driver` class. The host imports that module before it forks, so
importing it may load Python packages but must start no runtime or thread. Every other module of the package holds
verbs: the step `ops.call` is the function `call(driver, *arguments)` in its `ops.py`. `docs/drivers.md` lists them.
"""

import re
from typing import Any, Protocol

from tfparity.program import Array, Failure, Lack, Opaque

NO_KERNEL = re.compile("No OpKernel was registered|Could not find device for node|No registered '|no supported kernel")
"""How the core words a missing kernel."""


class Driver(Protocol):
    def read(self, value: Any) -> Array | Opaque | str:
        """The content of an eager or host tensor, by the most reliable route; of a stranger, its class."""

    def failure(self, error: Exception) -> Failure | None:
        """What the binding raised, or None when the error is ours or the bridge's."""

    def finish(self) -> bool:
        """Frees what the program made, and tells whether this process can be trusted with another."""


class Unsupported(Exception):
    """The binding has no such API, dtype or gradient. The message names it."""

    def __init__(self, message: str, lacks: Lack = "api") -> None:
        super().__init__(message)
        self.lacks = lacks


class Refusal(Exception):
    """A refusal that the binding expresses by other means than an error of its own, such as a read-only buffer."""
