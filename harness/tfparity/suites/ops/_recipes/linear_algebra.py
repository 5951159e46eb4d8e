"""Matrix products, diagonals, solvers and decompositions."""

from typing import Any

import numpy as np

from tfparity.cases import Tolerance
from tfparity.suites.ops._recipe import OUT, also, bad, call, each, of, recipe, x

_SQUARE = x(3, 3, pattern="dominant")
_BATCH = x(2, 3, 3, pattern="dominant")
_DEFINITE = x(3, 3, pattern="positive-definite")
_PRODUCTS = (call(x(2, 3), x(3, 4)), call(x(2, 0), x(0, 3)), bad(x(2, 3), x(2, 3)))
_BAND = [-1, 1]
# A product of factors loses the precision of its small entries to that of the large ones.
_REBUILT = Tolerance(1e-4, 1e-4)
_PRECISE = ("float32", "float64", "complex64", "complex128")
# Factors that were not asked for are left uninitialised, and are no matrices.
_UNASKED = [OUT[0], of("Less", of("Rank", OUT[1]), 2)]


def _adjoint(matrix: Any) -> Any:
    return matrix.conj().swapaxes(-1, -2)


def _joined(*parts: Any) -> Any:
    return np.concatenate([part.ravel() for part in parts])


def _svd(s: Any, u: Any, v: Any) -> Any:
    rank = s.shape[-1]
    return _joined(s, u[..., :rank] * s[..., None, :] @ _adjoint(v[..., :rank]), _adjoint(u) @ u, _adjoint(v) @ v)


def _qr(q: Any, r: Any) -> Any:
    return _joined(q @ r, _adjoint(q) @ q, np.tril(r, -1))


def _eigen(e: Any, v: Any) -> Any:
    return _joined(np.sort(e.real), v * e[..., None, :] @ np.linalg.inv(v))


RECIPES = [
    recipe(
        "MatMul SparseMatMul",
        call(x(3, 3), x(3, 3)),
        _PRODUCTS,
        also(a=x(3, 2), b=x(3, 4), transpose_a=True),
        also(a=x(2, 3), b=x(4, 3), transpose_b=True),
        also(a=x(3, 2), b=x(4, 3), transpose_a=True, transpose_b=True),
    ),
    recipe(
        "BatchMatMul BatchMatMulV2 BatchMatMulV3",
        call(x(2, 3, 3), x(2, 3, 3)),
        _PRODUCTS,
        also(x=x(2, 3, 2), y=x(2, 3, 4), adj_x=True),
        also(x=x(2, 2, 3), y=x(2, 4, 3), adj_y=True),
    ),
    recipe(
        "BatchMatMulV2 BatchMatMulV3",
        call(x(2, 1, 2, 3), x(3, 3, 2)),
        call(x(2, 3), x(2, 3, 2)),
        keep=["adj_x", "adj_y", "grad_x", "grad_y"],
    ),
    recipe(
        "Einsum",
        call([x(2, 3), x(3, 4)], equation="ij,jk->ik"),
        call([x(2, 2, 3), x(3, 2)], equation="...j,jk->...k"),
        call([x(2, 3), x(4, 3)], equation="ab,cb->c"),
        call([x(3, 3)], equation="ii->i"),
        call([x(2, 3, 2)], equation="ijk->kj"),
        bad(equation="ij,ik->jk"),
    ),
    recipe("Cross", call(x(2, 3), x(2, 3)), call(x(3), x(3)), bad(x(2), x(2))),
    recipe("Diag MatrixDiag", call(x(3)), call(x(2, 2)), bad(x())),
    recipe("DiagPart", call(x(3, 3)), call(x(2, 3, 2, 3)), bad(x(2, 3))),
    recipe("MatrixDiagPart", call(x(2, 3, 4)), call(x(3, 3)), bad(x(3))),
    recipe(
        "MatrixDiagV2 MatrixDiagV3",
        call(x(2, 3, 3), _BAND, -1, -1, x()),
        call(x(2), 1, 2, 4, x()),
        call(x(3), 0, -1, -1, x()),
    ),
    recipe("MatrixDiagPartV2 MatrixDiagPartV3", call(x(2, 3, 3), _BAND, x()), each(k=[0, 1, -2])),
    recipe("MatrixSetDiag", call(x(2, 3, 4), x(2, 3)), call(x(2, 2), x(2)), bad(x(2, 2), x(3))),
    recipe("MatrixSetDiagV2 MatrixSetDiagV3", call(x(3, 3), x(3, 3), _BAND), call(x(2, 3, 4), x(2, 3), 1)),
    recipe("MatrixBandPart", call(x(2, 3, 4), 1, 0), each(num_lower=[-1, 0], num_upper=[-1, 2]), bad(num_lower=5)),
    recipe(
        "MatrixDeterminant LogMatrixDeterminant MatrixInverse MatrixSquareRoot MatrixLogarithm",
        call(x(3, 3, low=-0.5, high=0.5, pattern="dominant")),
        call(x(2, 2, 2, pattern="dominant")),
        call(x(0, 2, 2)),
        bad(x(2, 3)),
        dtypes=_PRECISE,
    ),
    recipe("Cholesky", call(_DEFINITE), call(x(2, 2, 2, pattern="positive-definite")), bad(x(2, 3))),
    recipe("CholeskyGrad", call(x(3, 3, pattern="triangular"), x(3, 3))),
    recipe(
        "MatrixSolve MatrixTriangularSolve", call(_SQUARE, x(3, 2)), call(_BATCH, x(2, 3, 1)), bad(_SQUARE, x(2, 2))
    ),
    recipe(
        "MatrixSolveLs",
        call(x(4, 3, pattern="dominant"), x(4, 2), 0.5),
        call(x(2, 3, pattern="dominant"), x(2, 1), 0.0),
    ),
    recipe("BandedTriangularSolve", call(x(2, 4, low=1, high=2), x(4, 2))),
    recipe("TridiagonalMatMul", call(x(1, 4), x(1, 4), x(1, 4), x(4, 2))),
    recipe("TridiagonalSolve", call([[1.0, 0.5, 2.0, 0.0], [4.0, 5.0, 6.0, 7.0], [0.0, 1.0, -1.0, 0.5]], x(4, 2))),
    recipe("Lu", call(_SQUARE), call(_BATCH), bad(x(2, 3))),
    recipe(
        "Qr", call(x(4, 3)), call(x(2, 2, 3)), reads=[OUT[0], OUT[1]], defining=_qr, tolerance=_REBUILT, dtypes=_PRECISE
    ),
    recipe(
        "Svd",
        call(x(4, 3)),
        call(x(2, 2, 3)),
        reads=[OUT[0], OUT[1], OUT[2]],
        defining=_svd,
        tolerance=_REBUILT,
        keep=["compute_uv"],
        dtypes=_PRECISE,
    ),
    recipe("Svd", call(x(3, 3), compute_uv=False), reads=_UNASKED, keep=["compute_uv"], dtypes=_PRECISE),
    recipe(
        "SelfAdjointEigV2 Eig",
        call(_DEFINITE),
        reads=[OUT[0], OUT[1]],
        defining=_eigen,
        tolerance=_REBUILT,
        keep=["compute_v"],
        dtypes=_PRECISE,
    ),
    recipe("SelfAdjointEigV2", call(_DEFINITE, compute_v=False), reads=_UNASKED, keep=["compute_v"], dtypes=_PRECISE),
    recipe(
        "Eig",
        call(_DEFINITE, compute_v=False),
        reads=_UNASKED,
        keep=["compute_v"],
        defining=lambda e, unasked: _joined(np.sort(e.real), unasked),
        tolerance=_REBUILT,
    ),
]
