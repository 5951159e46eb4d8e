"""Ops that call functions: branches, loops and plain calls."""

from tfparity.suites.ops._recipe import Function, Typed, call, each, recipe

_PAIR = [Typed([1.5, -2.0], "float32"), Typed([0.5, 4.0], "float32")]
_FLOATS = ["float32", "float32"]


def _binary(op: str) -> Function:
    return Function(op, ("float32", "float32"), lambda t, x, y: [t.op(op, x, y), t.op("Neg", y)])


_COUNTED = ("int32", "float32")
_BELOW_THREE = Function("below3", _COUNTED, lambda t, count, x: [t.op("Less", count, 3)])
_DOUBLING = Function("doubling", _COUNTED, lambda t, count, x: [t.op("Add", count, 1), t.op("Add", x, x)])
_SCALED = Function("scaled", _COUNTED, lambda t, count, x: [t.op("Mul", x, t.op("Cast", count, DstT="float32"))])

RECIPES = [
    recipe(
        "If StatelessIf",
        call(True, _PAIR, Tout=_FLOATS, then_branch=_binary("Sub"), else_branch=_binary("Mul")),
        each(cond=[False, Typed(0, "int32")]),
        keep=["Tcond"],  # Every core aborts on a condition of the rarer dtypes.
    ),
    recipe(
        "Case StatelessCase",
        call(1, _PAIR, Tout=_FLOATS, branches=[_binary(op) for op in ("Sub", "Mul", "Maximum")]),
        each(branch_index=[0, 7]),
    ),
    recipe("While StatelessWhile", call([Typed(0, "int32"), _PAIR[0]], cond=_BELOW_THREE, body=_DOUBLING)),
    recipe("For", call(2, 7, 3, _PAIR[:1], body=_SCALED)),
    recipe("PartitionedCall StatefulPartitionedCall", call(_PAIR, Tout=_FLOATS, f=_binary("Sub"))),
    recipe(
        "MapDefun",
        call([Typed([2, 3], "int32")], _PAIR[:1], output_types=["float32"], output_shapes=[[2]], f=_SCALED),
    ),
]
