"""What a SavedModel offers, and the steps that call it."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, json

from tfparity.cases.scenario import Scenario
from tfparity.cases.steps import Value
from tfparity.program import Seen


class Port(Struct, frozen=True):
    """An input or output of a signature."""

    tensor: str
    """Its name in the graph; empty for a sparse or other composite tensor."""
    dtype: str
    shape: tuple[int, ...] | None
    """-1 is an unknown dimension, and None an unknown rank."""

    def __str__(self) -> str:
        if self.shape is None:
            return f"{self.dtype} of any shape"
        return f"{self.dtype}[{','.join('?' if size < 0 else str(size) for size in self.shape)}]"


class Signature(Struct, frozen=True):
    tags: tuple[str, ...]
    key: str
    inputs: dict[str, Port]
    outputs: dict[str, Port]
    random: dict[str, str] = {}
    """The outputs that are made of random numbers, each with an op that draws them."""


class Description(Struct, frozen=True):
    signatures: tuple[Signature, ...]
    words: tuple[str, ...]
    """Some entries of the model's vocabularies."""


def described(seen: Seen) -> Description:
    """Reads what the Python driver's `models.describe` returned."""
    return json.decode(str(seen), type=Description)


def call(t: Scenario, model: Value, signature: Signature, inputs: Mapping[str, Value]) -> Value:
    """The outputs by name. TensorFlow.NET and the C API know no signatures, so there the graph's names are used."""

    def by_signature() -> Value:
        return t.step("models.call", model, signature.key, dict(inputs))

    def by_tensor() -> dict[str, Any]:
        results = fetch(t, model, [port.tensor for port in signature.outputs.values()], signature, inputs)
        return {name: results[index] for index, name in enumerate(signature.outputs)}

    return t.by_binding(python=by_signature, java=by_signature, others=by_tensor)


def fetch(
    t: Scenario, session: Value, names: Sequence[str], signature: Signature, inputs: Mapping[str, Value]
) -> Value:
    """Tensors of a loaded graph, by their names in it."""
    feeds = [[signature.inputs[name].tensor, value] for name, value in inputs.items()]
    return t.by_binding(
        dotnet=lambda: t.step("models.run", session, names, feeds),
        others=lambda: t.step("sessions.run", session, names, feeds, [], "plain"),
    )
