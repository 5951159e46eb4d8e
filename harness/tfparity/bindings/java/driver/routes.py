"""The routes that `suites/tensors/_routes_java.py` lists, slices, and name scopes."""

from collections.abc import Callable
from typing import Any

import jpype

from tfparity.bindings.java.driver import ndarrays
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import array_of, java, shape_of, tensor_type
from tfparity.bindings.java.driver.ndarrays import library
from tfparity.bindings.java.driver.routes_in import CONSTANTS, HOST_TENSORS
from tfparity.bindings.java.driver.routes_out import TAKES
from tfparity.program import Array
from tfparity.verbs import Result
from tfparity.worker.driver import Foreign, Unsupported, named


def put(d: Driver, route: str, array: Array, dtype: str) -> Foreign:
    if route in CONSTANTS:
        return CONSTANTS[route](d, tensor_type(dtype), array)
    return d.own(HOST_TENSORS[route](d, tensor_type(dtype), array))


def take(d: Driver, route: str, source: Foreign, dtype: str) -> Foreign:
    return d.own(TAKES[route](d, source, dtype))


def allocate(d: Driver, route: str, dtype: str, shape: list[int]) -> Foreign:
    if route == "tensorOf-Shape":
        return d.own(tensor_type(dtype).tensorOf(shape_of(shape)))
    return take(d, "getObject", getattr(library("NdArrays"), f"of{ndarrays.word(dtype)}s")(shape_of(shape)), dtype)


def size(d: Driver, held: Foreign) -> Foreign:
    return d.own(tensor_type("int64").scalarOf(held.numBytes()))


def view(d: Driver, held: Foreign, index: list[Any]) -> Foreign:
    return held.slice(array_of("org.tensorflow.ndarray.index.Index", [*map(_index, index)]))


def assign(d: Driver, held: Foreign, index: list[Any], array: Array) -> None:
    view(d, held, index).set(ndarrays.ndarray(array), ndarrays.at())


def call(d: Driver, way: str, session: Foreign, fed: Foreign, held: Foreign, fetched: Foreign) -> Foreign:
    if way == "signature":
        signature = java("org.tensorflow.Signature").builder().input("x", fed).output("y", fetched).build()
        if d.release.function_ops:
            return d.own(session.function(signature).call(held))
        return d.own(d.own(java("org.tensorflow.ConcreteFunction").create(signature, session)).call(held))
    if way == "name-and-index":
        runner = session.runner().feed(fed.op().name(), jpype.JInt(0), held)
        return d.own(runner.fetch(fetched.op().name(), fetched.index()).run().get(0))
    runner = session.runner().feed(fed, held).fetch(fetched)
    if way == "runner-reused":
        runner.run().get(0).close()
        return d.own(runner.run().get(0))
    if way == "with-metadata":
        run = runner.runAndFetchMetadata()
        return d.own((run if d.release.result_class else run.outputs).get(0))
    if not d.release.result_class:
        raise Unsupported("a run returns a plain list in this release")
    result = d.own(runner.run())
    return result.get(fetched.name()).get() if way == "result-by-name" else result.iterator().next().getValue()


def scope(d: Driver, name: str, body: Callable[[], Result]) -> Result:
    with d.building(d.graph, d.tf.withSubScope(name)):
        return body()


def _index(item: Any) -> Foreign:
    indices = library("index.Indices")
    if type(item) is int:
        return indices.at(jpype.JLong(item))
    if type(item) is str:
        return indices.ellipsis() if item == "..." else indices.newAxis()
    if type(item) is dict:
        return named(indices, item["name"])(*map(jpype.JLong, item["arguments"]))
    start, stop, step = item
    if item == [None, None, 1]:
        return indices.all()
    if start is not None and stop is not None:
        return indices.slice(*map(jpype.JLong, item))
    ends = [None if end is None else java("java.lang.Long").valueOf(jpype.JLong(end)) for end in (start, stop)]
    return indices.slice(*ends, jpype.JLong(step))
