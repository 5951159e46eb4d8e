"""The weights of a Keras layer, and their gradients."""

from tfparity.bindings.python.driver import literals, tensors
from tfparity.bindings.python.driver.driver import Driver
from tfparity.program import Array
from tfparity.verbs import Outputs
from tfparity.worker.driver import Foreign, listed
from tfparity.worker.pools import cut
from tfparity.worker.seam import raw


def set_weights(d: Driver, layer: Foreign, pool: Array) -> None:
    every = _ordered(layer)
    for weight, piece in zip(every, cut(pool, [(raw(w).dtype.name, raw(w).shape) for w in every]), strict=True):
        weight.assign(tensors.content(d, piece))


def weights(d: Driver, layer: Foreign) -> Foreign | None:
    flat = [d.tf.reshape(weight, [-1]) for weight in _ordered(layer)]
    return d.tf.concat(flat, 0) if flat else None


def gradients(
    d: Driver, layer: Foreign | None, body: Outputs[Foreign], inputs: list[Foreign], pool: Array
) -> list[Foreign | None]:
    with d.tf.GradientTape() as tape:
        tape.watch(inputs)
        output = listed(body(*inputs))[0]
    (upstream,) = cut(pool, [(raw(output).dtype.name, raw(output).shape)])
    sources = [*inputs, *(() if layer is None else layer.trainable_weights)]
    found = tape.gradient(output, sources, literals.constant(d, upstream))
    return [None if gradient is None else d.tf.convert_to_tensor(gradient) for gradient in found]


def _ordered(layer: Foreign) -> list[Foreign]:
    return [*layer.trainable_weights, *layer.non_trainable_weights]
