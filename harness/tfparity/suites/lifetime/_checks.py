"""Steps and invariants that the lifetime cases share. Freed memory is random, so no symptom may quote it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfparity.cases import Scenario, Value
from tfparity.cases.arrays import to_array, to_numpy

NUMBERS = [1.5, -2.5, 3.5] * 100
NEGATED = [-number for number in NUMBERS]
STRINGS = [b"a string too long to be stored inside the tensor", b"short"]
CONTENTS = {"numbers": NUMBERS, "strings": STRINGS}

# 64 MiB. malloc unmaps so large a block when it is freed, so touching it afterwards faults every time.
LARGE = [2, 1 << 23]


def wake(t: Scenario) -> None:
    """A string tensor as a process's very first call has faults of its own, which are the tensors suite's subject."""
    t.constant(0)


def let_go(t: Scenario, *kept: Value) -> None:
    """Drops every other value and collects."""
    t.step("references.keep_only", kept)
    t.collect()


def reuse_memory(t: Scenario, content: list[Any]) -> None:
    """Makes tensors that take over any freed block of the content's size."""
    other = [b"#" * len(item) if isinstance(item, bytes) else 9.0 for item in content]
    for _ in range(4):
        t.host(other)


def expect_intact(t: Scenario, label: str, value: Value, content: Any) -> None:
    t.expect(t.observe(label, value, compare=False), _equal_to(content), "what it was made with")


def expect_error_or(t: Scenario, content: Any, use: Callable[[], Value]) -> None:
    """Bindings may differ on whether a closed thing still works, but none may give another value."""
    with t.attempt("use", compare=False):
        value = t.observe("value", use(), compare=False)
    right = _equal_to(content)
    t.expect(value, lambda seen: seen is None or right(seen), "an error, or the right value")


def _equal_to(content: Any) -> Callable[[Any], bool]:
    return lambda seen: np.array_equal(seen, to_numpy(to_array(content)))
