"""What a SavedModel offers, and the steps that call it."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, json

from tfparity.bindings import BINDINGS, WITNESS
from tfparity.cases.scenario import Scenario
from tfparity.cases.steps import Value
from tfparity.program import Seen


class Port(Struct, frozen=True):
    """An input or output of a signature."""

    tensor: str
    """Its name in the graph; empty for a composite tensor that is neither ragged nor sparse."""
    dtype: str
    shape: tuple[int, ...] | None
    """-1 is an unknown dimension, and None an unknown rank."""

    def __str__(self) -> str:
        if self.shape is None:
            return f"{self.dtype} of any shape"
        return f"{self.dtype}[{','.join('?' if size < 0 else str(size) for size in self.shape)}]"


class Composite(Struct, frozen=True):
    """A ragged or sparse input."""

    name: str
    parts: dict[str, str]
    """The plain input for each role: `values` and then the `row_splits`, outermost first; or those of a sparse one."""
    shape: tuple[int, ...] | None

    @property
    def sparse(self) -> bool:
        return "indices" in self.parts


class Signature(Struct, frozen=True):
    tags: tuple[str, ...]
    key: str
    inputs: dict[str, Port]
    outputs: dict[str, Port]
    random: dict[str, str] = {}
    """The outputs that are made of random numbers, each with an op that draws them."""
    composites: tuple[Composite, ...] = ()
    plain: bool = True
    """False where the parts of a ragged or sparse tensor were listed in its place; call those through `fetch`."""


class Description(Struct, frozen=True):
    signatures: tuple[Signature, ...]
    words: tuple[str, ...]
    """Some entries of the model's vocabularies."""


def described(seen: Seen) -> Description:
    """Reads what the Python driver's `models.describe` returned."""
    return json.decode(str(seen), type=Description)


def call(t: Scenario, model: Value, signature: Signature, inputs: Mapping[str, Value]) -> Value:
    """The outputs by name. Where a binding knows no signatures, as in a bare core, the graph's names are used."""

    def by_signature() -> Value:
        return t.step("models.call", model, signature.key, dict(inputs))

    def by_tensor() -> dict[str, Any]:
        results = fetch(t, model, [port.tensor for port in signature.outputs.values()], signature, inputs)
        return {name: results[index] for index, name in enumerate(signature.outputs)}

    able = [name for name, binding in BINDINGS.items() if binding.knows_signatures and signature.plain]
    return t.by_binding(**dict.fromkeys(able, by_signature), **{WITNESS: by_tensor}, others=by_tensor)


def fetch(
    t: Scenario, session: Value, names: Sequence[str], signature: Signature, inputs: Mapping[str, Value]
) -> Value:
    """Tensors of a loaded graph, by their names in it."""
    return t.step("models.run", session, names, [[signature.inputs[name].tensor, fed] for name, fed in inputs.items()])
