"""`Shape`, against Python's lists, and what an `Index` tells of itself."""

import math
from typing import Any

import numpy as np

from tfparity.suites.api._calls import named
from tfparity.suites.api.java._script import Script, script
from tfparity.suites.api.java._titles import TITLES
from tfparity.suites.api.java.ndarray._elements import NUMBERS, dense, shape, sliced

_SHAPES = {"scalar": [], "vector": [4], "matrix": [2, 0], "rank4": [2, 3, 5, 7], "partial": [2, -1, 3]}


def _is(s: Script, made: Any, sizes: list[int], label: str) -> None:
    s.gives(made.asArray(), np.array(sizes, np.int64), label)


@script("ndarray.Shape", "Shape computes the wrong sizes", sizes=_SHAPES)
def a_shape_is_a_list_of_sizes(s: Script, sizes: list[int]) -> None:
    one, rank, known = shape(s, *sizes), len(sizes), -1 not in sizes
    s.gives(one.size(), math.prod(sizes) if known else -1)
    s.gives(one.numDimensions(), rank)
    for name, truth in {
        "isScalar": rank == 0,
        "isVector": rank == 1,
        "isMatrix": rank == 2,
        "isUnknown": False,
        "hasUnknownDimension": not known,
    }.items():
        s.gives(named(one, name)(), truth)
    for axis in range(-rank, rank):
        s.gives(one.size(axis), sizes[axis])
    s.gives(one.toString(), str(sizes))
    _is(s, one.tail(), sizes[1:], "tail")
    for count in range(rank + 1):
        _is(s, one.take(count), sizes[:count], f"take {count}")
        _is(s, one.takeLast(count), sizes[rank - count :], f"takeLast {count}")
    if rank:
        _is(s, one.head(), sizes[:1], "head")
    _is(s, one.prepend(9).append(8), [9, *sizes, 8], "with two sizes")
    _is(s, one.prepend(shape(s, 9, 6)).append(shape(s, 8, 4, 1)), [9, 6, *sizes, 8, 4, 1], "with two shapes")
    for name in ("take", "takeLast"):
        s.refuses(name, lambda: named(one, name)(rank + 1), "IndexOutOfBounds")


@script("ndarray.Shape.subShape", "Shape.subShape or toListOrNull gives the wrong sizes")
def a_part_of_a_shape(s: Script) -> None:
    one = shape(s, *(sizes := _SHAPES["rank4"]))
    for begin, end in ((0, 4), (1, 3), (2, 2)):
        _is(s, one.subShape(begin, end), sizes[begin:end], f"subShape {begin} {end}")
    for span in ((-1, 2), (0, 5)):
        s.refuses(f"subShape{span}", lambda: one.subShape(*span), "IndexOutOfBounds")
    s.gives(one.toListOrNull().toString(), str(sizes))
    s.gives(s.j.ndarray.Shape.unknown().toListOrNull(), None)


@script("ndarray.Shape.compare", "Shapes are wrongly taken for equal or compatible", sizes=_SHAPES)
def shapes_are_compatible_as_in_python(s: Script, sizes: list[int]) -> None:
    one, unknown = shape(s, *sizes), s.j.ndarray.Shape.unknown()
    s.t.deliberate = "A Shape with an unknown dimension equals no other Shape, where Python's equals one written alike"
    for other in (*_SHAPES.values(), [2, 4, 3], [2, 4, 4], [-1, -1]):
        fits = len(other) == len(sizes) and all(a == b or -1 in (a, b) for a, b in zip(sizes, other, strict=True))
        s.gives(one.isCompatibleWith(shape(s, *other)), fits, f"compatible with {other}")
        s.gives(one.equals(shape(s, *other)), other == sizes and -1 not in sizes, f"equals {other}")
    s.hashed_alike(one, shape(s, *sizes))
    for answer in (
        one.equals(one),
        one.isCompatibleWith(unknown),
        unknown.isCompatibleWith(one),
        unknown.isUnknown(),
        unknown.hasUnknownDimension(),
    ):
        s.gives(answer, True)
    for answer in (one.equals("text"), one.equals(unknown), unknown.isScalar(), unknown.isVector(), unknown.isMatrix()):
        s.gives(answer, False)
    for answer in (unknown.size(), unknown.size(2), unknown.numDimensions()):
        s.gives(answer, -1)


# The arguments of a factory of `Indices`, and what it selects of a dimension.
_INDICES: dict[str, tuple[str, tuple[Any, ...], Any]] = {
    "all": ("all", (), slice(None)),
    "at": ("at", (3,), 3),
    "slice": ("slice", (1, 6, 3), slice(1, 6, 3)),
    "sliceFrom": ("sliceFrom", (4, -3), slice(4, None, -3)),
    "sliceTo": ("sliceTo", (-5, -2), slice(None, -5, -2)),
    "step": ("step", (-3,), slice(None, None, -3)),
    "seq": ("seq", ([5, 0, 3],), [5, 0, 3]),
    "hyperslab": ("hyperslab", (1, 4, 2, 2), [1, 2, 5, 6]),
    "newAxis": ("newAxis", (), None),
    "ellipsis": ("ellipsis", (), ...),
}


@script("ndarray.Indices", "An Index selects the wrong elements, or misstates itself", index=_INDICES)
def an_index_selects_what_numpys_does(s: Script, index: tuple[str, tuple[Any, ...], Any]) -> None:
    name, arguments, selects = index
    made, content = named(s.j.ndarray.index.Indices, name)(*arguments), NUMBERS["Int"].content(7, 2)
    s.gives(dense(s, content).slice([made]), content[selects])
    s.says(made, *(str(number) for number in arguments if type(number) is int))


@script("ndarray.Indices.kept", "Indices.at(n, true) selects the wrong row of an NdArray", row=(0, 1, -1))
def a_kept_point_is_a_range_of_one(s: Script, row: int) -> None:
    content = NUMBERS["Int"].content(7, 2)
    s.gives(dense(s, content).slice([s.j.ndarray.index.Indices.at(row, True)]), content[[row]])


@script("ndarray.Indices.arguments", "Indices misreads an NdArray as a coordinate, or takes an index with no meaning")
def an_index_can_come_from_an_array(s: Script) -> None:
    indices, content = s.j.ndarray.index.Indices, NUMBERS["Int"].content(5)
    array, three, vector = dense(s, content), dense(s, np.array(3)), dense(s, np.array([4, 1]))
    for index, selects in ((indices.at(three), 3), (indices.at(three, True), [3]), (indices.seq(vector), [4, 1])):
        s.gives(array.slice([index]), content[selects, ...])
    for label, make in {
        "a vector as a point": lambda: indices.at(vector),
        "a vector as a kept point": lambda: indices.at(vector, True),
        "a scalar as a sequence": lambda: indices.seq(three),
        "slice by 0": lambda: indices.slice(0, 2, 0),
        "sliceFrom by 0": lambda: indices.sliceFrom(0, 0),
        "sliceTo by 0": lambda: indices.sliceTo(2, 0),
        "step by 0": lambda: indices.step(0),
        "two ellipses": lambda: array.slice([indices.ellipsis(), indices.ellipsis()]),
        "a sequence for a tensor": lambda: s.j.tf.stridedSlice(content, [indices.seq([1])]),
        "a hyperslab for a tensor": lambda: s.j.tf.stridedSlice(content, [indices.hyperslab(0, 2, 2, 1)]),
    }.items():
        s.refuses(label, make)


@script("ndarray.Indices.bounds", TITLES["slice-bounds"], span={"past": (2, 10), "before": (-10, 2)})
def a_range_ends_where_the_array_does(s: Script, span: tuple[int, int]) -> None:
    s.blame("slice-bounds")
    content = NUMBERS["Int"].content(5)
    s.gives(sliced(s, dense(s, content), slice(*span)).size(), content[slice(*span)].size)
