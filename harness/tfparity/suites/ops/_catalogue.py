"""The reference's op definitions, kernels and gradient registry."""

import functools
from typing import Any

from msgspec import Struct, json

from tfparity.cases import Context, Scenario
from tfparity.errors import SetupError


class Argument(Struct, frozen=True):
    name: str
    dtype: str
    type_attribute: str
    count_attribute: str
    types_attribute: str
    ref: bool

    @property
    def listed(self) -> bool:
        return bool(self.count_attribute or self.types_attribute)


class Attribute(Struct, frozen=True):
    name: str
    kind: str
    optional: bool
    default: Any
    allowed: tuple[str, ...]
    minimum: int | None


class Definition(Struct, frozen=True, eq=False, dict=True):
    name: str
    inputs: tuple[Argument, ...]
    outputs: tuple[Argument, ...]
    attributes: tuple[Attribute, ...]
    kernels: tuple[dict[str, frozenset[str]], ...]
    """For each CPU kernel, the dtypes that it takes for each type attribute that it constrains."""
    stateful: bool
    removed: bool
    differentiable: bool

    @functools.cached_property
    def settable(self) -> dict[str, Attribute]:
        """The attributes that the inputs do not determine."""
        inferred = {name for a in self.inputs for name in (a.type_attribute, a.count_attribute, a.types_attribute)}
        return {attribute.name: attribute for attribute in self.attributes if attribute.name not in inferred}

    @functools.cached_property
    def types(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.attributes if attribute.kind == "type"}


Catalogue = dict[str, Definition]


@functools.lru_cache(maxsize=1)
def catalogue(context: Context) -> Catalogue:
    t = Scenario()
    t.timeout = 120.0
    t.observe("definitions", t.step("catalogue.definitions"))
    outcome = context.ask(t.program())
    text = outcome.seen.get("definitions")
    if not isinstance(text, str):
        raise SetupError(f"the reference did not list its ops: {outcome.failure or outcome.detail}")
    return json.decode(text, type=Catalogue)
