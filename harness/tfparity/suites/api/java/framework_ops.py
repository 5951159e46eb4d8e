"""`FrameworkOps`, written `fops`: the math, linear algebra, neural-network and set functions of the framework."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import structs

from tfparity.cases import Case, Context
from tfparity.cases.arrays import numpy_dtype
from tfparity.suites.api._calls import named
from tfparity.suites.api.java._checks import (
    ANY_SHAPE,
    ONCE,
    RANKED,
    STATIC,
    Check,
    label,
    mirrored,
    softmax_causes,
    sparse_softmax_causes,
)
from tfparity.suites.api.java._data import bits, chances, classes, doubled, one_hot, reals, sparse_labels


class _Mirror:
    """Makes the checks of one function. Options go by Python's names, in the order of Java's parameters."""

    def __init__(self, java: str, python: str) -> None:
        self.java, self.python = java, python

    def __call__(
        self, name: str, inputs: Sequence[Any], modes: Sequence[str], causes: Sequence[str] = ("",), **options: Any
    ) -> Check:
        return Check(
            f"{name}/{label(options)}",
            lambda j, *operands: named(j, self.java)(*operands, *options.values()),
            lambda py, *operands: named(py, self.python)(*operands, **options),
            inputs,
            modes,
            causes,
        )


def _tensordot(call: _Mirror) -> Iterator[Check]:
    matrices, cubes = (reals(3, 3), reals(3, 3, draw=1)), (reals(2, 3, 4), reals(3, 4, 2, draw=1))
    shape, negative = ["", "tensordot-unknown-dimensions"], ["tensordot-negative-axis"]
    for axes in (0, 1, 2, [0, 0], [1, 0], [0, 1], [[0, 1], [1, 0]]):
        yield call("matrices", matrices, RANKED if axes in (1, [1, 0]) else STATIC, shape, axes=axes)
    for axes in (2, [0, 2], [2, 1], [[1, 2], [0, 1]], [[2, 0], [1, 2]]):
        yield call("rank3", cubes, ANY_SHAPE if axes == 2 else STATIC, shape, axes=axes)
    for axes in ([-1, 0], [0, -1], [-2, -2]):
        yield call("matrices", matrices, STATIC, negative, axes=axes)
    for axes in ([-1, 1], [[-2, -1], [0, 1]]):
        yield call("rank3", cubes, STATIC, negative, axes=axes)
    yield call("vectors", (reals(3), reals(3, draw=1)), STATIC, axes=1)
    yield call("wide", (reals(2, 3), reals(3, 4, draw=1)), STATIC, axes=1)
    yield call("rank3-by-matrix", (cubes[0], reals(4, 5)), ANY_SHAPE, shape, axes=[2, 0])
    yield Check(
        "two-axes-operands",
        lambda j, a, b: j.fops.math.tensordot(a, b, np.array([2, 0], np.int32), np.array([1, 2], np.int32)),
        lambda py, a, b: py.tf.tensordot(a, b, [[2, 0], [1, 2]]),
        cubes,
    )
    yield call("float64", doubled(*matrices), ONCE, axes=1)
    yield Check(
        "axes-operand",
        lambda j, a, b: j.fops.math.tensordot(a, b, np.array([1, 0], np.int32)),
        lambda py, a, b: py.tf.tensordot(a, b, [1, 0]),
        matrices,
        causes=["tensordot-axes-operand"],
    )


def _matmul(call: _Mirror) -> Iterator[Check]:
    square, stack = (reals(3, 3), reals(3, 3, draw=1)), (reals(2, 3, 3), reals(2, 3, 3, draw=1))
    flags = ("transpose_a", "transpose_b", "adjoint_a", "adjoint_b", "a_is_sparse", "b_is_sparse")
    yield call("matrices", (reals(2, 3), reals(3, 4)), ANY_SHAPE)
    yield call("float64", doubled(*square), ONCE)
    yield call("int32", [matrix.astype(np.int32) for matrix in square], ONCE)
    yield call("matrices", square, STATIC, transpose_a=True, transpose_b=True)
    for flag in flags:
        options: dict[str, Any] = {name: name == flag for name in flags}
        check = call("matrices", square, STATIC, ["matmul-adjoint" * flag.startswith("adjoint")], **options)
        yield structs.replace(check, name=f"matrices/{flag}")
    yield call("matrices", square, STATIC, transpose_a=True, transpose_b=False)
    yield call("float16", [matrix.astype(np.float16) for matrix in square], ONCE)
    sparse: dict[str, Any] = dict.fromkeys(flags, False) | {"transpose_b": True, "a_is_sparse": True}
    for first, second in (("bfloat16", "bfloat16"), ("float32", "bfloat16"), ("float64", "float64")):
        pair = square[0].round().astype(numpy_dtype(first)), square[1].round().astype(numpy_dtype(second))
        yield structs.replace(call("", pair, ONCE, **sparse), name=f"sparse/{first}-by-{second}")
        if first != second:
            yield call(f"{first}-by-{second}", pair, ONCE)
    yield call("rank3", stack, STATIC, ["matmul-batches"], transpose_a=True, transpose_b=False)
    yield call("rank3", stack, STATIC, ["matmul-batches"])
    yield call("rank3", stack, STATIC, ["matmul-batches"], transpose_a=False, transpose_b=True)


def _l2_normalize(call: _Mirror) -> Iterator[Check]:
    for axis in ([0], [-1], [0, 2]):
        yield call("rank3", [reals(2, 3, 4)], ANY_SHAPE, axis=axis)
    yield call("zeros", [reals(2, 3) * 0], ONCE, axis=[1])
    yield call("tiny", [reals(2, 3) * 1e-7], ONCE, axis=[1])
    yield call("float64", doubled(reals(2, 3)), ONCE, axis=[1])


def _log_sum_exp(call: _Mirror) -> Iterator[Check]:
    for axis in (None, [0], [1], [-1], [0, 2]):
        for keepdims in (False, True):
            for name, x in (("cube", reals(3, 3, 3)), ("rank3", reals(2, 3, 4))):
                modes = ANY_SHAPE if name == "rank3" and axis in (None, [0]) else ONCE
                yield call(name, [x], modes, axis=axis, keepdims=keepdims)
    yield call("extremes", [np.array([[1000, 999], [-np.inf, -np.inf]], np.float32)], STATIC, axis=[1], keepdims=True)


def _confusion_matrix(call: _Mirror) -> Iterator[Check]:
    pair = (classes(8, count=3), classes(8, count=4, draw=1))
    weights = classes(8, count=5, draw=2)
    yield call("vectors", pair, RANKED)
    yield call("vectors", pair, ["unranked"], ["losses-unknown-rank"])
    yield call("column", (pair[0][:, None], pair[1]), STATIC)
    yield call("column-predictions", (pair[0], pair[1][:, None]), STATIC)
    yield call("negative-prediction", (pair[0], pair[1] - 1), STATIC)
    yield call("negative-label", (pair[0] - 1, pair[1]), STATIC)
    for count in (6, 2):
        yield Check(
            f"weights/classes={count}",
            lambda j, *operands: j.fops.math.confusionMatrix(*operands),
            lambda py, labels, predictions, weights, count: py.tf.math.confusion_matrix(
                labels, predictions, count, weights
            ),
            (*pair, weights, np.array(count, np.int64)),
        )


def _all_axes(call: _Mirror) -> Iterator[Check]:
    for shape in ((), (2, 3, 4)):
        java, python = lambda j, x: j.fops.math.allAxes(x), lambda py, x: py.tf.range(py.tf.rank(x))
        yield Check(f"rank{len(shape)}", java, python, [reals(*shape)], ANY_SHAPE)


def _gelu(call: _Mirror) -> Iterator[Check]:
    yield call("matrix", [reals(3, 4)], ANY_SHAPE)
    yield call("matrix", [reals(3, 4)], STATIC, approximate=True)


def _sigmoid_entropy(call: _Mirror) -> Iterator[Check]:
    yield call("rank3", (chances(2, 3, 4, draw=1), reals(2, 3, 4)), ANY_SHAPE)
    yield call("extremes", (bits(3, 4), reals(3, 4) * 50), STATIC)
    yield call("mismatched", (bits(3, 1), reals(3, 4)), STATIC)


def _softmax_entropy(call: _Mirror) -> Iterator[Check]:
    for shape in ((4,), (3, 4), (2, 3, 4)):
        pair = (one_hot(*shape), reals(*shape))
        yield call(f"rank{len(shape)}", pair, RANKED, softmax_causes(len(shape)), axis=-1)
    for axis in (0, 1):
        yield call("rank3", pair, STATIC, softmax_causes(3, axis), axis=axis)
    yield call("rank3", pair, STATIC, axis=2)
    yield call("float16", [array.astype(np.float16) for array in pair], STATIC, axis=-1)
    yield call("bfloat16", [array.astype(numpy_dtype("bfloat16")) for array in pair], ONCE, axis=-1)
    yield call("float64", doubled(*pair), ONCE, axis=-1)
    yield call("integer-labels", (pair[0].astype(np.int32), pair[1]), STATIC, axis=-1)


def _sparse_softmax_entropy(call: _Mirror) -> Iterator[Check]:
    for shape in ((4,), (3, 4), (2, 3, 4)):
        pair = (sparse_labels(*shape), reals(*shape))
        yield call(f"rank{len(shape)}", pair, STATIC if len(shape) == 1 else RANKED, sparse_softmax_causes(len(shape)))
    yield call("float16", (sparse_labels(3, 4), reals(3, 4).astype(np.float16)), STATIC)
    yield call("float16-rank3", (sparse_labels(2, 3, 4), reals(2, 3, 4).astype(np.float16)), ONCE)
    yield call("int64-float64", (sparse_labels(3, 4).astype(np.int64), *doubled(reals(3, 4))), ONCE)
    yield call("mismatched", (sparse_labels(2, 4), reals(3, 4)), STATIC)


def _sets(call: _Mirror) -> Iterator[Check]:
    option_sets: list[dict[str, Any]] = [{}, {"aminusb": False}] if "difference" in call.java else [{}]
    for options in option_sets:
        for shape, dtype in (((3, 4), "int32"), ((2, 2, 4), "int64")):
            pair = [classes(*shape, count=6, draw=draw).astype(dtype) + 1 for draw in (0, 1)]
            check = call(f"rank{len(shape)}", pair, RANKED, **options)
            dense = functools.partial(lambda sparse, py, a, b: py.tf.sparse.to_dense(sparse(py, a, b)), check.python)
            yield structs.replace(
                check,
                python=dense,
                deliberate="fops.sets gives a dense tensor padded with zeros, where tf.sets gives a sparse one",
            )


_FUNCTIONS = {
    "linalg.matmul": ("tf.linalg.matmul", _matmul),
    "math.allAxes": ("tf.range(tf.rank(x))", _all_axes),
    "math.confusionMatrix": ("tf.math.confusion_matrix", _confusion_matrix),
    "math.l2Normalize": ("tf.math.l2_normalize", _l2_normalize),
    "math.reduceLogSumExp": ("tf.math.reduce_logsumexp", _log_sum_exp),
    "math.tensordot": ("tf.tensordot", _tensordot),
    "nn.gelu": ("tf.nn.gelu", _gelu),
    "nn.sigmoidCrossEntropyWithLogits": ("tf.nn.sigmoid_cross_entropy_with_logits", _sigmoid_entropy),
    "nn.softmaxCrossEntropyWithLogits": ("tf.nn.softmax_cross_entropy_with_logits", _softmax_entropy),
    "nn.sparseSoftmaxCrossEntropyWithLogits": (
        "tf.nn.sparse_softmax_cross_entropy_with_logits",
        _sparse_softmax_entropy,
    ),
    **{f"sets.{name}": (f"tf.sets.{name}", _sets) for name in ("difference", "intersection", "union")},
}


def generate(context: Context) -> Iterator[Case]:
    for name, (python, checks) in _FUNCTIONS.items():
        yield mirrored(f"fops.{name}", python, functools.partial(checks, _Mirror(f"fops.{name}", python)))
