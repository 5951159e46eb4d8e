"""Loading SavedModels. TensorFlow.NET gives a session and no signatures."""

from collections.abc import Sequence

from tfparity.bindings.dotnet.driver import sessions
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls
from tfparity.worker.driver import Foreign, Unsupported, absent


def load(d: Driver, path: str, tags: list[str]) -> Foreign:
    if tags != ["serve"]:
        raise Unsupported("Session.LoadFromSavedModel loads only the tag serve")
    return cls("Tensorflow.Session").LoadFromSavedModel(path)


session = load


def run(d: Driver, model: Foreign, names: list[str], feeds: list[tuple[str, Foreign]]) -> Sequence[Foreign | None]:
    def tensor(name: str) -> Foreign:
        # `Session.run` knows by name only the nodes that C# has built or looked up.
        node, _, index = name.partition(":")
        return model.graph.OperationByName(node).outputs[int(index or 0)]

    return sessions.run(d, model, list(map(tensor, names)), [(tensor(name), fed) for name, fed in feeds], [], "plain")


def op_library(d: Driver, path: str) -> None:
    raise Unsupported("TensorFlow.NET has no way to load an op library")


call = libraries = input_rank = input_size = describe = registered = unknown_to = absent
