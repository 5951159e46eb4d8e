"""Matrix products and `tf.linalg`."""

from collections.abc import Iterator
from typing import Any

from tfparity.cases import Case, Context, Tolerance
from tfparity.suites.api._calls import Call, Held, Literal, Variable, tf
from tfparity.suites.api.dotnet._inputs import (
    COMPLEX,
    CUBE,
    DOUBLES,
    MATRIX,
    OTHER,
    SQUARE,
    VECTOR,
    numbers,
    tensor,
)
from tfparity.suites.api.dotnet._mirror import EAGER, RANKED, STATIC, THIN, mirror, on, refused, renamed
from tfparity.suites.api.dotnet.reductions import along

# Solving amplifies rounding by the condition number, and by its square through the normal equations.
_SOLVED = Tolerance(1e-3, 1e-4)


def generate(context: Context) -> Iterator[Case]:
    yield from _products()
    yield from _matrices()


def _products() -> Iterator[Case]:
    second, batch = numbers(3, 3, start=20), numbers(2, 3, 3)
    plain = [on(SQUARE, MATRIX), on(Variable(SQUARE), MATRIX), on(DOUBLES[0], DOUBLES[1].T), refused(MATRIX, MATRIX)]
    flags = [on(SQUARE, second, transpose_a=True), on(SQUARE, second, transpose_b=True)]
    yield mirror(tf.matmul, *plain, *flags, on(SQUARE, second, transpose_a=True, transpose_b=True))
    yield mirror(tf.linalg.matmul, *plain)
    for entry in (tf.batch_matmul, tf.linalg.batch_matmul):
        uses = [on(batch, CUBE), on(batch, CUBE, adj_x=True), on(CUBE, OTHER, adj_y=True), refused(CUBE, CUBE)]
        yield mirror(entry, *uses, python=renamed(tf.matmul, adj_x="adjoint_a", adj_y="adjoint_b"), modes=THIN)
    yield mirror(
        tf.linalg.einsum,
        on("ij,jk->ik", [SQUARE, MATRIX]),
        on("bij,bkj->bik", [CUBE, OTHER]),
        on("...i->...", [CUBE]),
        on("ii->i", [SQUARE]),
        python=lambda equation, inputs: tf.einsum(equation, *inputs),
        modes=RANKED,
    )
    contractions = [
        on(SQUARE, MATRIX, 1),
        on(CUBE, MATRIX, 2),
        on(VECTOR, SQUARE, 0),
        on(CUBE, MATRIX.T, Held(tensor([2, 0]))),
        on(SQUARE, second, Held(tensor([0, 1]))),
        on(CUBE, SQUARE, Held(tensor([-2, -1]))),
        on(CUBE, OTHER, Held(tensor([[0, 2], [0, 2]]))),
    ]
    negative = on(SQUARE, MATRIX, Held(tensor([[-1], [0]]))).through("tensordot-minus-one")
    for entry in (tf.linalg.tensordot, tf.dot_prod):
        yield mirror(entry, *contractions, negative, python=_tensordot, cause="tensordot", modes=RANKED)


def _tensordot(a: Any, b: Any, axes: int | Held) -> Call:
    return tf.tensordot(a, b, Literal(axes.content) if isinstance(axes, Held) else axes)


def _matrices() -> Iterator[Case]:
    yield mirror(
        tf.linalg.eye,
        on(3),
        on(2, num_columns=3),
        on(3, num_columns=2, batch_shape=[2]),
        on(2, dtype="int32"),
        python=lambda rows, dtype="float64", **options: tf.eye(rows, dtype=dtype, **options),
        differs="the default dtype is float64",
        modes=STATIC,
    )
    tensor_diag = "it is TensorFlow 1's `tf.diag`, which is not batched"
    for entry in (tf.diag, tf.linalg.diag):
        yield mirror(entry, on(VECTOR), on(MATRIX), python=tf.linalg.tensor_diag, differs=tensor_diag, modes=THIN)
    yield mirror(tf.linalg.tensor_diag_part, on(SQUARE), on(numbers(2, 3, 2, 3)), refused(MATRIX), modes=THIN)
    yield mirror(
        tf.linalg.inv, on(SQUARE), on(SQUARE, adjoint=True), on(numbers(2, 2, 2)), refused(MATRIX), tolerance=_SOLVED
    )
    yield mirror(
        tf.linalg.norm,
        on(CUBE),
        *along(CUBE),
        on(CUBE, axis=[1, 2]),
        on(CUBE, ord="1", axis=1).through("norm-ord"),
        on(COMPLEX, axis=1).only(EAGER).through("conj"),
        python=lambda x, ord="euclidean", **options: tf.norm(x, 1 if ord == "1" else ord, keepdims=True, **options),
        differs="the reduced axes are kept, and there is no `keepdims` to say otherwise",
    )
    yield mirror(tf.linalg.global_norm, on([CUBE, VECTOR]), on([DOUBLES]))
    yield mirror(
        tf.linalg.l2_normalize,
        on(MATRIX),
        *along(CUBE),
        on(CUBE, axis=1, epsilon=4.0),
        on(DOUBLES, axis=1),
        python=lambda x, axis=0, **options: tf.linalg.l2_normalize(x, axis, **options),
        differs="the default axis is 0, not all axes",
    )
    tall, right = numbers(4, 2), numbers(4, 3, start=12)
    yield mirror(
        tf.linalg.lstsq,
        on(tall, right),
        on(tall.T, right[:2]),
        on(tall, right, l2_regularizer=0.5).through("lstsq-regularizer"),
        modes=STATIC,
        tolerance=_SOLVED,
    )
    yield mirror(
        tf.linalg.qr,
        on(tall),
        on(tall, full_matrices=False),
        python=lambda x, full_matrices=True: tf.linalg.qr(x, full_matrices),
        differs="`full_matrices` is true by default",
        several=True,
        tolerance=_SOLVED,
    )
