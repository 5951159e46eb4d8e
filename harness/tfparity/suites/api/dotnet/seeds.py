"""Seeds that are set for the whole process or graph, shuffling, and `np.random`."""

from collections.abc import Callable
from typing import Any

import numpy

from tfparity.cases.records import Bound
from tfparity.suites.api._calls import Call, named, np, tf, v1
from tfparity.suites.api.dotnet._inputs import numbers
from tfparity.suites.api.dotnet._twin import Twin, twin

DRAWS: dict[str, Callable[..., Call]] = {
    "normal": lambda **seed: tf.random.normal([20], **seed),
    "uniform": lambda **seed: tf.random.uniform([20], **seed),
    "truncated_normal": lambda **seed: tf.random.truncated_normal([20], **seed),
    "shuffle": lambda **seed: v1.random_shuffle(numbers(20), **seed),
}


def _same(s: Twin, label: str, one: Any, other: Any) -> None:
    s.t.derive(label, lambda a, b: None if a is None else bool(numpy.array_equal(a, b)), one, other)


def _set_seed(s: Twin, seed: int) -> None:
    s.do(v1.set_random_seed(seed))


def _unset_seed(s: Twin) -> None:
    """TensorFlow.NET's driver does so after each program."""
    s.do(None, tf.random.set_seed(None))


@twin("global-seed-eager", draw=DRAWS)
def a_global_seed_repeats_a_stream(s: Twin, draw: Callable[..., Call]) -> None:
    seen = {}
    for label, seed in (("first", 3), ("next", None), ("again", 3), ("other", 4)):
        if seed is not None:
            _set_seed(s, seed)
        seen[label] = s.see(label, draw(), compare=False)
    for label in ("next", "again", "other"):
        _same(s, f"{label} is the same", seen["first"], seen[label])
    _set_seed(s, 3)
    s.see("with both seeds", draw(seed=7))
    s.see("and once more", draw(seed=7))
    _unset_seed(s)


@twin("global-seed-graph", draw=DRAWS)
def a_graphs_seed_repeats_each_nodes_stream(s: Twin, draw: Callable[..., Call]) -> None:
    seen = []
    for name in ("first", "second"):
        with s.t.graph() as graph:
            _set_seed(s, 3)
            nodes = [s.value(draw()) for _ in range(2)]
        session = graph.session()
        seen.append([s.t.observe(f"{name} {n}", session.fetch(node), compare=False) for n, node in enumerate(nodes)])
    _same(s, "two graphs agree", seen[0][1], seen[1][1])
    _same(s, "two nodes agree", *seen[0])


@twin("global-seed-zero")
def zero_is_a_seed_like_any_other(s: Twin) -> None:
    seen = []
    for label in ("first", "again"):
        _set_seed(s, 0)
        seen.append(s.see(label, DRAWS["normal"](seed=0), compare=False))
    _same(s, "repeats", *seen)
    _unset_seed(s)


# With the mean and the deviation of each.
SAMPLES: dict[str, tuple[Call, Call, float, float]] = {
    "random": (np.random.random([4000]), np.random.random([4000]), 0.5, 12**-0.5),
    "uniform": (np.random.uniform(-3.0, 5.0, [4000]),) * 2 + (1.0, 8 * 12**-0.5),
    "normal": (np.random.normal(5.0, 0.25, [4000]),) * 2 + (5.0, 0.25),
    "randn": (np.random.randn([4000]), np.random.randn(4000), 0.0, 1.0),
    "randint": (np.random.randint(2, 6, [4000]),) * 2 + (3.5, 1.25**0.5),
    "randint-from-0": (np.random.randint(4, size=[4000]),) * 2 + (1.5, 1.25**0.5),
    "stateless_normal": (tf.random.stateless_normal([4000], 5.0, 0.25), tf.random.normal([4000], 5.0, 0.25), 5.0, 0.25),
}


@twin("random-samples", name=tuple(SAMPLES))
def a_sample_has_the_mean_and_deviation_that_were_asked_for(s: Twin, name: str) -> None:
    ours, python, mean, deviation = SAMPLES[name]
    s.t.cause, s.t.stable = f"random-{name}", False
    s.see("sample", ours, python, compare=False)
    # More than six standard errors.
    margin = deviation / 10
    s.t.expect_within(Bound("mean", ("sample",), mean - margin, mean + margin))
    s.t.expect_within(Bound("deviation", ("sample",), deviation - margin, deviation + margin))


@twin("np.random.shuffle", way=("random.permutation", "random.shuffle", "shuffle"))
def shuffling_keeps_the_rows(s: Twin, way: str) -> None:
    s.t.stable = False
    rows = numbers(30, 2)
    given = s.t.host(rows)
    if in_place := way.endswith("shuffle"):
        s.do(named(np, way)(given), np.random.shuffle(given))
    shuffled = s.see("rows", given if in_place else np.random.permutation(given), compare=False)
    s.t.derive("sorted", lambda seen: None if seen is None else seen[numpy.argsort(seen[:, 0])], shuffled)
    s.t.derive("moved", lambda seen: not numpy.array_equal(seen, rows), shuffled)
