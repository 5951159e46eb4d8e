"""Calls TensorFlow.NET's Keras through the interfaces that a C# program sees, since they hold its defaults."""

from pathlib import Path
from typing import Any

from tfparity.bindings.dotnet.driver import calls, runtime
from tfparity.bindings.dotnet.driver.conversions import conversion, kind_of
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a, reflect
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
        subject = named(_having(subject, part), part)
    name = path[-1] if path else calls.CONSTRUCTOR
    if name in _HDF5 and not any(Path(d.settings["assemblies"]).glob("libhdf5*")):
        raise Unsupported(f"{name} was not run: this build has no HDF5 library")
    given = [*map(_typed, arguments)], {key: _typed(value) for key, value in (keywords or {}).items()}
    if not path:
        return _new(subject, *given)
    subject = _having(subject, name)
    if not calls.overloads(subject, name):
        return _plain(named(subject, name))
    return _plain(_call(subject, name, *given))


def _root(d: Driver, path: list[str]) -> tuple[Foreign, list[str]]:
    """What the path starts at, and the rest of it."""
    assembly = Path(d.settings["assemblies"], ASSEMBLY)
    if not assembly.is_file():
        raise Unsupported(f"Keras is not installed: there is no {ASSEMBLY} beside the binding")
    runtime.load(str(assembly))
    keras = bare("Tensorflow.KerasApi").keras
    d.opened.callback(_forget, raw(d.tf), keras.backend)
    if path[0] in ("tf", "keras"):
        return d.tf if path[0] == "tf" else expose(keras, "Tensorflow.KerasApi.keras"), path[1:]
    for end in range(2, len(path) + 1):
        try:
            if isinstance(bare(name := ".".join(path[:end])), type):
                return cls(name), path[end:]
        except AttributeError:
            break
    raise Unsupported(f"this release has no {'.'.join(path)}")


def _forget(tf: Any, backend: Any) -> None:
    """Names, symbolic tensors and a seed would pass from one program to the next."""
    backend.reset_uids()
    backend._GRAPH = None
    if tf.Context.global_seed() is not None:
        tf.Context.set_global_seed(None)


def _having(owner: Foreign, name: str) -> Foreign:
    """The owner, cast to its class if its interface lacks the member."""
    if not hasattr(raw(owner), name) and _is_interface(owner):
        owner = owner.__implementation__
    if not hasattr(raw(owner), name):
        raise Unsupported(f"this release's {getattr(raw(owner), '__name__', type(raw(owner)).__name__)} has no {name}")
    return owner


def _is_interface(value: object) -> bool:
    return hasattr(raw(value), "__implementation__")


def _call(owner: Foreign, name: str, arguments: list[Any], keywords: dict[str, Any]) -> Foreign:
    try:
        chosen = calls.choose(owner, name, arguments, keywords)
    except calls.NoOverload as gap:
        if _is_interface(owner):
            return _call(owner.__implementation__, name, arguments, keywords)
        # Signatures change between releases; a test keeps this from hiding a misspelling on the default one.
        raise Unsupported(str(gap)) from None
    return calls.perform(owner, name, chosen)


def _new(kind: Foreign, arguments: list[Any], keywords: dict[str, Any]) -> Foreign:
    """Keywords that name properties set them, as in an object initializer."""
    properties = {name: found for name in keywords if (found := reflect(raw(kind)).GetProperty(name))}
    made = _call(kind, calls.CONSTRUCTOR, arguments, {k: v for k, v in keywords.items() if k not in properties})
    for name, found in properties.items():
        if not (value := conversion(keywords[name], kind_of(found.PropertyType))):
            raise Unsupported(f"{name} is a {found.PropertyType.Name} in this release")
        setattr(made, name, value.make())
    return made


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
        return value.Single if raw(value).Length == 1 else [*value.Flatten()]
    if _is_interface(value) and type(raw(value)).__name__ in ("IVariableV1", "IKerasConfig"):
        return value.__implementation__
    kind = type(raw(value)).__name__
    if kind.startswith("Dictionary"):
        return {key: _plain(value[key]) for key in raw(value).Keys}
    if kind.startswith(("List", "IList", "IEnumerable")) or is_a(value, "System.Array"):
        return [*map(_plain, value)]
    return value
