"""Work that is still running when the next call comes: on other threads, or in an asynchronous eager session."""

import functools
from typing import Any

import numpy as np

from tfparity.cases import Scenario, Value, case
from tfparity.suites.lifetime._checks import CONTENTS, NUMBERS, expect_intact, let_go, reuse_memory

THREADS = 4
RUNS = 25
# Multiplying by it changes nothing, exactly, and takes long enough for work to queue up.
IDENTITY = np.eye(128, dtype=np.float32)


@case(
    "threads-feed",
    vary={"dtype": ("float32", "string")},
    title="Threads that share a session get each other's results",
    handwritten=True,
)
def each_thread_gets_the_results_of_its_own_feeds(t: Scenario, dtype: str) -> None:
    t.repeats = 2
    with t.graph() as g:
        x = t.placeholder(dtype)
        y = t.op("ReverseV2", x, [0])
    session = g.session()
    contents: list[Any] = [
        [f"the feed of the thread with the number {n}", "end"] if dtype == "string" else [n + 1.0, 0.5]
        for n in range(THREADS)
    ]

    def reverse_often(held: Value) -> Value:
        # Each result is the next feed, so one mix-up in any run shows at the end.
        for _ in range(RUNS):
            held = session.fetch(y, {x: held})
        return held

    results = t.step("threads.together", [t.block(functools.partial(reverse_often, t.host(c))) for c in contents])
    for n, content in enumerate(contents):
        expect_intact(t, f"thread{n}", results[n], content[::-1] if RUNS % 2 else content)


@case("threads-update", title="Threads that share a session lose updates", handwritten=True)
def no_locked_update_is_lost(t: Scenario) -> None:
    t.repeats = 2
    with t.graph() as g:
        counter = t.variable(0.0, "ref")
        increment = t.op("AssignAdd", counter, 1.0, use_locking=True)
    session = g.session()

    def count() -> None:
        with t.repeat(RUNS):
            session.run(targets=[increment])

    t.step("threads.together", [t.block(count) for _ in range(THREADS)])
    expect_intact(t, "counter", session.fetch(counter), float(THREADS * RUNS))


@case("threads-eager", title="Threads that run eager ops get each other's results", handwritten=True)
def each_thread_gets_the_results_of_its_own_ops(t: Scenario) -> None:
    t.fresh = True
    step = t.constant([1.0, 2.0])

    def add_often(x: Value) -> Value:
        for _ in range(RUNS):
            x = t.op("Add", x, step)
        return x

    starts = [t.constant([100.0 * n, 0.0]) for n in range(THREADS)]
    results = t.step("threads.together", [t.block(functools.partial(add_often, x)) for x in starts])
    for n in range(THREADS):
        expect_intact(t, f"thread{n}", results[n], [100.0 * n + RUNS, 2.0 * RUNS])


def _delayed(t: Scenario, x: Value) -> Value:
    identity = t.constant(IDENTITY)
    for _ in range(8):
        x = t.op("MatMul", x, identity)
    return x


@case(
    "async-eager",
    vary={"subject": ("chain", "collected", "variable", "unread")},
    title="Asynchronous eager execution gives a wrong value",
    handwritten=True,
)
def queued_ops_give_what_immediate_ones_do(t: Scenario, subject: str) -> None:
    def queue() -> None:
        result = _delayed(t, t.constant(IDENTITY))
        if subject == "collected":
            let_go(t, result)
        if subject == "variable":
            variable = t.variable(result)
            t.update(variable, "add", result)
            t.update(variable, "sub", _delayed(t, result))
            result = t.read(variable)
        if subject != "unread":
            expect_intact(t, "result", result, IDENTITY)

    t.step("lifetime.eagerly", True, t.block(queue))
    expect_intact(t, "afterwards", t.constant(NUMBERS), NUMBERS)


@case(
    "async-closed-source",
    vary={"content": CONTENTS},
    title="A queued op reads a tensor that has been closed",
    handwritten=True,
)
def a_queued_op_outlives_its_source(t: Scenario, content: list[Any]) -> None:
    def queue() -> None:
        held = t.host(content)
        _delayed(t, t.constant(IDENTITY))
        result = t.op("Tile", t.step("tensors.wrap", held), [1])
        t.close(held)
        reuse_memory(t, content)
        expect_intact(t, "result", result, content)

    t.step("lifetime.eagerly", True, t.block(queue))


@case("async-error", title="The error of a queued op is lost, or comes as an accident", handwritten=True)
def an_error_comes_no_later_than_the_read(t: Scenario) -> None:
    def queue() -> None:
        with t.attempt("read") as reading:
            t.observe("sum", t.op("Mul", [1.0, 2.0], [1.0, 2.0, 3.0]))
        t.expect_refused(reading)

    t.step("lifetime.eagerly", True, t.block(queue))
