"""Pipelines of `tf.data` over tensors in memory, read eagerly to their end. None touches a file."""

from collections.abc import Callable
from inspect import isfunction
from typing import Any

from tfparity.cases import Scenario, case
from tfparity.suites.api._calls import Call, emit, method, net, tf
from tfparity.suites.api.dotnet._inputs import constant, numbers
from tfparity.suites.api.dotnet._twin import Twin, item, twin

_SOURCES = tf.data.Dataset
_ROWS = _SOURCES.from_tensor_slices(constant(numbers(5, 2)))

Traced = Callable[[Callable[..., Call]], Any]


def _rows(*stages: tuple[Any, ...]) -> Callable[[Traced], Call]:
    def piped(traced: Traced) -> Call:
        dataset = _ROWS
        for name, *arguments in stages:
            dataset = method(name)(dataset, *(traced(one) if isfunction(one) else one for one in arguments))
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
    "shuffle": (_rows(("shuffle", 5, 7)), 5),
    "shuffle-small-buffer": (_rows(("shuffle", 2, 7), ("repeat", 2)), 10),
    "shuffle-once": (_rows(("shuffle", 5, 7, False), ("repeat", 2)), 10),
    "flat_map": (_rows(("take", 2), ("flat_map", lambda x: _SOURCES.from_tensor_slices(x))), 4),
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


@twin("Dataset.cardinality", name=("batch", "batch-whole", "repeat-forever", "filter", "concatenate"))
def a_dataset_knows_its_length(s: Twin, name: str) -> None:
    pipeline = PIPELINES[name][0]
    dataset = s.do(pipeline(lambda body: body), pipeline(tf.autograph.experimental.do_not_convert))
    s.see("length", dataset.cardinality())


@twin("Dataset.zip")
def zipped_datasets_go_in_step(s: Twin) -> None:
    parts = [_ROWS, _SOURCES.range(3)]
    zipped = s.do(_SOURCES.zip(parts).make_one_shot_iterator(), _SOURCES.zip(*parts).as_numpy_iterator())
    for index in range(3):
        element = s.do(zipped.next())
        s.see(f"element {index}", element, [tf.constant(item(element, part)) for part in (0, 1)])


@twin("Dataset.foreach")
def a_loop_gives_features_and_labels(s: Twin) -> None:
    features, labels = numbers(3, 2), numbers(3, start=9)
    dataset = _SOURCES.from_tensor_slices(features, labels).with_options(net.DatasetOptions()).batch(2)
    loop = s.do(dataset.GetEnumerator(), None)
    for rows in (slice(2), slice(2, 3)):
        s.see(f"more at {rows.stop}", loop.MoveNext(), True)
        s.see(f"batch up to {rows.stop}", loop.Current(), [features[rows], labels[rows]])
    s.see("more at the end", loop.MoveNext(), False)


@twin("Dataset.shuffle-zero")
def a_shuffle_with_both_seeds_zero_is_pythons(s: Twin) -> None:
    s.do(tf.set_random_seed(0), tf.random.set_seed(0))
    shuffled = _SOURCES.range(12).shuffle(12, 0).batch(12)
    s.see("order", item(shuffled.make_one_shot_iterator().next(), 0), tf.constant(shuffled.as_numpy_iterator().next()))
    s.do(None, tf.random.set_seed(None))


@twin("MnistDataSet")
def batches_of_images_come_in_order_and_scaled(s: Twin) -> None:
    images, labels = numbers(4, 6, low=0, high=255), numbers(4, start=9)
    held = s.do(net.MnistDataSet(s.t.host(images), s.t.host(labels), "float32", False), None)
    for index, rows in enumerate((slice(2), slice(2, 4), slice(2))):
        s.see(f"batch {index}", held.GetNextBatch(2, shuffle=False), [images[rows] / 255, labels[rows]])


@twin("Dataset.from_generator")
def a_dataset_is_made_of_a_sequence(s: Twin) -> None:
    dataset = _SOURCES.from_generator([3, 1, 2], ["int32"], [[]])
    s.see("first", item(dataset.make_one_shot_iterator().next(), 0), tf.constant(3))
