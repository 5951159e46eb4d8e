"""Which ops, and which of their calls, are differentiated."""

from typing import Any

from tfparity.suites.ops._allowed import recipes
from tfparity.suites.ops._calls import Use, uses
from tfparity.suites.ops._catalogue import Definition
from tfparity.suites.ops._recipe import Data, Recipe, Variable

# The later outputs of these are by-products, which their gradient functions ignore.
FIRST_OUTPUT_ONLY = ("FusedBatchNorm", "SoftmaxCrossEntropy", "SparseSoftmaxCrossEntropy", "CTCLoss")

# Python refuses the gradient of the first two, and aborts on that of the next two in float64.
# The last has a case of its own.
_LEFT_OUT = ("PreventGradient", "DebugGradient", "RaggedTensorFromVariant", "RaggedTensorToVariant", "ReadVariableOp")


def usable(definition: Definition) -> list[Recipe]:
    if not (definition.differentiable and definition.outputs) or definition.name.startswith(_LEFT_OUT):
        return []
    return [recipe for recipe in recipes(definition) if not (recipe.before or recipe.defining or recipe.runs > 1)]


def selected(definition: Definition) -> list[Use]:
    every = uses(definition, usable(definition))
    return [use for use in every if use.call.valid and all(map(_ordinary, use.call.inputs))]


def _ordinary(value: Any) -> bool:
    if isinstance(value, list):
        return len(value) < 10 and all(map(_ordinary, value))
    return not isinstance(value, Variable) and not (isinstance(value, Data) and value.pattern == "edges")
