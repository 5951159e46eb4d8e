"""Functions that work along axes."""

from collections.abc import Iterator
from typing import Any

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import tf
from tfparity.suites.api.dotnet._inputs import CUBE, DOUBLES, INTEGERS, MATRIX, TRUTHS, VECTOR, constant, tensor
from tfparity.suites.api.dotnet._mirror import EAGER, THIN, Use, mirror, on, refused, renamed

AXES = (0, 1, 2, -1, -2, -3)
_TF1_ORDER = "the predictions come before the targets, as in TensorFlow 1"


def along(*arguments: Any, keyword: str = "axis") -> list[Use]:
    """Each axis of a tensor of rank 3, with both signs. The middle one is also tried in graphs."""
    uses = [on(*arguments, **{keyword: axis}) for axis in AXES]
    return [use if axis in (1, -2) else use.only(EAGER) for use, axis in zip(uses, AXES, strict=True)]


def _reducing(x: Any, keep: str = "keepdims") -> list[Use]:
    kept = {keep: True}
    return [on(x), *along(x), on(x, axis=[0, -1]), on(x, axis=1, **kept), on(x, **kept), refused(x, axis=3)]


def generate(context: Context) -> Iterator[Case]:
    doubles, integers = on(DOUBLES, axis=1).only(EAGER), on(INTEGERS, axis=1).only(EAGER)
    for entry in (tf.reduce_prod, tf.reduce_max, tf.reduce_min):
        yield mirror(entry, *_reducing(CUBE), doubles, integers)
    for entry, old in ((tf.reduce_sum, tf.compat.v1.reduce_sum), (tf.reduce_mean, tf.compat.v1.reduce_mean)):
        yield mirror(entry, *_reducing(CUBE), doubles, integers, on(CUBE, reduction_indices=1), python=old)
    for name in ("reduce_std", "reduce_variance"):
        yield mirror(getattr(tf, name), *_reducing(CUBE), doubles, refused(INTEGERS), python=getattr(tf.math, name))
    yield mirror(tf.reduce_logsumexp, *_reducing(CUBE), on(CUBE * 100, axis=1), cause="reduce_logsumexp-axes")
    yield mirror(tf.math.reduce_euclidean_norm, *_reducing(CUBE), doubles)
    yield mirror(tf.reduce_any, *_reducing(CUBE > 1))
    yield mirror(tf.reduce_all, *_reducing(CUBE > -1))
    yield mirror(tf.math.count_nonzero, *_reducing(CUBE * TRUTHS), on(INTEGERS, dtype="int32"), on(TRUTHS, axis=0))
    yield mirror(tf.math.sum, on(CUBE), *along(CUBE), on(CUBE, axis=[0, 2]), python=tf.reduce_sum)
    for entry, python in ((tf.sum, tf.reduce_sum), (tf.max, tf.reduce_max), (tf.min, tf.reduce_min)):
        uses = [*along(CUBE), on(CUBE, axis=1, keep_dims=True)]
        yield mirror(entry, *uses, python=renamed(python, keep_dims="keepdims"), modes=THIN)
    yield from _searching()


def _searching() -> Iterator[Case]:
    for entry, python in ((tf.arg_max, tf.argmax), (tf.arg_min, tf.argmin)):
        uses = [*along(CUBE, keyword="dimension"), on(CUBE, 1, output_type="int32")]
        yield mirror(entry, *uses, python=renamed(python, dimension="axis"), modes=THIN)
    yield mirror(
        tf.math.argmax,
        *along(CUBE),
        on(CUBE, axis=1, output_type="int32"),
        on(MATRIX).through("argmax-no-axis"),
        on(CUBE, dimension=1).through("argmax-no-axis"),
        python=tf.compat.v1.argmax,
    )
    flags = [on(CUBE, axis=1, exclusive=True), on(CUBE, axis=1, reverse=True)]
    yield mirror(tf.cumsum, on(CUBE), *along(CUBE), *flags, on(INTEGERS, exclusive=True, reverse=True), modes=THIN)
    yield mirror(tf.math.top_k, on(CUBE, 2), on(INTEGERS, 4), refused(VECTOR, 5), several=True)
    yield mirror(tf.nn.top_k, on(CUBE), on(CUBE, k=3), refused(VECTOR, k=5), several=True)
    hits = [on(MATRIX, tensor([0, 3, 1]), k) for k in (1, 2, 3)]
    for entry in (tf.math.in_top_k, tf.nn.in_top_k):
        yield mirror(entry, *hits, python=tf.compat.v1.math.in_top_k, modes=THIN, differs=_TF1_ORDER)
    counted = tensor([1, 1, 4, 2, 1, 4])
    yield mirror(
        tf.math.bincount,
        on(counted),
        on(counted, weights=tensor([0.5, 1.0, 2.0, 3.0, 4.0, 5.0])),
        on(counted, minlength=constant(7)),
        on(counted, maxlength=constant(3)),
        on(counted, dtype="int64"),
        on(counted, binary_output=True),
        on(counted.reshape(2, 3), axis=[-1]),
        python=lambda x, axis=(None,), **options: tf.math.bincount(x, axis=axis[0], **options),
        modes=THIN,
    )
