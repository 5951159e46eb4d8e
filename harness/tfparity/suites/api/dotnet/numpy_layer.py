"""`Tensorflow.NumPy`, against NumPy itself."""

import functools
from collections.abc import Iterator
from typing import Any

from numpy import s_

from tfparity.cases import Case, Context, Tolerance
from tfparity.suites.api._calls import Call, Entry, method, np, operator, tf
from tfparity.suites.api.dotnet import _mirror
from tfparity.suites.api.dotnet._inputs import (
    COLUMN,
    CUBE,
    DIVISORS,
    DOUBLES,
    INTEGERS,
    LONGS,
    MATRIX,
    OTHER,
    POSITIVE,
    SPECIAL,
    SQUARE,
    TRUTHS,
    VECTOR,
    literal,
    numbers,
    tensor,
)
from tfparity.suites.api.dotnet._mirror import HOST, Use, on
from tfparity.suites.api.dotnet.operators import ARITHMETIC, SLICES
from tfparity.suites.api.dotnet.reductions import AXES

mirror = functools.partial(_mirror.mirror, modes=HOST)
_NEGATIVE = "ndarray-negative-indices"


def generate(context: Context) -> Iterator[Case]:
    yield from _making()
    yield from _arithmetic()
    yield from _reducing()
    yield from _arranging()
    yield from _members()


def _along(*arguments: object) -> list[Use]:
    return [on(*arguments, axis=axis) for axis in AXES]


def _making() -> Iterator[Case]:
    for entry in (np.zeros, np.ones):
        yield mirror(entry, on([2, 3]), *(on([2, 3], dtype) for dtype in ("float32", "int64", "uint8", "bool")))
    for entry in (np.zeros_like, np.ones_like):
        yield mirror(entry, on(CUBE), on(INTEGERS), on(TRUTHS))
    half, seven = literal(0.5, "float64"), literal(7, "int64")
    yield mirror(np.full, on([2, 3], half), on([2], seven))
    yield mirror(np.full_like, on(DOUBLES, half), on(DOUBLES, half, dtype="float32"), on(DOUBLES, half, shape=[2]))
    yield mirror(
        np.array, on(literal([[0.5, 2.0], [3.0, 4.0]], "float64")), on(literal([1, 2], "int64"), dtype="float32")
    )
    yield mirror(np.arange, on(seven), on(literal(2, "int64"), seven), on(half, literal(2.0, "float64"), half))
    shifted = [on(rows, M=columns, k=k) for rows, columns in ((3, 3), (2, 4), (4, 2)) for k in (1, -1)]
    yield mirror(np.eye, on(3), on(2, M=3), on(2, dtype="int32"), *shifted)
    ends = (half, literal(3.0, "float64"))
    yield mirror(np.linspace, on(*ends), on(*ends, num=1), on(*ends, 5, endpoint=False), on(*ends, 5, dtype="float32"))
    yield mirror(np.meshgrid, on(VECTOR, COLUMN[:, 0]), on(VECTOR, COLUMN[:, 0], sparse=True), several=True)


def _arithmetic() -> Iterator[Case]:
    for entry in (np.cos, np.sin, np.exp, np.floor, np.square):
        yield mirror(entry, on(CUBE), on(DOUBLES))
    for entry in (np.log, np.sqrt):
        yield mirror(entry, on(POSITIVE))
    for entry in (np.add, np.multiply, np.maximum, np.minimum, np.greater, np.less):
        yield mirror(entry, on(CUBE, COLUMN), on(INTEGERS, DIVISORS))
    yield mirror(np.power, on(POSITIVE, COLUMN), on(INTEGERS, tensor(2)))
    for entry in (np.logical_and, np.logical_or):
        yield mirror(entry, on(TRUTHS, COLUMN > 0))
    yield mirror(
        np.dot,
        on(VECTOR, OTHER[0, 0]),
        on(SQUARE, numbers(3, 3, start=20)),
        python=np.vdot,
        differs="it flattens both operands, as `np.vdot` does",
    )
    yield mirror(
        np.array_equal, on(CUBE, CUBE), on(CUBE, OTHER), on(INTEGERS, INTEGERS), on(MATRIX, MATRIX.reshape(4, 3))
    )
    yield mirror(
        np.linalg.norm,
        on(CUBE),
        *_along(CUBE),
        python=lambda x, **options: np.linalg.norm(x, keepdims=True, **options),
        differs="the reduced axes are kept, as in `tf.linalg.norm`",
    )
    yield mirror(
        np.linalg.lstsq,
        on(numbers(4, 2), numbers(4, 3, start=12)),
        python=lambda a, b: np.matmul(np.linalg.pinv(a), b),
        differs="it returns the solution alone",
        tolerance=Tolerance(1e-3, 1e-4),
    )


def _reducing() -> Iterator[Case]:
    yield mirror(np.sum, on(CUBE), *_along(CUBE), on(DOUBLES, axis=[0, 2]), on(LONGS, axis=1))
    yield mirror(np.prod, on(CUBE), *_along(CUBE), on(CUBE, axis=1, keepdims=True))
    yield mirror(np.mean, on(CUBE), on(DOUBLES))
    yield mirror(
        np.average,
        on(DOUBLES),
        on(INTEGERS),
        *_along(DOUBLES),
        on(DOUBLES, axis=2, weights=DOUBLES[0, 0]),
        python=functools.partial(np.average, axis=-1),
        differs="the default axis is the last, where NumPy flattens",
    )
    yield mirror(np.any, on(TRUTHS), on(CUBE > 5), *_along(CUBE > 1))
    for entry in (np.amin, np.amax, np.argmin, np.argmax):
        yield mirror(
            entry,
            on(CUBE),
            *_along(CUBE),
            python=functools.partial(entry, axis=0),
            differs="the default axis is 0, where NumPy flattens",
        )
    orders = [on(VECTOR), on(INTEGERS), on(CUBE, axis=2), on(MATRIX, axis=1), on(MATRIX, axis=0).through("sort-axis-0")]
    yield mirror(np.sort, *orders, on(VECTOR, direction="DESCENDING"), python=_sort)
    yield mirror(
        np.argsort,
        *orders,
        python=lambda x, **options: method("astype")(np.argsort(x, **options), "int32"),
        differs="the indices are int32",
    )


def _sort(x: Any, direction: str = "ASCENDING", **options: Any) -> Call:
    ascending = np.sort(x, **options)
    return ascending if direction == "ASCENDING" else np.flip(ascending)


def _arranging() -> Iterator[Case]:
    yield mirror(np.concatenate, on([CUBE, OTHER]), *_along([CUBE, OTHER]))
    yield mirror(np.stack, *_along([MATRIX, MATRIX * 2]))
    yield mirror(np.expand_dims, *_along(MATRIX))
    yield mirror(np.reshape, on(CUBE, [4, -1]))
    yield mirror(np.squeeze, *(on(numbers(1, 3, 1), **axis) for axis in ({}, {"axis": 0}, {"axis": -1})))
    yield mirror(np.moveaxis, on(CUBE, 0, -1), on(CUBE, -1, 1), on(CUBE, [0, 1], [-1, -2]))
    yield mirror(
        np.unique,
        on(tensor([1, 1, 3, 7, 3, 1])),
        python=tf.unique,
        differs="it is `tf.unique`: the values keep their order, and each element's index comes with them",
        several=True,
    )


def _members() -> Iterator[Case]:
    pairs = [on(CUBE, COLUMN), on(DOUBLES, -DOUBLES - 5), on(INTEGERS, DIVISORS)]
    for symbol, name in {**ARITHMETIC, "<": "less", ">": "greater"}.items():
        yield mirror(operator(symbol), *(pairs[:2] if symbol == "/" else pairs), name=f"NDArray.{name}")
    yield mirror(
        operator("/"),
        pairs[2],
        python=operator("//"),
        differs="integer arrays keep their dtype, so it floors",
        name="NDArray.divide-integers",
    )
    for symbol, name in (("==", "equal"), ("!=", "not-equal")):
        yield mirror(operator(symbol), *pairs, on(SPECIAL, SPECIAL), name=f"NDArray.{name}", cause="ndarray-equality")
    yield mirror(operator("-"), on(CUBE), name="NDArray.negate")
    yield mirror(method("reshape"), on(CUBE, [6, -1]), name="NDArray.reshape")
    yield mirror(
        method("astype"), on(CUBE, "int32"), on(INTEGERS, "float64"), on(TRUTHS, "uint8"), name="NDArray.astype"
    )
    yield mirror(
        Entry("slices", "api.index"), *(on(CUBE, *items) for items in SLICES), name="NDArray.slices", cause=_NEGATIVE
    )
    yield mirror(
        Entry("values", "api.index"),
        *(on(CUBE, *indices) for indices in ((1,), (-1,), (1, 2), (0, -1), (1, 2, 3), (1, -1, -2))),
        on(CUBE, tensor([1, 0, 1])),
        on(MATRIX, tensor([True, False, True])),
        name="NDArray.index",
        cause=_NEGATIVE,
    )
    yield mirror(
        Entry("slices", "api.assign"),
        on(MATRIX, VECTOR, 1),
        on(MATRIX, tensor(9.0), 1, 2),
        on(MATRIX, OTHER[0, :2], s_[1:]),
        on(MATRIX, OTHER[0, :2], s_[::2]),
        on(MATRIX, OTHER[0, :, :2], s_[:], s_[1:3]),
        name="NDArray.assign",
    )
    cells = [on(MATRIX, tensor(9.0), *indices) for indices in ((1, 2), (-1, 0), (1, -1))]
    yield mirror(Entry("values", "api.assign"), *cells, name="NDArray.assign-index")
