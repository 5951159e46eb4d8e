"""Gradients: by tape when eager, and by `tf.gradients` in a graph."""

from tfparity.bindings.python.driver.driver import Driver
from tfparity.verbs import Outputs
from tfparity.worker.driver import Foreign, Unsupported, listed
from tfparity.worker.seam import raw


def of(d: Driver, body: Outputs[Foreign], inputs: list[Foreign], upstream: list[Foreign] | None) -> list[Foreign]:
    try:
        if raw(d.tf).executing_eagerly():
            with d.tf.GradientTape() as tape:
                tape.watch(inputs)
                outputs = listed(body(*inputs))
            found = tape.gradient(outputs, inputs, output_gradients=upstream)
        else:
            found = d.tf.gradients(listed(body(*inputs)), inputs, grad_ys=upstream)
    except LookupError as error:
        if "gradient" not in str(error).lower():
            raise
        raise Unsupported(f"no gradient: {str(error).splitlines()[0]}", "gradient") from None
    gradients = [found[index] for index in range(len(inputs))]
    return [
        d.tf.zeros_like(x) if gradient is None else d.tf.convert_to_tensor(gradient)
        for x, gradient in zip(inputs, gradients, strict=True)
    ]
