"""Gradients for complex inputs, where each rule must conjugate."""

import functools
from collections.abc import Iterator

from msgspec import structs

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.cases.arrays import to_array
from tfparity.cases.records import Traits
from tfparity.program import Array
from tfparity.suites.gradients._function import pattern
from tfparity.suites.gradients.generated import TOLERANCE

_UNARY = "Conj Cos Cosh Exp FFT FFT2D IFFT IFFT2D Log Log1p Neg Rsqrt Sigmoid Sin Sinh Sqrt Square Tanh"
_BINARY = ("AddV2", "BatchMatMul", "DivNoNan", "MatMul", "Mul", "Pow", "RealDiv", "Sub")
_TO_REAL = ("Angle", "ComplexAbs", "Imag", "Real")
_SHAPE = (2, 2)


def generate(context: Context) -> Iterator[Case]:
    for op in (*_UNARY.split(), *_BINARY, *_TO_REAL):
        yield Case(f"complex-{op}", functools.partial(_variants, op), f"The complex gradient of {op} is wrong", op=op)


def _numbers(seed: int) -> Array:
    return to_array(pattern(_SHAPE, seed) + 1j * pattern(_SHAPE, seed + 10), "complex64")


def _variants(op: str, context: Context) -> Iterator[Variant]:
    return (_variant(op, mode) for mode in ("graph", "eager"))


def _variant(op: str, mode: str) -> Variant:
    t = Scenario()
    t.tolerance = TOLERANCE
    upstream = to_array(pattern(_SHAPE, 0), "float32") if op in _TO_REAL else _numbers(0)

    def gradients(*inputs: Value) -> Value:
        return t.gradients(lambda *xs: t.op(op, *xs), inputs, [t.constant(upstream)])

    t.observe("gradient", t.compute(mode, gradients, *map(_numbers, (1, 2) if op in _BINARY else (1,))))
    return structs.replace(t.variant(mode), traits=Traits(features=frozenset({"complex"})))
