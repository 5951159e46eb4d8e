"""Loading SavedModels. TensorFlow.NET gives a session and no signatures."""

from typing import Any

from tfparity.bindings.dotnet.driver import sessions
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls
from tfparity.worker.driver import Unsupported


def load(d: Driver, path: str, tags: list[str]) -> Any:
    if tags != ["serve"]:
        raise Unsupported("Session.LoadFromSavedModel loads only the tag serve")
    return cls("Tensorflow.Session").LoadFromSavedModel(path)


session = load


def run(d: Driver, loaded: Any, names: list[str], feeds: list[Any]) -> list[Any]:
    def tensor(name: str) -> Any:
        # `Session.run` knows by name only the nodes that C# has built or looked up.
        node, _, index = name.partition(":")
        return loaded.graph.OperationByName(node).outputs[int(index or 0)]

    return sessions.run(d, loaded, list(map(tensor, names)), [(tensor(name), fed) for name, fed in feeds], [], "plain")
