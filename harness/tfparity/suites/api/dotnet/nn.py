"""`tf.nn`."""

from collections.abc import Iterator

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import Variable, tf
from tfparity.suites.api.dotnet._inputs import (
    CUBE,
    DOUBLES,
    INTEGERS,
    MATRIX,
    MISFIT,
    OTHER,
    POSITIVE,
    VECTOR,
    numbers,
    tensor,
)
from tfparity.suites.api.dotnet._mirror import EAGER, RANKED, THIN, mirror, on, refused
from tfparity.suites.api.dotnet.reductions import along

_V1 = tf.compat.v1.nn


def generate(context: Context) -> Iterator[Case]:
    yield from _activations()
    yield from _layers()
    yield from _losses()


def _activations() -> Iterator[Case]:
    for entry in (tf.nn.relu, tf.nn.relu6, tf.nn.elu, tf.nn.tanh, tf.nn.sigmoid):
        yield mirror(entry, on(CUBE * 4), on(DOUBLES), modes=THIN)
    doubles = on(DOUBLES).through("default-dtype-cast", "fed")
    yield mirror(tf.nn.leaky_relu, on(CUBE), on(CUBE, alpha=0.7), doubles, on(INTEGERS), modes=THIN)
    yield mirror(tf.nn.softmax, on(MATRIX), on(DOUBLES).only(EAGER), *along(CUBE), modes=RANKED)


def _layers() -> Iterator[Case]:
    images, kernel, ones = numbers(2, 5, 4, 2), numbers(2, 2, 2, 3, start=9), [1, 1, 1, 1]
    yield mirror(
        tf.nn.conv2d,
        on(images, kernel, ones, "VALID"),
        on(images, kernel, [1, 2, 1, 1], "SAME"),
        on(images, kernel, ones, "VALID", dilations=[1, 2, 1, 1]),
        refused(images, kernel, ones, "WRONG"),
        python=_V1.conv2d,
        modes=RANKED,
    )
    pools = [on(images, [1, 2, 2, 1], ones, "VALID"), on(images, [1, 3, 2, 1], [1, 2, 1, 1], "SAME")]
    yield mirror(tf.nn.max_pool, *pools, python=_V1.max_pool)
    options = [on(images, **{name: 2}) for name in ("depth_radius", "bias", "alpha")]
    yield mirror(tf.nn.lrn, on(images), *options, on(images, beta=0.75), on(numbers(1, 1, 2, 8), 1), modes=THIN)
    yield mirror(
        tf.nn.bias_add,
        on(CUBE, Variable(VECTOR)),
        on(images, Variable(numbers(5)), data_format="NCHW"),
        refused(CUBE, Variable(MISFIT)),
    )
    ids = tensor([[2, 0], [1, 2]])
    yield mirror(tf.nn.embedding_lookup, on(MATRIX, ids), on(Variable(MATRIX), ids), on(CUBE, tensor([1], "int64")))
    yield mirror(
        tf.nn.moments,
        *(on(CUBE, [axis]) for axis in (0, 1, -1)),
        on(CUBE, [0, -1]),
        on(CUBE, [1], keep_dims=True),
        on(DOUBLES, [1]),
        python=_V1.moments,
        several=True,
    )
    mean, variance, offset, scale = VECTOR, POSITIVE[0, 0], OTHER[0, 0], OTHER[1, 1]
    yield mirror(
        tf.nn.batch_normalization,
        on(CUBE, mean, variance, offset, scale, 0.1),
        on(CUBE, mean, variance, None, scale, 0.1),
        on(CUBE, mean, variance, offset, None, 0.1).through("batch_normalization-no-scale"),
    )
    layer = (numbers(2, 3, 2, 4), scale, offset)
    yield mirror(
        tf.nn.fused_batch_norm,
        on(*layer),
        on(*layer, epsilon=0.5),
        on(*layer, mean, variance, exponential_avg_factor=0.25),
        on(numbers(2, 4, 3, 2), scale, offset, data_format="NCHW"),
        on(*layer, mean, variance, is_training=False),
        python=_V1.fused_batch_norm,
        several=True,
        modes=THIN,
    )
    steps = (numbers(4, 2, 3), tensor([4, 3]))
    yield mirror(
        tf.nn.ctc_greedy_decoder,
        on(*steps),
        on(*steps, merge_repeated=False),
        python=lambda x, lengths, **options: tf.raw_ops.CTCGreedyDecoder(
            inputs=x, sequence_length=lengths, **{"merge_repeated": True, **options}
        ),
        differs="it returns the op's four outputs, not a sparse tensor",
        several=True,
        modes=THIN,
    )


def _losses() -> Iterator[Case]:
    yield mirror(tf.nn.l2_loss, on(CUBE), on(DOUBLES), modes=THIN)
    shares = POSITIVE / POSITIVE.sum(-1, keepdims=True)
    yield mirror(
        tf.nn.sigmoid_cross_entropy_with_logits,
        on(labels=shares, logits=CUBE * 30),
        on(labels=shares.astype("float64"), logits=DOUBLES),
        refused(labels=MISFIT, logits=VECTOR),
    )
    for entry, python, axis in (
        (tf.nn.softmax_cross_entropy_with_logits, _V1.softmax_cross_entropy_with_logits, "dim"),
        (tf.nn.softmax_cross_entropy_with_logits_v2, _V1.softmax_cross_entropy_with_logits_v2, "axis"),
    ):
        uses = [on(labels=shares[0], logits=MATRIX), on(labels=shares, logits=CUBE)]
        yield mirror(entry, *uses, on(labels=shares, logits=CUBE, **{axis: 1}), python=python)
    yield mirror(
        tf.nn.sparse_softmax_cross_entropy_with_logits,
        on(labels=tensor([3, 0, 1]), logits=MATRIX),
        on(labels=tensor([3, 0, 1], "int64"), logits=DOUBLES[0]),
        on(labels=tensor([[3, 0, 1], [2, 2, 0]]), logits=CUBE),
        on(labels=tensor([3, 0, 1]), logits=MATRIX.astype("float16")).only(EAGER),
        refused(labels=tensor([3, 0]), logits=MATRIX),
    )
