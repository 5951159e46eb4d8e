"""The ops that `tensorflow-core-api` composes by hand: fills, masks, slices by `Indices`, and `Shapes`."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import named
from tfparity.suites.api.java._checks import ANY_SHAPE, ONCE, RANKED, STATIC, Check, mirrored
from tfparity.suites.api.java._data import bits, reals

_DTYPES = ("float32", "float64", "float16", "bfloat16", "int32", "int64", "uint8", "bool")

# Python's subscript, and the calls on `Indices` that say the same.
_SUBSCRIPTS: dict[str, list[tuple[Any, ...]]] = {
    "1": [("at", 1)],
    "-1": [("at", -1)],
    "1,-2,3": [("at", 1), ("at", -2), ("at", 3)],
    "1:2": [("at", 1, True)],
    ":,-2:-1": [("all",), ("at", -2, True)],
    ":,:,-1:": [("all",), ("all",), ("at", -1, True)],
    "...,0": [("ellipsis",), ("at", 0)],
    "None,...,None": [("newAxis",), ("ellipsis",), ("newAxis",)],
    "0,None,1:": [("at", 0), ("newAxis",), ("sliceFrom", 1)],
    ":-1,-2:": [("sliceTo", -1), ("sliceFrom", -2)],
    ":,1:3": [("all",), ("range", 1, 3)],
    ":,2:1": [("all",), ("slice", 2, 1)],
    "...,1:99:2": [("ellipsis",), ("slice", 1, 99, 2)],
    "...,3:0:-2": [("ellipsis",), ("slice", 3, 0, -2)],
    "...,1::2": [("ellipsis",), ("sliceFrom", 1, 2)],
    "...,:3:2": [("ellipsis",), ("sliceTo", 3, 2)],
    "...,2::-1": [("ellipsis",), ("sliceFrom", 2, -1)],
    "...,::3": [("ellipsis",), ("step", 3)],
    "::2,1::2": [("even",), ("odd",)],
    ":,::-1": [("all",), ("flip",)],
    "3": [("at", 3)],
}


def generate(context: Context) -> Iterator[Case]:
    for name in ("zeros", "ones"):
        yield mirrored(f"Ops.{name}", f"tf.{name}", functools.partial(_fills, name))
    yield mirrored("Ops.booleanMask", "tf.boolean_mask", _masks)
    yield mirrored("Ops.booleanMaskUpdate", "tf.tensor_scatter_nd_update at tf.where", _masked_updates)
    yield mirrored("Ops.stridedSlice", "subscript of a tensor", _slices)
    yield mirrored("Ops.stridedSliceAssign", "assignment to a slice of a variable", _slice_assignments)
    for name in _SHAPES:
        yield mirrored(f"op.core.Shapes.{name}", "arithmetic on tf.shape", functools.partial(_shapes, name))


def _fills(name: str) -> Iterator[Check]:
    def check(variant: str, dtype: str, shape: Any, modes: Any) -> Check:
        def fill(root: Any, dims: Any) -> Any:
            return named(root.tf, name)(dims, dtype)

        return Check(variant, fill, fill, [shape], modes)

    for dtype in (*_DTYPES, *["string"] * (name == "zeros")):
        yield check(dtype, dtype, np.array([2, 1, 3], np.int32), STATIC)
    for variant, shape in {"int64-shape": [2, 3], "scalar": [], "empty": [2, 0]}.items():
        yield check(variant, "float32", np.array(shape, np.int64), RANKED)


def _masks() -> Iterator[Check]:
    def check(axis: int, shape: tuple[int, ...], modes: Any, fill: bool | None = None) -> Check:
        return Check(
            f"axis={axis}/mask-rank{len(shape)}" + ("" if fill is None else f"/all-{fill}"),
            lambda j, x, mask: j.tf.booleanMask(x, mask, *([j.op.core.BooleanMask.axis(axis)] if axis else [])),
            lambda py, x, mask: py.tf.boolean_mask(x, mask, axis=axis % 3),
            [reals(2, 3, 4), bits(*shape) > 0 if fill is None else np.full(shape, fill)],
            modes,
            ["", "boolean-mask-unknown-dimensions"],
            deliberate="booleanMask counts a negative axis from the end, where Python takes none" * (axis < 0),
        )

    for axis, shape in (
        (0, (2,)),
        (0, (2, 3)),
        (0, (2, 3, 4)),
        (1, (3,)),
        (1, (3, 4)),
        (2, (4,)),
        (-1, (4,)),
        (-2, (3,)),
    ):
        yield check(axis, shape, RANKED)
    for fill in (False, True):
        yield check(0, (2,), STATIC, fill)


def _masked_updates() -> Iterator[Check]:
    x = reals(4, 3, 2)

    def check(variant: str, mask: Any, updates: Any, modes: Any, axis: int = 0, broadcast: bool = True) -> Check:
        def java(j: Any, *operands: Any) -> Any:
            options = j.op.core.BooleanMaskUpdate
            return j.tf.booleanMaskUpdate(*operands, options.axis(axis), options.broadcast(broadcast))

        def python(py: Any, x: Any, mask_operand: Any, updates: Any) -> Any:
            # The masked axis comes first for the scatter, and goes back after it.
            order = [axis, *range(axis), *range(axis + 1, 3)]
            moved, places = py.tf.transpose(x, order), py.tf.where(mask_operand)
            filling = py.tf.broadcast_to(updates, py.tf.shape(py.tf.gather_nd(moved, places)))
            return py.tf.transpose(py.tf.tensor_scatter_nd_update(moved, places, filling), np.argsort(order).tolist())

        cause = "boolean-mask-update-indices" if axis or mask.ndim > 1 else ""
        return Check(variant, java, python, [x, mask, updates], modes, [cause, "boolean-mask-unknown-dimensions"])

    rows, nine = np.array([True, False, False, True]), np.array(9, np.float32)
    yield check("rows", rows, reals(2, 3, 2, draw=1), RANKED)
    yield check("rows/no-broadcast", rows, reals(2, 3, 2, draw=1), STATIC, broadcast=False)
    yield check("rows/scalar", rows, nine, STATIC)
    yield check("rows/none", rows & False, nine, STATIC)
    yield check("mask-rank2", bits(4, 3) > 0, nine, STATIC)
    yield check("mask-rank3", bits(4, 3, 2) > 0, nine, STATIC)
    yield check("axis=1", rows[1:], nine, STATIC, axis=1)


def _indices(j: Any, subscript: str) -> list[Any]:
    return [named(j.ndarray.index.Indices, name)(*arguments) for name, *arguments in _SUBSCRIPTS[subscript]]


def _slices() -> Iterator[Check]:
    def check(subscript: str) -> Check:
        return Check(
            f"[{subscript}]",
            lambda j, x: j.tf.stridedSlice(x, *_indices(j, subscript)),
            lambda py, x: py.subscript(x, subscript),
            [reals(3, 3, 4)],
            (*STATIC, "unranked"),
        )

    return map(check, _SUBSCRIPTS)


def _slice_assignments() -> Iterator[Check]:
    def check(subscript: str, *shape: int) -> Check:
        def java(j: Any, x: Any, value: Any) -> Any:
            return j.tf.stridedSliceAssign(j.tf.variable(x), value, *_indices(j, subscript))

        def python(py: Any, x: Any, value: Any) -> Any:
            return py.subscript(py.tf.compat.v1.Variable(x, use_resource=False), subscript).assign(value)

        return Check(f"[{subscript}]", java, python, [reals(3, 3, 4), reals(*shape, draw=1)], ["graph"])

    yield from (check("-1", 3, 4), check("...,0", 3, 3), check("0,None,1:", 1, 2, 4), check("...,3:0:-2", 3, 3, 2))


# A function of `Shapes`: for each call, Java's arguments after the shape, and the answer as a slice of Python's shape
# or as a function of the tensor. Java's documentation makes one dimension a vector of one.
_SHAPES: dict[str, list[tuple[list[int], Any]]] = {
    "flatten": [([], lambda py, x: py.tf.shape(py.tf.reshape(x, [-1])))],
    "size": [([], lambda py, x: py.tf.size(x)), ([0], "0:1"), ([3], "3:4")],
    "numDimensions": [([], lambda py, x: py.tf.rank(x))],
    "reduceDims": [
        ([0], lambda py, x: py.tf.shape(py.tf.reshape(x, [-1]))),
        ([2], lambda py, x: py.tf.shape(py.tf.reshape(x, [2, 1, -1]))),
        ([-3], lambda py, x: py.tf.shape(py.tf.reshape(x, [2, -1]))),
    ],
    "squeeze": [([], lambda py, x: py.tf.shape(py.tf.squeeze(x)))],
    "head": [([], ":1")],
    "tail": [([], "-1:")],
    "take": [([0], ":0"), ([3], ":3"), ([4], ":4")],
    "takeLast": [([0], "4:"), ([3], "-3:")],
    "prepend": [([], lambda py, x: py.tf.concat([[5, 6], py.tf.shape(x)], 0))],
    "append": [([], lambda py, x: py.tf.concat([py.tf.shape(x), [5, 6]], 0))],
}


def _shapes(name: str) -> Iterator[Check]:
    x = reals(2, 1, 3, 4)

    def check(numbers: list[int], answer: Any, dtype: str, modes: Any) -> Check:
        def java(j: Any, x: Any) -> Any:
            function, shape = named(j.op.core.Shapes, name), j.op.core.Shape.create(x, dtype)
            if name in ("prepend", "append"):
                return function(shape, np.array([5, 6], dtype))
            return function(shape, *(np.array(number, dtype) for number in numbers), *[dtype] * (dtype == "int64"))

        def python(py: Any, x: Any) -> Any:
            return py.tf.cast(answer(py, x) if callable(answer) else py.subscript(py.tf.shape(x), answer), dtype)

        return Check("/".join([*map(str, numbers), dtype]), java, python, [x], modes, deliberate=note)

    note = "Shapes.tail is the last dimension alone; it, head and size of one dimension give a vector of one" * (
        name == "tail"
    )

    for numbers, answer in _SHAPES[name]:
        yield check(numbers, answer, "int32", ANY_SHAPE)
        yield check(numbers, answer, "int64", ONCE)
    if name in ("flatten", "reduceDims"):
        axis, shape = ([], [-1]) if name == "flatten" else ([np.int32(-2)], [2, 1, -1])
        yield Check(
            "of-a-tensor",
            lambda j, x: named(j.op.core.Shapes, name)(x, *axis),
            lambda py, x: py.tf.reshape(x, shape),
            [x],
            ANY_SHAPE,
        )
    if name in ("prepend", "append"):
        yield Check(
            "one-number",
            lambda j, x: named(j.op.core.Shapes, name)(j.op.core.Shape.create(x), 1),
            lambda py, x: py.tf.shape(py.tf.expand_dims(x, 0 if name == "prepend" else -1)),
            [x],
        )
