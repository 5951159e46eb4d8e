"""Public functions that `tf` does not lead to: those of `math_ops`, `nn_ops` and their like, activations and losses."""

from collections.abc import Iterator
from typing import Any

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import Call, Variable, named, net, tf, v1
from tfparity.suites.api.dotnet._inputs import (
    COLUMN,
    CUBE,
    MATRIX,
    POSITIVE,
    SQUARE,
    TRUTHS,
    VECTOR,
    constant,
    numbers,
    tensor,
)
from tfparity.suites.api.dotnet._mirror import EAGER, GRAPH, RANKED, STATIC, THIN, Use, mirror, on, refused

_ACTIVATIONS = net.Operations.Activation
_WIDE = numbers(3, 4, low=-8, high=8)
_IMAGES = numbers(2, 5, 6, 2)


def generate(context: Context) -> Iterator[Case]:
    yield from _functions()
    yield from _windows()
    yield from _activations()
    yield from _losses()


def _functions() -> Iterator[Case]:
    rows = tensor([2, 0, 2])
    for name, python, *uses in (
        ("math_ops.greater_equal", tf.greater_equal, on(CUBE, COLUMN), on(CUBE, CUBE)),
        ("math_ops.logical_and", tf.logical_and, on(TRUTHS, COLUMN > 0)),
        ("math_ops.lgamma", tf.math.lgamma, on(POSITIVE)),
        ("math_ops.mul_no_nan", tf.math.multiply_no_nan, on(tensor([float("inf"), 2.0]), tensor([0.0, 3.0]))),
        ("math_ops.unsorted_segment_sum", tf.math.unsorted_segment_sum, on(MATRIX, rows, tensor(4))),
        ("array_ops.shape_v2", tf.shape, on(CUBE)),
        ("nn_ops.softmax", tf.nn.softmax, on(CUBE), on(CUBE, 2)),
        ("embedding_ops.embedding_lookup", tf.nn.embedding_lookup, on([MATRIX], rows)),
    ):
        yield mirror(named(net, name), *uses, python=python, name=name, modes=THIN)
    for name, theirs, *uses in (
        ("array_ops.matrix_transpose", tf.linalg.matrix_transpose, on(CUBE), on(MATRIX), refused(VECTOR)),
        ("nn_ops.bias_add", tf.nn.bias_add, on(CUBE, Variable(VECTOR))),
        ("nn_impl.normalize", lambda x, axis: tf.math.l2_normalize(x, axis), on(MATRIX, axis=1), on(MATRIX, axis=0)),
        (
            "nn_impl.zero_fraction",
            tf.math.zero_fraction,
            on(tensor([0.0, 1.5, 0.0, 2.0, -1.0])).only(EAGER).through("zero_fraction"),
        ),
        ("weights_broadcast_ops.broadcast_weights", lambda w, x: tf.multiply(w, tf.ones_like(x)), on(COLUMN, MATRIX)),
    ):
        yield mirror(named(net, name), *uses, python=theirs, name=name, modes=STATIC)
    yield mirror(
        lambda *given, **options: net.sort_ops().matrix_inverse(*given, **options),
        on(SQUARE),
        on(SQUARE, adjoint=True),
        python=tf.linalg.inv,
        name="sort_ops.matrix_inverse",
        modes=THIN,
    )


def _windows() -> Iterator[Case]:
    for kind, python in (("Max", tf.nn.max_pool2d), ("Average", tf.nn.avg_pool2d)):
        yield mirror(
            lambda *given, kind=kind: named(net.Operations, f"{kind}PoolFunction")().Apply(*given),
            *(on(_IMAGES, [1, 2, 3, 1], [1, 2, 1, 1], padding) for padding in ("SAME", "VALID")),
            python=python,
            name=f"{kind}PoolFunction",
            modes=THIN,
        )

    def convolved(x: Any, filters: Any, padding: str, strides: list[int], dilations: list[int]) -> Call:
        layout = "NHWC" if len(strides) == 2 else "NWC"
        return net.nn_ops.convolution_internal(padding, strides, dilations, len(strides), data_format=layout).Apply(
            x, filters
        )

    yield mirror(
        convolved,
        on(_IMAGES, numbers(2, 3, 2, 3), "SAME", [2, 1], [1, 1]),
        on(_IMAGES, numbers(2, 3, 2, 3), "VALID", [1, 1], [2, 1]),
        on(_IMAGES[0], numbers(3, 2, 3), "SAME", [2], [1]),
        python=lambda x, filters, padding, strides, dilations: tf.nn.convolution(
            x, filters, strides, padding, None, dilations
        ),
        name="nn_ops.convolution_internal",
        modes=RANKED,
    )
    yield mirror(
        net.nn_impl.conv2d_transpose,
        on(_IMAGES, Variable(numbers(2, 3, 3, 2)), constant([2, 10, 6, 3]), [1, 2, 1, 1]),
        python=tf.nn.conv2d_transpose,
        name="nn_impl.conv2d_transpose",
        modes=THIN,
    )


def _activations() -> Iterator[Case]:
    def activation(name: str, python: Any, *uses: Use, differs: str = "") -> Case:
        return mirror(
            lambda x, **options: named(_ACTIVATIONS, name)(**options).Activate(x),
            *(uses or [on(_WIDE)]),
            python=python,
            name=f"Activation.{name}",
            modes=GRAPH,
            differs=differs,
        )

    for name in ("sigmoid", "tanh", "softplus", "softsign", "swish", "selu", "softmax"):
        yield activation(name, named(tf.nn, name))
    yield activation("linear", tf.identity)
    yield activation("exponential", tf.exp)
    sloped = on(_WIDE).through("number-on-the-left")
    yield activation("hard_sigmoid", lambda x: tf.clip_by_value(tf.add(tf.multiply(x, 0.2), 0.5), 0.0, 1.0), sloped)
    yield activation("leakyrelu", lambda x, alpha=0.3: tf.nn.leaky_relu(x, alpha), on(_WIDE), on(_WIDE, alpha=0.7))
    yield activation(
        "elu",
        lambda x, alpha=1.0: tf.where(tf.greater(x, 0.0), x, tf.multiply(tf.nn.elu(x), alpha)),
        *(on(_WIDE, **option) for option in ({}, {"alpha": 0.7}, {"alpha": 0.1})),
    )

    def relu(x: Any, threshold: float = 0.0, alpha: float = 0.2, max_value: float = 99.0) -> Call:
        below = tf.multiply(tf.subtract(x, threshold), alpha)
        return tf.where(tf.greater(x, threshold), tf.minimum(x, max_value), below)

    limits: tuple[dict[str, float], ...] = (
        {},
        {"alpha": 0.0},
        {"max_value": 6.0},
        {"max_value": 3.0, "alpha": 0.0},
        {"threshold": 1.5},
    )
    yield activation(
        "relu", relu, *(on(_WIDE, **option) for option in limits), differs="its default slope below zero is 0.2, not 0"
    )
    yield mirror(lambda x: tf.nn.swish().Activate(x), on(CUBE), python=tf.nn.swish, name="tf.nn.swish", modes=THIN)


def _losses() -> Iterator[Case]:
    reductions = ("none", "weighted_sum", "weighted_mean", "weighted_sum_by_nonzero_weights")
    weights = POSITIVE[0] * TRUTHS[1]
    yield mirror(
        v1.losses.compute_weighted_loss,
        *(on(MATRIX, weights, reduction=reduction).through("losses-eager", "eager") for reduction in reductions),
        on(MATRIX).only(GRAPH).through("api/weights_broadcast_ops.broadcast_weights"),
        name="tf.losses.compute_weighted_loss",
        modes=STATIC,
    )
    labels = tensor([3, 0, 1])
    yield mirror(
        v1.losses.sparse_softmax_cross_entropy,
        on(labels, MATRIX).through("api/weights_broadcast_ops.broadcast_weights"),
        *(on(labels, MATRIX, 0.5, reduction=reduction) for reduction in reductions[:3]),
        name="tf.losses.sparse_softmax_cross_entropy",
        modes=GRAPH,
    )
