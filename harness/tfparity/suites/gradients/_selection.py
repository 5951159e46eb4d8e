"""Which ops, and which of their calls, are differentiated."""

from typing import Any

from tfparity.suites.ops._allowed import recipes
from tfparity.suites.ops._calls import Use, uses
from tfparity.suites.ops._catalogue import Argument, Definition
from tfparity.suites.ops._recipe import Data, Recipe, Variable

# The later outputs of these are by-products, which their gradient functions ignore.
FIRST_OUTPUT_ONLY = ("FusedBatchNorm", "SoftmaxCrossEntropy", "SparseSoftmaxCrossEntropy", "CTCLoss")

# Python refuses the gradient of the first two, and aborts on that of the next two in float64.
_LEFT_OUT = ("PreventGradient", "DebugGradient", "RaggedTensorFromVariant", "RaggedTensorToVariant")
_LONG_LIST = 20


def usable(definition: Definition) -> list[Recipe]:
    """The recipes that compute real numbers from generated ones, with no state."""
    if not definition.differentiable or definition.name.startswith(_LEFT_OUT):
        return []
    if any("func" in attribute.kind for attribute in definition.attributes) or "Dataset" in definition.name:
        return []
    if not any(_may_be_real(definition, output) for output in definition.outputs):
        return []
    if not any(_may_be_real(definition, argument) for argument in definition.inputs):
        return []
    return [
        r for r in recipes(definition) if not (r.before or r.defining or r.runs > 1) and _ordinary(list(r.first.inputs))
    ]


def _may_be_real(definition: Definition, argument: Argument) -> bool:
    attribute = definition.types.get(argument.type_attribute)
    dtypes = attribute.allowed if attribute else (argument.dtype,) if argument.dtype else ()
    return not dtypes or bool({"float32", "variant"} & set(dtypes))


def selected(definition: Definition) -> list[Use]:
    every = uses(definition, usable(definition))
    return [use for use in every if use.call.valid and all(map(_ordinary, use.call.inputs))]


def _ordinary(value: Any) -> bool:
    if isinstance(value, list):
        return len(value) < _LONG_LIST and all(map(_ordinary, value))
    return not isinstance(value, Variable) and not (isinstance(value, Data) and value.pattern == "edges")
