"""A leak is a slope in native memory after a warm-up, less that of a control loop."""

import itertools
from collections.abc import Callable, Sequence

from tfparity.cases import Bound, Scenario, Tolerance, Value

CONTROLS, WINDOWS = 2, 5
# Enough that a quarter of it stands clear of what a compiling runtime takes in most windows.
BYTES_PER_WINDOW = 4 << 20


def allocated(t: Scenario, label: str) -> str:
    return t.observe(label, t.step("leaks.allocated_bytes"), compare=False).label


def slope(iterations: int, marks: Sequence[int]) -> int:
    """Bytes per iteration, from the readings after the warm-up, each control loop and each window.

    A runtime takes megabytes now and then to compile, and more rarely gives them back. Only a leak grows in every
    window, so the second lowest counts.
    """
    growth = [after - before for before, after in itertools.pairwise(marks)]
    control = max(0, min(growth[:CONTROLS]))
    return max(0, round((sorted(growth[CONTROLS:])[1] - control) / iterations))


def expect_no_leak(t: Scenario, work: Callable[[], object], payload: int) -> None:
    """`work` handles `payload` bytes each time. Losing a quarter of that is a leak."""
    t.stable = False
    t.timeout = 120.0
    iterations = BYTES_PER_WINDOW // payload
    # Every loop runs the same block, so that each iteration's values take the place of the last one's.
    working = t.step("flow.same", t.block(work))
    control = t.step("flow.same", t.block(lambda: t.step("lifetime.cross", payload)))

    def mark(label: str, body: Value) -> str:
        t.step("flow.repeat", iterations, body)
        t.collect()
        return allocated(t, label)

    t.step("flow.repeat", 1, control)
    marks = [mark("warm", working)]
    marks += [mark(f"control{number + 1}", control) for number in range(CONTROLS)]
    marks += [mark(f"window{number + 1}", working) for number in range(WINDOWS)]
    leaked = t.derive("leaked_bytes_per_iteration", lambda *seen: slope(iterations, seen), *marks, compare=False)
    allowance = payload // 4
    bound = Bound("growth", tuple(marks[CONTROLS + 1 :]), high=allowance * iterations)
    t.expect(leaked, lambda seen: seen < allowance, f"under {allowance:,}", Tolerance(0.25, allowance), bound=bound)
