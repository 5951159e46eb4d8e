"""Ops that work on each element, with broadcasting and edge values."""

from typing import Any

from tfparity.cases.records import BIT_FOR_BIT
from tfparity.suites.ops._recipe import Call, Recipe, also, bad, call, each, fraction, positive, recipe, x
from tfparity.suites.ops._values import EDGES

_SHAPES = ((), (1,), (17,), (0, 3), (2, 1, 3, 2, 2))
_BROADCASTS = (
    ((), ()),
    ((3, 1), (1, 3)),
    ((2, 1, 2, 1, 2), (3, 1, 2, 1)),
    ((2, 3), ()),
    ((), (2, 3)),
    ((2, 1, 3), (4, 1)),
    ((3,), (2, 2, 3)),
    ((0, 3), (1, 3)),
    ((19,), (19,)),
)
_ACROSS, _DOWN = x(EDGES, 1, pattern="edges"), x(1, EDGES, pattern="edges")
_CORNERS = [call(x(8, pattern="ties")), call([-2.5, -1.5, -0.5, 0.5, 1.5, 2.5])]
_TIES = call(x(8, pattern="ties"), x(8, pattern="ties"))


def _unary(ops: str, low: float, high: float, *more: Any) -> Recipe:
    calls = [call(x(*shape, low=low, high=high)) for shape in ((2, 3), *_SHAPES)]
    return recipe(ops, calls[0], calls[1:], call(x(EDGES, pattern="edges")), *more)


def _broadcasts(low: float, high: float) -> list[Call]:
    pairs = (((2, 3), (2, 3)), *_BROADCASTS)
    return [call(x(*left, low=low, high=high), x(*right, low=low, high=high)) for left, right in pairs]


def _binary(ops: str, low: float, high: float, *more: Any) -> Recipe:
    first, *others = _broadcasts(low, high)
    return recipe(ops, first, others, bad(x(2), x(3)), *more)


RECIPES = [
    _unary(
        "Abs Asinh Atan Ceil Cos Cosh Dawsn Elu Erf Erfc Exp Expm1 Floor FresnelCos FresnelSin Invert IsFinite IsInf "
        "IsNan LogicalNot Neg PopulationCount Relu Rint Round Selu Sigmoid Sign Sin Sinh Softplus Softsign Square Tanh "
        "BesselI0 BesselI0e BesselI1 BesselI1e BesselJ0 BesselJ1 Angle ComplexAbs Conj Imag Real",
        -2,
        2,
        _CORNERS,
    ),
    recipe("Angle Imag Real", call(x(3), Tout="float32"), keep=["Tout"], dtypes=["complex64"]),
    _unary("Relu6", -4, 8, call(x(12, low=-2, high=8, pattern="ties"))),
    _unary("LeakyRelu", -2, 2, _CORNERS, each(alpha=[0.5, 0.1, -1.5, 0.0])),
    _unary("Acos Asin Atanh Erfinv Tan", -0.9, 0.9),
    _unary("Ndtri", 0.1, 0.9),
    _unary("Acosh", 1.2, 4),
    _unary(
        "Digamma Expint Inv Lgamma Log Log1p Reciprocal Rsqrt Spence Sqrt "
        "BesselK0 BesselK0e BesselK1 BesselK1e BesselY0 BesselY1",
        0.25,
        3,
    ),
    _binary(
        "Add AddV2 Sub Mul MulNoNan Maximum Minimum SquaredDifference BitwiseAnd BitwiseOr BitwiseXor Complex "
        "Greater GreaterEqual Less LessEqual LogicalAnd LogicalOr NextAfter Atan2",
        -2,
        2,
        call(_ACROSS, _DOWN),
        _TIES,
    ),
    _binary("Equal NotEqual", -2, 2, call(_ACROSS, _DOWN), _TIES, call(x(2), x(3), incompatible_shape_error=False)),
    _binary(
        "Div DivNoNan RealDiv FloorDiv FloorMod Mod TruncateDiv TruncateMod Xdivy",
        0.5,
        3,
        call(_ACROSS, _DOWN),
        call([7, -7, 7, -7, 0], [2, 2, -2, -2, 3]),
        call(x(5), [2, -2, 3, -3, 1]),
    ),
    _binary("Xlogy Xlog1py", 0.25, 3, call(_ACROSS, _DOWN)),
    _binary("Pow", 0.25, 1.5, call(x(4), [0, 1, 2, 3])),
    _binary("LeftShift RightShift", 0.1, 1.5, call(_ACROSS, [0, 1, 7])),
    _binary("Igamma Igammac IgammaGradA RandomGammaGrad", 0.5, 3),
    recipe("Zeta", call(x(2, 3, low=1.5, high=4), positive(2, 3)), call(2.0, positive(3)), call([1.0, 0.5], 1.0)),
    recipe("Polygamma", call([1.0, 2.0, 3.0], positive(2, 3)), call(0.0, positive(3))),
    recipe("Betainc", call(positive(2, 3), positive(2, 3), fraction(2, 3)), call(2.0, 3.0, fraction(4))),
    recipe("ApproximateEqual", call([1.0, 2.0, 3.0], [1.0, 2.05, 4.0]), each(tolerance=[0.1, 2.0]), bad(x(2), x(3))),
    recipe("LeakyReluGrad", call(), each(alpha=[0.5])),
    recipe(
        "ClipByValue",
        # The bounds are in order in an unsigned dtype too. Kernels differ in which one wins otherwise.
        call(x(2, 3), 0.0, 1.0),
        call(x(2, 3), x(2, 3, low=0.1, high=0.5), x(2, 3, low=0.75)),
        bad(x(3), x(2), x(2)),
    ),
    recipe(
        "Select SelectV2",
        call(x(2, 3), x(2, 3), x(2, 3)),
        call(True, x(2, 3), x(2, 3)),
        call([True, False], x(2, 2), x(2, 2)),
        call(x(2, 2, 3), x(2, 2, 3), x(2, 2, 3)),
        bad(x(2), x(2), x(3)),
    ),
    recipe("SelectV2", call(x(2, 1), x(3), x()), call(x(3), x(2, 1, 1), x(2, 3))),
    recipe(
        "AddN",
        call([x(2, 3), x(2, 3), x(2, 3)]),
        call([x(3)]),
        call([x(2) for _ in range(20)]),
        bad([x(2), x(3)]),
        bad([]),
    ),
    recipe(
        "Cast",
        call(x(2, 3, low=0, high=100), DstT="float64"),
        each(DstT=["int32", "int64", "float32", "float16", "bfloat16", "bool", "uint8"]),
        also(DstT="bfloat16", Truncate=True),
        also(x=x(2, 3), DstT="int32"),
        bad(DstT="string"),
    ),
    # Truncating moves a number by less than the usual tolerance.
    recipe("Cast", call(x(9), DstT="float16", Truncate=True), tolerance=BIT_FOR_BIT, dtypes=["float32"], keep=["DstT"]),
    recipe("Bitcast", call(x(2, 4), type="int32"), each(type=["uint8"]), call(x(3, 2), type="int64"), keep=["type"]),
    recipe(
        "Bucketize",
        call(x(2, 3), boundaries=[-1.0, 0.1, 1.5]),
        each(boundaries=[[], [0.1]]),
        bad(boundaries=[1.0, 0.0]),
    ),
    recipe(
        "CheckNumerics CheckNumericsV2", call(x(2, 3), message="checked"), bad([1.0, float("nan")], message="checked")
    ),
]
