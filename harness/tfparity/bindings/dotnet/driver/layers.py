"""The weights of a Keras layer, and their gradients."""

from collections.abc import Sequence

from tfparity.bindings.dotnet.driver import calls, literals, runtime, tensors
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.gradients import dense
from tfparity.program import SYMBOLIC, Array
from tfparity.verbs import Outputs
from tfparity.worker.driver import Foreign, Unsupported, listed
from tfparity.worker.pools import cut
from tfparity.worker.seam import raw

_HIGHEST_RANK = 4
"""Of a C# array that a tensor can be made of."""


def set_weights(d: Driver, layer: Foreign, pool: Array) -> None:
    if wanted := list(map(_form, raw(layer).Weights)):
        calls.invoke(layer, "set_weights", [[literals.host(d, piece) for piece in cut(pool, wanted)]])


def weights(d: Driver, layer: Foreign) -> Foreign | None:
    flat = [calls.invoke(d.tf, "reshape", [weight.AsTensor(), [-1]]) for weight in layer.Weights]
    return calls.invoke(d.tf, "concat", [flat, 0]) if flat else None


def gradients(
    d: Driver, layer: Foreign | None, body: Outputs[Foreign], inputs: list[Foreign], pool: Array
) -> list[Foreign | None]:
    # A tape differentiates for several sources at once, as `fit` has it do, only if they are variables.
    variables = [calls.invoke(d.tf, "Variable", [x]) for x in inputs]
    tape = d.tf.GradientTape()
    output = listed(body(*(variable.AsTensor() for variable in variables)))[0]
    if d.read(raw(output)) == SYMBOLIC:
        raise Unsupported("called eagerly, the layer gives no value to differentiate")
    (upstream,) = cut(pool, [_form(raw(output))])
    weighting = (literals if len(upstream.shape) <= _HIGHEST_RANK else tensors).constant(d, upstream)
    sources = [*variables, *(() if layer is None else layer.TrainableWeights)]
    found = calls.invoke(tape, "gradient", [output, runtime.array("Tensorflow.IVariableV1", sources), [weighting]])
    return [dense(found[index]) for index in range(len(sources))]


def _form(tensor: Foreign) -> tuple[str, Sequence[int]]:
    return runtime.dtype_name(tensor.dtype), list(map(int, tensor.shape.dims))
