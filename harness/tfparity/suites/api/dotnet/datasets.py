"""Pipelines of `tf.data` over tensors in memory, read eagerly to their end. None touches a file."""

from collections.abc import Callable
from inspect import isfunction
from typing import Any

from tfparity.cases import Scenario, case
from tfparity.suites.api._calls import Call, emit, method, tf
from tfparity.suites.api.dotnet._inputs import constant, numbers

_SOURCES = tf.data.Dataset
_ROWS = _SOURCES.from_tensor_slices(constant(numbers(5, 2)))

Traced = Callable[[Callable[..., Call]], Any]


def _rows(*stages: tuple[Any, ...]) -> Callable[[Traced], Call]:
    def piped(traced: Traced) -> Call:
        dataset = _ROWS
        for name, *arguments in stages:
            dataset = method(name)(dataset, *(traced(item) if isfunction(item) else item for item in arguments))
        return dataset

    return piped


# Each pipeline, and how many elements it has. Its name starts with the stage that it is about.
PIPELINES: dict[str, tuple[Callable[[Traced], Call], int]] = {
    "from_tensor_slices": (_rows(), 5),
    "from_tensor_slices-strings": (lambda _: _SOURCES.from_tensor_slices(constant(["grün", "x" * 40])), 2),
    "from_tensors": (lambda _: _SOURCES.from_tensors(constant(numbers(5, 2))), 1),
    "range": (lambda _: _SOURCES.range(3), 3),
    "range-down": (lambda _: _SOURCES.range(7, 1, -2), 3),
    "range-int32": (lambda _: _SOURCES.range(3, output_type="int32"), 3),
    "batch": (_rows(("batch", 2)), 3),
    "batch-twice": (_rows(("take", 4), ("batch", 2), ("batch", 2)), 1),
    "batch-whole": (_rows(("batch", 2, True)), 2),
    "skip": (_rows(("skip", 3)), 2),
    "take": (_rows(("take", 2)), 2),
    "take-all": (_rows(("take", -1)), 5),
    "repeat": (_rows(("skip", 3), ("repeat", 2)), 4),
    "repeat-forever": (_rows(("skip", 4), ("repeat",), ("take", 3)), 3),
    "shard": (_rows(("shard", 2, 1)), 2),
    "concatenate": (_rows(("skip", 4), ("concatenate", _ROWS)), 6),
    "prefetch": (_rows(("prefetch", 2)), 5),
    "cache": (_rows(("skip", 3), ("cache",), ("repeat", 2)), 4),
    "map": (_rows(("map", lambda x: tf.negative(x))), 5),
    "map-then-batch": (_rows(("map", lambda x: tf.reduce_sum(x)), ("batch", 3)), 2),
    "map-twice": (_rows(("take", 2), ("map", lambda x: tf.square(x)), ("map", lambda x: tf.negative(x))), 2),
    "map-parallel": (_rows(("map", lambda x: tf.cast(x, "int32"), 2)), 5),
    "filter": (_rows(("take", 2), ("filter", lambda x: tf.less(tf.reduce_min(x), tf.reduce_max(x)))), 2),
    "filter-none": (_rows(("filter", lambda x: tf.less(tf.reduce_max(x), tf.reduce_min(x)))), 0),
}


@case("tf.data.Dataset", vary={"name": tuple(PIPELINES)}, bindings=("dotnet",), handwritten=True)
def a_pipeline_gives_pythons_elements(t: Scenario, name: str) -> None:
    stage = name.partition("-")[0]
    t.cause, t.title = f"dataset-{stage}", f"Dataset.{stage} does not give the elements that Python gives"
    pipeline, count = PIPELINES[name]
    iterator = t.by_binding(
        dotnet=lambda: emit(t, method("make_one_shot_iterator")(pipeline(lambda body: body))),
        # AutoGraph would rewrite the interpreter behind the function.
        others=lambda: emit(t, method("as_numpy_iterator")(pipeline(tf.autograph.experimental.do_not_convert))),
    )

    def element() -> Any:
        following = method("next")(iterator)
        return t.by_binding(dotnet=lambda: emit(t, following)[0], others=lambda: emit(t, tf.constant(following)))

    for index in range(count):
        t.observe(f"element {index}", element())
    with t.attempt("past the end") as reading:
        element()
    t.expect_refused(reading)
