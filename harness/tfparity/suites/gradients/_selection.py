"""Which ops and which of their calls are differentiated."""

from typing import Any

from tfparity.suites.ops._allowed import recipes
from tfparity.suites.ops._calls import Use, uses
from tfparity.suites.ops._catalogue import Definition
from tfparity.suites.ops._recipe import Data, Variable

SURROGATES = ("FakeQuant", "QuantizeAndDequantize")
"""How the names start of the ops whose gradient is, by design, not their slope."""


def differentiated(definition: Definition) -> bool:
    return definition.differentiable and bool(definition.outputs) and bool(selected(definition))


def selected(definition: Definition) -> list[Use]:
    usable = [r for r in recipes(definition) if not (r.before or r.defining or r.runs > 1)]
    return [use for use in uses(definition, usable) if use.call.valid and all(map(_ordinary, use.call.inputs))]


def _ordinary(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_ordinary, value))
    return not isinstance(value, Variable) and not (isinstance(value, Data) and value.pattern == "edges")
