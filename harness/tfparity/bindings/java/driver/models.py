"""Loading and calling SavedModels. A loaded model lasts until a step closes it."""

from collections.abc import Sequence

import jpype

from tfparity.bindings.java.driver import sessions
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import array_of, java
from tfparity.worker.driver import Foreign, absent
from tfparity.worker.seam import raw

BUNDLE = "org.tensorflow.SavedModelBundle"


def load(d: Driver, path: str, tags: list[str]) -> Foreign:
    # Given no tags, `load` would take the tag `serve`.
    return java(BUNDLE).load(path, *tags) if tags else java(BUNDLE).load(path, array_of("java.lang.String", []))


def session(d: Driver, path: str, tags: list[str]) -> Foreign:
    return load(d, path, tags).session()


def call(d: Driver, model: Foreign, key: str, inputs: dict[str, Foreign]) -> dict[str, Foreign]:
    arguments = java("java.util.HashMap")()
    for name, tensor in inputs.items():
        arguments.put(name, tensor)
    function = model.function(key)
    results = function.call(arguments)
    names = sorted(map(str, raw(function).signature().outputNames()))
    return {name: d.own(results.get(name).get() if d.release.result_class else results.get(name)) for name in names}


def run(d: Driver, model: Foreign, names: list[str], feeds: list[tuple[str, Foreign]]) -> Sequence[Foreign | None]:
    return sessions.run(d, model, names, feeds, [], "plain")


def op_library(d: Driver, path: str) -> None:
    java("org.tensorflow.TensorFlow").loadLibrary(path)


def input_rank(d: Driver, model: Foreign, key: str, name: str) -> int:
    return int(model.function(key).signature().getInputs().get(name).shape.numDimensions())


def input_size(d: Driver, model: Foreign, key: str, name: str, axis: int) -> int:
    return int(model.function(key).signature().getInputs().get(name).shape.size(jpype.JInt(axis)))


libraries = describe = registered = unknown_to = absent
