"""The ops of a chain, each valid for the tensor that it is given.

All are smooth: at a tie or a kink, two right gradients can differ.
"""

import math
from collections.abc import Callable

from msgspec import Struct

Shape = tuple[int, ...]

FLOATS = ("float32", "float64")
NUMBERS = (*FLOATS, "int32")
DTYPES = (*NUMBERS, "string")


class Call(Struct, frozen=True):
    arguments: str
    """Source, with `{x}` for the input and `{y}` for a second one."""
    shape: Shape
    other: Shape | None = None
    """The shape of `{y}`."""
    dtype: str = ""
    """Empty for the input's."""
    traits: tuple[str, ...] = ()


class Operation(Struct, frozen=True):
    dtypes: tuple[str, ...]
    least_rank: int
    call: Callable[[Shape, int], Call]
    """From the input's shape and any number; 0 makes the plainest call."""


def _resized(shape: Shape, axis: int, *sizes: int) -> Shape:
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def _axis(rank: int, choice: int, listed: bool = False, wide: bool = True) -> tuple[int, str, tuple[str, ...]]:
    """An axis, its source and the traits of that."""
    axis, negative, int64 = choice % rank, choice // 3 % 2, wide and choice // 6 % 4 == 3
    number = axis - rank * negative
    source = str([number] if listed else number)
    traits = ("negative-axis",) * negative + ("int64-axis",) * int64
    return axis, f't.constant({source}, "int64")' if int64 else source, traits


def _unary(shape: Shape, choice: int) -> Call:
    return Call("{x}", shape)


def _binary(shape: Shape, choice: int) -> Call:
    other = (shape, (), shape[-1:], (*shape[:-1], 1)[: len(shape)])[choice % 4]
    return Call("{y}, {x}" if choice // 4 % 2 else "{x}, {y}", shape, other, traits=("broadcast",) * (other != shape))


def _reduce(shape: Shape, choice: int) -> Call:
    axis, source, traits = _axis(len(shape), choice)
    if choice >= 24:
        return Call(f"{{x}}, {source}, keep_dims=True", _resized(shape, axis, 1), traits=(*traits, "keep-dims"))
    return Call(f"{{x}}, {source}", _resized(shape, axis), traits=traits)


def _cumulate(shape: Shape, choice: int) -> Call:
    _, source, traits = _axis(len(shape), choice)
    return Call(f"{{x}}, {source}" + ", reverse=True" * (choice >= 24), shape, traits=traits)


def _reverse(shape: Shape, choice: int) -> Call:
    _, source, traits = _axis(len(shape), choice, listed=True)
    return Call(f"{{x}}, {source}", shape, traits=traits)


def _expand(shape: Shape, choice: int) -> Call:
    axis, source, traits = _axis(len(shape) + 1, choice)
    return Call(f"{{x}}, {source}", (*shape[:axis], 1, *shape[axis:]), traits=traits)


def _concatenate(shape: Shape, choice: int) -> Call:
    axis, source, traits = _axis(len(shape), choice, wide=False)
    return Call(f"[{{x}}, {{y}}], {source}", _resized(shape, axis, 2 * shape[axis]), shape, traits=traits)


def _pack(shape: Shape, choice: int) -> Call:
    axis, source, traits = _axis(len(shape) + 1, choice, wide=False)
    return Call(f"[{{x}}, {{y}}], axis={source}", (*shape[:axis], 2, *shape[axis:]), shape, traits=traits)


def _gather(shape: Shape, choice: int) -> Call:
    axis, source, traits = _axis(len(shape), choice, wide=False)
    return Call(f"{{x}}, {[shape[axis] - 1, 0, 0]}, {source}", _resized(shape, axis, 3), traits=traits)


def _tile(shape: Shape, choice: int) -> Call:
    axis = choice % len(shape)
    return Call(f"{{x}}, {list(_resized((1,) * len(shape), axis, 2))}", _resized(shape, axis, 2 * shape[axis]))


def _slice(shape: Shape, choice: int) -> Call:
    axis = choice % len(shape)
    begin, size = _resized((0,) * len(shape), axis, shape[axis] - 1), _resized(shape, axis, 1)
    return Call(f"{{x}}, {list(begin)}, {list(size)}", size)


def _pad(shape: Shape, choice: int) -> Call:
    axis = choice % len(shape)
    paddings = [[int(index == axis), 0] for index in range(len(shape))]
    return Call(f"{{x}}, {paddings}", _resized(shape, axis, shape[axis] + 1))


def _reshape(shape: Shape, choice: int) -> Call:
    ones = (1,) * (choice % 3)
    return Call(f"{{x}}, {[*ones, -1]}", (*ones, math.prod(shape)))


def _transpose(shape: Shape, choice: int) -> Call:
    return Call(f"{{x}}, {[*range(1, len(shape)), 0]}", (*shape[1:], shape[0]))


def _multiply(shape: Shape, choice: int) -> Call:
    if choice % 2:
        return Call("{x}, {y}, adj_x=True", (*shape[:-2], shape[-1], 2), (*shape[:-1], 2), traits=("adjoint",))
    return Call("{x}, {y}", (*shape[:-1], 2), (*shape[:-2], shape[-1], 2))


def _cast(shape: Shape, choice: int) -> Call:
    return Call(f'{{x}}, DstT="{FLOATS[choice % 2]}"', shape, dtype=FLOATS[choice % 2])


OPERATIONS = {
    "Identity": Operation(DTYPES, 0, _unary),
    **{op: Operation(NUMBERS, 0, _unary) for op in ("Neg", "Square")},
    **{op: Operation(FLOATS, 0, _unary) for op in ("Tanh", "Sigmoid", "Sin", "Softplus")},
    **{op: Operation(FLOATS, 1, _unary) for op in ("Softmax", "LogSoftmax")},
    **{op: Operation(NUMBERS, 0, _binary) for op in ("Add", "Sub", "Mul", "SquaredDifference")},
    **{op: Operation(FLOATS, 1, _reduce) for op in ("Sum", "Mean")},
    "AddN": Operation(NUMBERS, 0, lambda shape, choice: Call("[{x}, {y}]", shape, shape)),
    "BatchMatMulV2": Operation(FLOATS, 2, _multiply),
    "Cast": Operation(NUMBERS, 0, _cast),
    "ConcatV2": Operation(DTYPES, 1, _concatenate),
    "Cumsum": Operation(NUMBERS, 1, _cumulate),
    "ExpandDims": Operation(DTYPES, 0, _expand),
    "GatherV2": Operation(DTYPES, 1, _gather),
    "Pack": Operation(DTYPES, 0, _pack),
    "Pad": Operation(NUMBERS, 1, _pad),
    "Reshape": Operation(DTYPES, 0, _reshape),
    "ReverseV2": Operation(DTYPES, 1, _reverse),
    "Slice": Operation(DTYPES, 1, _slice),
    "Tile": Operation(DTYPES, 1, _tile),
    "Transpose": Operation(DTYPES, 2, _transpose),
}
