"""Calls TensorFlow.NET's Keras through the interfaces that a C# program sees, since they hold its defaults."""

from pathlib import Path
from typing import Any

from tfparity.bindings.dotnet.driver import calls, members, runtime
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a
from tfparity.program import Array
from tfparity.worker.driver import Foreign, Unsupported, absent, named
from tfparity.worker.seam import expose, raw

ASSEMBLY = "Tensorflow.Keras.dll"
_HDF5 = ("save_weights", "load_weights")

metric_ops = absent


def invoke(
    d: Driver, subject: Foreign | None, path: list[str], arguments: list[Any], keywords: dict[str, Any] | None = None
) -> object:
    if subject is None:
        subject, path = _root(d, path)
    for part in path[:-1]:
        subject = named(members.having(subject, part), part)
    name = path[-1] if path else calls.CONSTRUCTOR
    if name in _HDF5 and not any(Path(d.settings["assemblies"]).glob("libhdf5*")):
        raise Unsupported("this build has no HDF5 library", "option")
    given = [*map(_typed, arguments)], {key: _typed(value) for key, value in (keywords or {}).items()}
    if not path:
        return members.new(subject, *given)
    subject = members.having(subject, name)
    if not calls.overloads(subject, name):
        return _plain(named(subject, name))
    return _plain(members.call(subject, name, *given))


def _root(d: Driver, path: list[str]) -> tuple[Foreign, list[str]]:
    """What the path starts at, and the rest of it."""
    assembly = Path(d.settings["assemblies"], ASSEMBLY)
    if not assembly.is_file():
        raise Unsupported(f"Keras is not installed: there is no {ASSEMBLY} beside the binding", "option")
    runtime.load(str(assembly))
    keras = bare("Tensorflow.KerasApi").keras
    d.opened.callback(_forget, keras.backend)
    if path[0] in ("tf", "keras"):
        return d.tf if path[0] == "tf" else expose(keras, "Tensorflow.KerasApi.keras"), path[1:]
    return members.class_at(path)


def _forget(backend: Any) -> None:
    """Names and symbolic tensors would pass from one program to the next."""
    backend.reset_uids()
    backend._GRAPH = None


def _typed(value: Any) -> Any:
    if type(value) is dict:  # Only the weights of classes come as a mapping.
        table = cls("System.Collections.Generic.Dictionary")[cls("System.Int32"), cls("System.Single")]()
        for key, weight in value.items():
            calls.invoke(table, "Add", [int(key), weight])
        return table
    return runtime.native(value) if type(value) is Array else value


def _plain(value: Any) -> object:
    """In Python's form: a collection as a list or a mapping, and a `Tensors` of one as that tensor."""
    if is_a(value, "Tensorflow.Keras.Engine.KerasTensor"):
        value = value.original_tensors
    if is_a(value, "Tensorflow.Tensors"):
        return value.Single if raw(value).Length <= 1 else [*value.Flatten()]
    if members.is_interface(value) and type(raw(value)).__name__ in ("IVariableV1", "IKerasConfig"):
        return value.__implementation__
    kind = type(raw(value)).__name__
    if kind.startswith("Dictionary"):
        return {key: _plain(value[key]) for key in raw(value).Keys}
    if kind.startswith(("List", "IList", "IEnumerable")) or is_a(value, "System.Array"):
        return [*map(_plain, value)]
    return value
