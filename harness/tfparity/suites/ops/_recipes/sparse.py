"""Sparse tensors, sets and sparse matrices."""

from typing import Any

from tfparity.suites.ops._recipe import (
    LEFT_OUT,
    OUT,
    Call,
    T,
    also,
    bad,
    call,
    each,
    empty,
    i64,
    of,
    positive,
    recipe,
    x,
)

_WHERE, _OTHER = [[0, 0], [0, 2], [2, 1], [2, 2]], [[0, 2], [1, 0], [2, 2]]
_A, _B = (_WHERE, x(4), [3, 3]), (_OTHER, x(3), [3, 3])
_SET_A, _SET_B = (_WHERE, [1, 2, 3, 4], [3, 3]), (_OTHER, [2, 5, 4], [3, 3])
_DENSE_SETS = [[1, 2], [5, 6], [3, 9]]
# Out of order within a row, which only validation minds.
_SWAPPED = [[0, 2], [0, 0], [2, 1], [2, 2]]
_SETS = each(set_operation=["intersection", "a-b", "b-a"], set2_indices=[[[0, 2], [2, 2], [2, 0]]])
_CROSSED = ([_WHERE], [["a", "b", "c", "d"]], [[3, 3]], [[["x"], ["y"], ["z"]]])
_SERIALIZED = of("SerializeManySparse", *_A)
_REAL = {"dtypes": ["float32", "float64", "complex64", "complex128"]}
_COMPLEX: dict[str, Any] = {"dtypes": ["complex64"]}
_DEFINITE = of("DenseToCSRSparseMatrix", x(2, 2, pattern="positive-definite"), [[0, 0], [0, 1], [1, 0], [1, 1]])
_MATRIX, _SECOND = of("SparseTensorToCSRSparseMatrix", *_A), of("SparseTensorToCSRSparseMatrix", *_B)
_DENSE: dict[str, Any] = {"reads": [of("CSRSparseMatrixToDense", OUT, type=T)], **_REAL}
_MAP = {"shared_name": "map"}
_ELSEWHERE = [bad(container="box"), bad(shared_name=LEFT_OUT)]


def _taken(handles: Call) -> Call:
    return of("TakeManySparseFromTensorsMap", of("Reshape", handles, [-1]), dtype=T, **_MAP)


_TAKEN = _taken(OUT)

RECIPES = [
    recipe(
        "SparseToDense",
        call(_WHERE, [3, 3], x(4), x()),
        call([2, 0], [4], x(), x(), validate_indices=False),
        bad(output_shape=[2, 2]),
    ),
    recipe("SparseAdd", call(*_A, *_B, 0.0), keep=["Treal"], dtypes=["float32"]),
    recipe("SparseAddGrad", call(x(5), _WHERE, _OTHER, [[0, 0], [0, 2], [1, 0], [2, 1], [2, 2]])),
    recipe("SparseSparseMaximum SparseSparseMinimum", call(*_A, *_B), bad(b_shape=[3, 4])),
    recipe(
        "SparseDenseCwiseAdd SparseDenseCwiseMul SparseDenseCwiseDiv",
        call(*_A, positive(3, 3)),
        each(dense=[positive(3)]),
    ),
    recipe("SparseTensorDenseAdd", call(*_A, x(3, 3))),
    recipe("SparseTensorDenseMatMul", call(*_A, x(3, 3)), each(b=[x(3, 1)]), bad(b=x(2, 2))),
    recipe(
        "SparseReduceSum SparseReduceMax SparseReduceSumSparse SparseReduceMaxSparse",
        call(*_A, [1]),
        each(reduction_axes=[[-2], [0, 1]]),
    ),
    recipe("SparseSoftmax", call(*_A)),
    recipe("SparseReorder", call(_WHERE[::-1], *_A[1:])),
    recipe("SparseReshape", call(_WHERE, [3, 3], [1, -1]), bad(new_shape=[2, 2])),
    recipe(
        "SparseConcat", call([_WHERE, _OTHER], [x(4), x(3)], [[3, 3], [3, 3]], concat_dim=1), each(concat_dim=[0, -1])
    ),
    recipe("SparseSplit", call(1, *_A, num_split=2), each(split_dim=[0], num_split=[1, 3])),
    recipe("SparseSlice", call(*_A, [0, 1], [3, 2])),
    recipe("SparseSliceGrad", call(x(3), _WHERE, [0, 1], [[0, 1], [2, 0], [2, 1]])),
    recipe("SparseFillEmptyRows", call(*_A, x())),
    recipe("SparseFillEmptyRowsGrad RaggedFillEmptyRowsGrad", call([0, 1, 3, 4], x(5))),
    recipe("SerializeSparse SerializeManySparse", call(*_A), also(out_type="string"), keep=["out_type"]),
    recipe("DeserializeSparse DeserializeManySparse", call(_SERIALIZED, dtype=T), keep=["Tserialized"]),
    recipe(
        "AddSparseToTensorsMap AddManySparseToTensorsMap",
        call(*_A, **_MAP),
        _ELSEWHERE,
        reads=[_TAKEN[0], _TAKEN[1]],
        eager=False,
    ),
    recipe(
        "TakeManySparseFromTensorsMap",
        call(of("AddManySparseToTensorsMap", *_A, **_MAP), dtype=T, **_MAP),
        _ELSEWHERE,
        eager=False,
    ),
    recipe("EditDistance", call(*_SET_B, *_SET_A)),
    recipe("SetSize", call(*_SET_A), also(set_indices=_SWAPPED)),
    recipe(
        "DenseToDenseSetOperation",
        call(_DENSE_SETS, [[2], [7], [9]], set_operation="union"),
        _SETS,
        bad(set_operation="xor"),
    ),
    recipe("DenseToSparseSetOperation", call(_DENSE_SETS, *_SET_B, set_operation="union"), _SETS),
    recipe("SparseToSparseSetOperation", call(*_SET_A, *_SET_B, set_operation="union"), _SETS),
    recipe(
        "SparseCross",
        call(*_CROSSED, hashed_output=False, num_buckets=0, hash_key=5, out_type="string", internal_type="string"),
        also(hashed_output=True, num_buckets=100, hash_key=1 << 40, out_type="int64", internal_type="int64"),
        keep=["hashed_output", "out_type", "internal_type"],
    ),
    recipe("SparseCrossV2", call(*_CROSSED, "_"), also(dense_inputs=[]), call([], [], [], [[["x"]], i64([[3]])], "+")),
    recipe("SparseCrossHashed", call(*_CROSSED, 100, True, [1, 2]), each(strong_hash=[False])),
    recipe("SparseTensorToCSRSparseMatrix", call(*_A), call(empty("int64", 0, 2), x(0), [2, 2]), **_DENSE),
    recipe("DenseToCSRSparseMatrix", call(x(3, 3), _WHERE), **_DENSE),
    recipe(
        "CSRSparseMatrixToDense CSRSparseMatrixToSparseTensor CSRSparseMatrixComponents",
        call(_MATRIX, 0, type=T),
        **_REAL,
    ),
    recipe("SparseMatrixNNZ", call(_MATRIX)),
    recipe("SparseMatrixOrderingAMD", call(_DEFINITE)),
    recipe("SparseMatrixMatMul", call(_MATRIX, x(3, 3)), **_REAL),
    recipe("SparseMatrixSparseMatMul", call(_MATRIX, _SECOND, type=T), **_DENSE),
    recipe("SparseMatrixTranspose", call(_MATRIX, type=T), **_DENSE),
    recipe("SparseMatrixTranspose", call(_MATRIX, type=T, conjugate=True), **_DENSE | _COMPLEX, keep=["conjugate"]),
    recipe(
        "SparseMatrixMatMul",
        call(_MATRIX, x(3, 3), conjugate_output=True),
        **_COMPLEX,
        keep=["conjugate_output", "adjoint_a", "adjoint_b"],
    ),
    recipe("SparseMatrixSparseCholesky", call(_DEFINITE, [0, 1], type=T), **_DENSE),
]
