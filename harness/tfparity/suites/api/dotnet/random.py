"""Seeded random functions. Each runs in a new session, since an eager kernel keeps its place in the stream."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy

from tfparity.cases import Case, Context, Scenario, case
from tfparity.suites.api._calls import Call, Entry, emit, tf
from tfparity.suites.api.dotnet._inputs import constant, numbers
from tfparity.suites.api.dotnet._mirror import GRAPH, Use, mirror, on, renamed

_LAST = Entry("values", "api.index")


def generate(context: Context) -> Iterator[Case]:
    plain = [on([2, 3]), on([2, 3], dtype="float64")]
    normal = [*plain, on([2, 3], mean=5.0, stddev=0.25)]
    yield _stream(tf.random.normal, normal, tf.random.normal)
    for entry in (tf.random.truncated_normal, tf.truncated_normal):
        yield _stream(entry, normal, tf.random.truncated_normal, "truncated_normal")
    uniform = [*plain, on([2, 3], -3.0, 2.0), *(on([2, 3], 2, 90, dtype) for dtype in ("int32", "int64"))]
    for entry in (tf.random.uniform, tf.random_uniform):
        yield _stream(entry, uniform, tf.random.uniform, "random_uniform")
    draws = [on(numbers(3, 4), 5), on(numbers(3, 4), 5, output_dtype="int32")]
    for entry in (tf.random.categorical, tf.multinomial):
        yield _stream(entry, draws, renamed(tf.random.categorical, output_dtype="dtype"), "multinomial")
    yield _stream(tf.random_shuffle, [on(numbers(12, 2))], tf.random.shuffle)
    image = numbers(4, 6, 3, low=0, high=1)
    for entry, use in (
        (tf.image.random_brightness, on(image, 0.25)),
        (tf.image.random_contrast, on(image, 0.5, 1.5)),
        (tf.image.random_flip_left_right, on(image).through("random_flip")),
        (tf.image.random_flip_up_down, on(image).through("random_flip")),
        (tf.image.random_jpeg_quality, on((image * 255).astype("uint8"), 20, 90)),
        (tf.image.random_hue, on(image, 0.25)),
        (tf.image.random_saturation, on(image, 0.5, 1.5)),
    ):
        yield _stream(entry, [use], entry)
    boxed = on(constant([40, 60, 3]), constant([[[0.1, 0.2, 0.7, 0.9]]]))
    yield _stream(tf.image.sample_distorted_bounding_box, [boxed], tf.image.sample_distorted_bounding_box, several=True)


def _stream(entry: Entry, uses: list[Use], python: Callable[..., Call], cause: str = "", several: bool = False) -> Case:
    """With both seeds set, the numbers are Python's."""

    def seeded(set_seed: Entry, draw: Callable[..., Call]) -> Callable[..., Call]:
        return lambda *arguments, **options: _LAST([set_seed(3), draw(*arguments, **options, seed=7)], 1)

    ours, theirs = seeded(tf.set_random_seed, entry), seeded(tf.compat.v1.set_random_seed, python)
    return mirror(ours, *uses, python=theirs, name=str(entry), modes=GRAPH, cause=cause, several=several)


def _repeats(t: Scenario, *draws: Call) -> Any:
    """Whether two sessions give the same numbers for the last draw; by chance, 200 of them never agree."""
    with t.graph() as graph:
        last = [emit(t, draw) for draw in draws][-1]
    runs = [t.observe(label, graph.session().fetch(last), compare=False) for label in ("first", "second")]
    t.stable = False
    return t.derive("repeats", lambda first, second: bool(numpy.array_equal(first, second)), *runs)


@case(
    "tf.nn.dropout",
    title="tf.nn.dropout gives other numbers in each session despite its seed",
    bindings=("dotnet",),
    handwritten=True,
)
def seeded_dropout_repeats(t: Scenario) -> None:
    t.expect_equal(_repeats(t, tf.nn.dropout(constant(numbers(200)), rate=0.5, seed=7)), True)


@case(
    "tf.random-unseeded",
    title="An unseeded random op gives the same numbers in every session",
    bindings=("dotnet",),
    handwritten=True,
)
def unseeded_draws_do_not_repeat(t: Scenario) -> None:
    t.expect_equal(_repeats(t, tf.random.normal([200]), tf.random.normal([200])), False)
