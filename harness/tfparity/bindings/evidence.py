"""What a binding's own rules for naming causes are told of a failing result.

The rules are `shared_cause(evidence)` in `bindings/<binding>/causes.py`, which is optional. The orchestrator imports
that module, so it must not load the binding.
"""

from msgspec import Struct

from tfparity.program import Failure, Seen

Named = tuple[str, str]
"""A cause's name and title."""

ERROR_SWALLOWED: Named = (
    "eager-error-swallowed",
    "An eager call that the core refuses returns a graph node, not an error",
)
"""The judge names this where it sees the node; a binding may know other signs of it."""


class Evidence(Struct, frozen=True):
    suite: str
    op: str | None
    own: Named
    """The case's id and title, for a cause that is that case's alone."""
    variant: str
    crashed: bool
    failure: Failure | None
    """The error that ended the program."""
    should_fail: bool
    observed: dict[str, Seen]
    wrong: list[tuple[Seen, Seen]]
    """Each observation that is wrong, with what was expected."""
