"""One piece of work in both languages: `j.tf.booleanMask(x, mask)` and `py.tf.boolean_mask(x, mask)`."""

from collections.abc import Callable
from typing import Any

from tfparity.cases import Scenario, Value
from tfparity.suites.api._calls import JAVA, KERAS, Entry, emit

Side = Callable[..., Any]
"""Takes the root of one language's API, then the operands."""


def either(t: Scenario, java: Side, python: Side, *operands: Any) -> Value:
    """Runs the side of the target's language."""
    return t.by_binding(
        java=lambda: emit(t, java(Entry(verb=JAVA), *operands)),
        python=lambda: emit(t, python(Entry(verb=KERAS), *operands)),
    )
