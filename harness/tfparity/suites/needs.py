"""A case says what it needs, and each binding's record says what the binding has."""

from collections.abc import Callable
from typing import Any

from tfparity.bindings import BINDINGS, REFERENCE
from tfparity.bindings.record import Ability


def having(*needs: Ability) -> tuple[str, ...]:
    """For the `bindings` of a case or variant. It is never empty, which would mean every binding."""
    return tuple(name for name, binding in BINDINGS.items() if set(needs) <= set(binding.abilities)) or (
        REFERENCE.name,
    )


def given(need: Ability, body: Callable[[], Any]) -> dict[str, Callable[[], Any]]:
    """For `t.by_binding`: this body for each binding that has what it needs."""
    return {name: body for name, binding in BINDINGS.items() if need in binding.abilities}
