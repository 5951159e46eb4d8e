"""Pipelines of `framework.data.Dataset` over tensors in memory, read to their end. None touches a file."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.suites.api._calls import JAVA, KERAS, Entry, emit
from tfparity.suites.api.java._checks import STATIC, disagrees, subject
from tfparity.suites.api.java._data import reals
from tfparity.suites.api.java._sides import either

# The stages, and how many elements they leave of five rows. A `map` applies the op that it names.
_PIPELINES: list[tuple[list[tuple[Any, ...]], int]] = [
    ([], 5),
    ([("batch", 2)], 3),
    ([("batch", 2, True)], 2),
    ([("batch", 2, True), ("batch", 2)], 1),
    ([("skip", 3)], 2),
    ([("take", 2)], 2),
    ([("take", -1)], 5),
    ([("skip", 1), ("take", 3), ("batch", 2)], 2),
    ([("batch", 3), ("map", "Neg")], 2),
    ([("map", "Neg"), ("batch", 3)], 2),
    ([("map", "Neg"), ("take", 1)], 1),
    ([("take", 1), ("map", "Square"), ("map", "Neg")], 1),
]


def generate(context: Context) -> Iterator[Case]:
    def variants() -> Iterator[Variant]:
        return (_variant(stages, count, mode) for stages, count in _PIPELINES for mode in STATIC)

    yield subject("framework.data.Dataset", disagrees("data.Dataset", "tf.data.Dataset"), variants)


def _variant(stages: list[tuple[Any, ...]], count: int, mode: str) -> Variant:
    t = Scenario()
    if any(name == "map" for name, *_ in stages[:-1]):
        t.cause = "dataset-map-dropped"

    def kept(call: Any, verb: str) -> Entry:
        """Makes the call now, for a result that later steps share."""
        return Entry("", verb, emit(t, call))

    def piped(dataset: Any, verb: str, mapping: str, first: Callable[[Any], Any]) -> Any:
        for index, (name, *arguments) in enumerate(stages, 1):
            if name != "map":
                dataset = getattr(dataset, name)(*arguments)
                continue
            dataset = kept(getattr(dataset, mapping)(lambda x, op=arguments[0]: t.op(op, x)), verb)
            # A reproducer can spell out only a function that was called, and a later stage may lose this one.
            if mode == "eager" and index < len(stages):
                t.step("flow.observe", f"first after stage {index}", emit(t, first(dataset)))
        return dataset

    def java(j: Any, rows: Value) -> Any:
        slices = j.framework.data.Dataset.fromTensorSlices([rows], ["float32"])
        dataset = piped(
            slices, JAVA, "mapAllComponents", lambda part: part.makeInitializeableIterator().getNext().get(0)
        )
        iterator = kept(dataset.makeInitializeableIterator(), JAVA)
        return _reads(lambda: iterator.getNext().get(0), iterator.getInitializer)

    def python(py: Any, rows: Value) -> Any:
        iterate = py.tf.compat.v1.data.make_one_shot_iterator
        dataset = piped(
            py.tf.data.Dataset.from_tensor_slices(rows), KERAS, "map", lambda part: iterate(part).get_next()
        )
        return _reads(kept(iterate(dataset), KERAS).get_next, py.tf.no_op)

    def _reads(element: Any, start: Any) -> list[Any]:
        if mode == "graph":
            return [element(), start()]
        read(lambda: emit(t, element()))
        return []

    def read(element: Any) -> None:
        for index in range(count):
            t.step("flow.observe", f"element {index}", element())
        with t.within("flow.attempt", "past the end"):
            element()

    rows = np.asarray(reals(5, 2))
    if mode == "eager":
        either(t, java, python, t.constant(rows))
    else:
        with t.graph() as graph:
            ops = either(t, java, python, t.constant(rows))
        session = graph.session()
        session.run(targets=[ops[1]])
        read(lambda: session.fetch(ops[0]))
    name = ".".join(f"{name}({','.join(map(str, arguments))})" for name, *arguments in stages)
    return t.variant(f"{name or 'slices'}/{mode}")
