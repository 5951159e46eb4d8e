"""Gradients that a user registers. The registry lasts as long as the process, so each variant has one of its own."""

from typing import Any

import numpy as np

from tfparity.suites.api.java._script import Script, script

_X, _Y = np.array([0.25, 0.5], np.float32), np.array([2.0, -3.0], np.float32)
# Ops of one input for which the core has no gradient.
_LACKING = (
    *("BesselI0", "BesselI0e", "BesselI1", "BesselI1e", "BesselJ0", "BesselJ1", "BesselK0", "BesselK0e", "BesselK1"),
    *("BesselK1e", "BesselY0", "BesselY1", "Dawsn", "Expint", "FresnelCos", "FresnelSin", "Spence"),
)


def _gradients(s: Script, build: Any, *contents: Any) -> list[Any]:
    with s.t.graph() as graph:
        inputs = [s.t.constant(content) for content in contents]
        found = s.j.tf.gradients(build(*inputs), inputs)
    session = graph.session()
    return [s.held(session.fetch(s.value(found.dy(index)))) for index in range(len(inputs))]


@script(
    "gradients.registered",
    "Using a custom gradient fails once many are registered",
    upstream="tensorflow/java#632",
    count=(10, 11),
)
def every_registered_gradient_is_its_own(s: Script, count: int) -> None:
    s.t.fresh = True
    for factor, op in enumerate(_LACKING[:count], 2):

        def scaled(tf: Any, node: Any, upstream: Any, factor: int = factor) -> Any:
            return s.j.java.util.Collections.singletonList(tf.math.mul(upstream.get(0), tf.constant(float(factor))))

        s.gives(s.j.TensorFlow.registerCustomGradient(op, scaled), True)
    for index in (0, count - 1):
        (gradient,) = _gradients(s, lambda x: s.t.op(_LACKING[index], x), _X)
        s.gives(gradient, np.full(2, index + 2, np.float32), f"the gradient of {_LACKING[index]}")


@script("gradients.custom", "A custom gradient gets the wrong inputs, or its ops the wrong scope")
def a_gradient_sees_its_op_and_builds_in_its_scope(s: Script) -> None:
    s.t.fresh = True
    register, listed = s.j.TensorFlow.registerCustomGradient, s.j.java.util.Arrays.asList

    def swapped(tf: Any, inputs: Any, upstream: Any) -> Any:
        # Not the true gradient, so that only this function can have made it.
        first = tf.withSubScope("inner").withName("first").math.mul(upstream.get(0), inputs.x2())
        s.gives(first.op().name().endsWith("/inner/first"), True, "the name")
        s.gives(tf.scope().withNameAsSubScope("part").makeUnique("id").endsWith("/part/id"), True, "a unique name")
        s.gives(
            tf.scope().withName("own").withNameAsSubScope("part").makeOpName("id").endsWith("/own/id"),
            True,
            "an op's name",
        )
        s.gives(tf.scope().isInit(), False)
        s.refuses("an initializer", tf.withInitScope, "IllegalState")
        s.refuses("a device that was not set", tf.scope().getDeviceString, "UnsupportedOperation")
        placed = tf.withDevice(s.j.DeviceSpec.newBuilder().deviceType("CPU").deviceIndex(0).build())
        s.gives(placed.scope().getDeviceString(), "/device:CPU:0")
        return listed(first, placed.math.neg(inputs.x1()))

    s.gives(register("org.tensorflow.op.math.NextAfter$Inputs", swapped), True)
    for subject in ("org.tensorflow.op.math.NextAfter$Inputs", "NextAfter", "Mul"):
        s.gives(
            register(subject, lambda tf, node, upstream: None), False, f"registering {subject.rpartition('.')[2]} again"
        )
    found = _gradients(s, lambda x, y: s.t.op("Neg", s.t.op("NextAfter", x, y)), _X, _Y)
    for gradient, expected in zip(found, (-_Y, -_X), strict=True):
        s.gives(gradient, expected, "gradient")


@script("gradients.dependencies", "A custom gradient's ops lose their control dependencies")
def a_gradient_can_order_its_ops(s: Script) -> None:
    s.t.fresh = True

    def ordered(tf: Any, node: Any, upstream: Any) -> Any:
        return s.j.java.util.Collections.singletonList(
            tf.withControlDependencies([tf.noOp()]).math.neg(upstream.get(0))
        )

    s.j.TensorFlow.registerCustomGradient(_LACKING[0], ordered)
    with s.t.graph():
        x = s.t.constant(_X)
        gradient = s.j.tf.gradients(s.t.op(_LACKING[0], x), [x]).dy(0).op()
    s.gives(gradient.type(), "Neg")
    s.gives(gradient.numControlInputs(), 1)
