"""Making, reshaping, joining and picking from tensors."""

from collections.abc import Iterator

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import tf
from tfparity.suites.api.dotnet._inputs import (
    COLUMN,
    COMPLEX,
    CUBE,
    DOUBLES,
    INTEGERS,
    LONGS,
    MATRIX,
    MISFIT,
    OTHER,
    TRUTHS,
    VECTOR,
    constant,
    literal,
    numbers,
    tensor,
)
from tfparity.suites.api.dotnet._mirror import EAGER, GRAPH, RANKED, STATIC, THIN, mirror, on, refused
from tfparity.suites.api.dotnet.reductions import along

_DTYPES = ("float64", "int32", "int64", "uint8", "bool")


def generate(context: Context) -> Iterator[Case]:
    yield from _making()
    yield from _reshaping()
    yield from _joining()
    yield from _picking()


def _making() -> Iterator[Case]:
    # Graph constants of these dtypes are the tensors suite's subject.
    narrow = [on([2, 3], dtype).only(EAGER) for dtype in ("int8", "int16", "uint16", "float16")]
    for entry in (tf.zeros, tf.ones):
        shapes = [on([2, 3]), on([0, 3]), on([40, 30]), on(tensor([2, 3])).only(THIN)]
        yield mirror(entry, *shapes, *(on([2, 3], dtype) for dtype in _DTYPES), *narrow, modes=STATIC)
    for entry in (tf.zeros_like, tf.ones_like):
        yield mirror(entry, on(CUBE), on(LONGS), on(TRUTHS), on(CUBE, dtype="int32"), modes=THIN)
    yield mirror(tf.fill, on([2, 3], 1.5), on([2, 3], 7), on(tensor([2, 3]), True), modes=RANKED)
    yield mirror(
        tf.range,
        on(5),
        on(2, 9),
        on(9, 2, -3),
        on(0.5, 2.0, 0.25).through("default-dtype-cast", "graph"),
        on(1, 4, dtype="float32").through("default-dtype-cast", "graph"),
        on(tensor(1), tensor(7), tensor(2)).only(THIN),
        on(0.5, 3).only(EAGER).through("range-mixed-types"),
        on(0, 4, 1.5).only(EAGER).through("range-mixed-types"),
        refused(0, 5, 0),
        modes=STATIC,
    )
    indices = tensor([[0, 2], [-1, 1]])
    yield mirror(
        tf.one_hot,
        on(indices, 3),
        *(on(indices, 3, axis=axis) for axis in (0, 1, 2, -1)),
        on(indices, 3, dtype="int32"),
        on(indices, 3, on_value=tensor(5.0)),
        on(indices, 3, off_value=tensor(-1.0)),
        modes=THIN,
    )
    converted = [on(1.5), on(3), on(literal([[1, 2], [3, 4]])), on(3, dtype="float32"), on(True), on("text")]
    yield mirror(tf.convert_to_tensor, *converted, on(CUBE), modes=STATIC)
    yield mirror(
        tf.constant,
        *converted,
        on(literal([1, 2, 3]), dtype="float64"),
        on(literal([1, 2, 3, 4, 5, 6]), shape=[2, 3]),
        on(1.5, shape=[2, 3]).through("constant-fills-shape"),
        modes=STATIC,
    )
    yield mirror(tf.shape, on(CUBE), on(CUBE, out_type="int64"), on(tensor(1.0)))
    yield mirror(
        tf.size,
        on(CUBE),
        on(CUBE, out_type="int64"),
        on(tensor(1.0)),
        python=lambda x, out_type="int32": tf.size(x, out_type=tf.as_dtype(out_type)),
    )
    yield mirror(tf.rank, on(CUBE), on(tensor(1.0)))
    yield mirror(
        tf.placeholder_with_default, on(CUBE, [2, 3, 4]), python=tf.compat.v1.placeholder_with_default, modes=GRAPH
    )
    places = tensor([[0, 1], [2, 0]])
    yield mirror(
        tf.sparse_to_dense,
        on(places, [3, 2], 4.0),
        on(places, [3, 2], 4.0, default_value=-1.0),
        python=tf.compat.v1.sparse_to_dense,
        modes=RANKED,
    )


def _reshaping() -> Iterator[Case]:
    yield mirror(tf.reshape, on(CUBE, [4, 6]), on(CUBE, [-1, 2]), on(CUBE, tensor([6, -1])), refused(CUBE, [5, 5]))
    yield mirror(tf.expand_dims, *along(MATRIX), refused(MATRIX, axis=3))
    narrow = numbers(1, 3, 1)
    yield mirror(tf.squeeze, on(narrow), on(narrow, 0), on(narrow, -1), on(narrow, [0, 2]), refused(narrow, 1))
    yield mirror(
        tf.transpose,
        on(CUBE).through("transpose-unknown-rank", "unranked"),
        on(CUBE, [1, 2, 0]),
        on(COMPLEX, conjugate=True).only(EAGER).through("transpose-conjugate"),
        refused(CUBE, [0, 0, 1]),
    )
    yield mirror(tf.reverse, *(on(CUBE, [axis]) for axis in (0, 1, -1)), on(LONGS, [0, -1]), modes=THIN)
    yield mirror(tf.broadcast_to, on(COLUMN, [2, 3, 4]), refused(COLUMN, [2, 4]))
    yield mirror(tf.ensure_shape, on(CUBE, [2, 3, 4]), refused(CUBE, [2, 3, 5]))
    yield mirror(tf.tile, on(CUBE, [2, 1, 3]), on(MATRIX, tensor([1, 2])), refused(CUBE, [2]))
    margins = constant([[1, 0], [2, 1]])
    yield mirror(
        tf.pad,
        on(MATRIX, margins),
        on(MATRIX, margins.content),
        on(MATRIX, margins, constant_values=7),
        *(on(MATRIX, margins, mode=mode).through("pad-mode") for mode in ("REFLECT", "SYMMETRIC")),
    )
    yield mirror(
        tf.batch_to_space_nd,
        *(on(numbers(4, 2, 2, 1), [2, 2], literal(crops)) for crops in ([[0, 0], [0, 0]], [[1, 0], [0, 2]])),
        python=tf.batch_to_space,
    )


def _joining() -> Iterator[Case]:
    yield mirror(tf.concat, *along([CUBE, OTHER]), on([CUBE], 0), on([LONGS] * 3, 2), refused([CUBE, MISFIT], 0))
    yield mirror(tf.stack, on([CUBE, OTHER]), *along([MATRIX, MATRIX * 2]), on([CUBE]), refused([VECTOR, MISFIT]))
    yield mirror(
        tf.unstack,
        *(use.only(STATIC) for use in (on(CUBE), *along(CUBE))),
        on(CUBE, num=3, axis=1),
        refused(CUBE, num=5),
        several=True,
    )
    wide = numbers(2, 4, 6)
    yield mirror(
        tf.split, *along(wide, 2), on(wide, [1, 3], 1), on(wide, [2, -1], -1), refused(wide, 5, 1), several=True
    )
    yield mirror(tf.dynamic_partition, on(MATRIX, tensor([1, 0, 1]), 2), several=True)
    yield mirror(tf.dynamic_stitch, on([tensor([2, 0]), tensor([1])], [numbers(2, 4), numbers(1, 4, start=20)]))


def _picking() -> Iterator[Case]:
    picks = tensor([1, 0, 1])
    yield mirror(tf.gather, on(CUBE, picks), *along(CUBE, picks), on(LONGS, tensor([[1], [0]], "int64"), axis=1))
    yield mirror(tf.gather_nd, on(CUBE, tensor([[0, 1], [1, 2]])), refused(CUBE, tensor([[2, 0]])).only(EAGER))
    yield mirror(tf.slice, on(CUBE, [0, 1, 1], [2, 1, 2]), on(CUBE, [1, 0, 2], [-1, 2, -1]), refused(VECTOR, [2], [3]))
    bounds = ([1, 0, 3], [2, 2, 0], [1, 1, -1])
    masks = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")
    yield mirror(
        tf.strided_slice,
        on(CUBE, *bounds),
        *(on(CUBE, *bounds, **{mask: 1 if mask == "begin_mask" else 2}) for mask in masks),
        *(on(CUBE, *map(tensor, bounds), **{mask: 1 if mask == "begin_mask" else 2}) for mask in masks),
        on(CUBE, [0, 1], [1, 3]).through("strided_slice-default-strides"),
        on(CUBE, tensor([0, 1]), tensor([1, 3])).through("strided_slice-default-strides"),
        modes=THIN,
    )
    yield mirror(
        tf.boolean_mask,
        on(CUBE, tensor([False, True])),
        on(CUBE, tensor([True, False, True]), axis=1),
        on(INTEGERS, TRUTHS).through("boolean_mask-rank"),
        on(CUBE, TRUTHS[:, :, 0]).through("boolean_mask-rank"),
        modes=RANKED,
    )
    yield mirror(
        tf.where,
        on(TRUTHS, CUBE, OTHER),
        on(TRUTHS, DOUBLES, -DOUBLES),
        on(tensor([True, False]), CUBE, OTHER),
        refused(TRUTHS, CUBE, MISFIT),
        python=tf.compat.v1.where,
        differs="as in TensorFlow 1, a vector condition picks rows and nothing is broadcast",
    )
