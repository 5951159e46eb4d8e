"""Dense `NdArray`s of each type of element, their sequences, and `StdArrays`."""

from typing import Any

import numpy as np

from tfparity.suites.api._calls import Literal, named
from tfparity.suites.api.java._script import Script, script
from tfparity.suites.api.java.ndarray._elements import (
    ELEMENTS,
    NUMBERS,
    PRIMITIVES,
    Element,
    both,
    boxed,
    dense,
    heap,
    holds,
    shape,
    sliced,
)

_ALTERNATE = (slice(0, 3), slice(0, 4, 2))
_KEYS = {"alternate": _ALTERNATE, "rows": (slice(0, 3, 2),), "column": (slice(0, 3), 1), "whole": ()}


@script("ndarray.NdArrays", "A new NdArray has the wrong content or shape", element=ELEMENTS)
def a_factory_gives_what_it_is_told(s: Script, element: Element) -> None:
    arrays, content = s.j.ndarray.NdArrays, element.content(3)
    scalar_of, vector_of = (
        (arrays.scalarOf, arrays.vectorOf) if element.primitive else (arrays.scalarOfObject, arrays.vectorOfObjects)
    )
    s.gives(scalar_of(element.one(content[0])), np.asarray(content[0], content.dtype))
    vector = vector_of(array := s.array(content))
    s.gives(vector, content)
    content[1] = element.other(content[1])
    element.set(vector, content[1], [1])
    s.gives(array, content, "the array that it wraps")
    blank = named(arrays, f"of{element.word}s")(*[element.box] * (not element.primitive), shape(s, 2, 3))
    s.gives(blank.shape().asArray(), np.array([2, 3]))
    s.gives(element.get(blank, [1, 2]), element.blank()[()] if element.primitive else None)
    for label, sizes in (("too few elements", (2, 2)), ("an unknown dimension", (-1, 1))):
        s.refuses(label, lambda: arrays.wrap(shape(s, *sizes), heap(s, content)), "IllegalArgument")
    s.refuses("no shape", lambda: arrays.wrap(None, heap(s, content)), "IllegalArgument")


@script("ndarray.NdArray.access", "An NdArray reads or writes the wrong element", element=ELEMENTS)
def coordinates_mean_what_they_do_in_numpy(s: Script, element: Element) -> None:
    content = element.content(2, 3, 4)
    array = dense(s, content)
    s.gives(array.rank(), 3)
    s.gives(array.size(), 24)
    s.gives(element.get(array, [1, 0, 2]), content[1, 0, 2])
    s.gives(array.getObject([1, 2, 3]), content[1, 2, 3])
    s.gives(array.get([1, 2]), content[1, 2])
    content[0, 1, 2], content[1, 0, 0] = element.other(content[0, 1, 2]), element.other(content[1, 0, 0])
    content[1, 1] = row = element.content(4, start=40)
    changed = element.set(array, content[0, 1, 2], [0, 1, 2]).setObject(element.one(content[1, 0, 0]), [1, 0, 0])
    s.gives(changed.set(dense(s, row), [1, 1]), content, "after writes")
    s.refuses("too few coordinates", lambda: element.get(array, [1, 1]), "IllegalRank")
    s.refuses("too many coordinates", lambda: array.get([0, 0, 0, 0]), "IndexOutOfBounds")
    s.refuses("past a dimension", lambda: element.get(array, [0, 3, 0]), "IndexOutOfBounds")
    s.refuses("past a view", lambda: element.get(sliced(s, array, 0, slice(0, 2)), [2, 0]), "IndexOutOfBounds")
    s.refuses("a row of another shape", lambda: array.set(dense(s, row[:3]), [0, 0]), "IllegalArgument")
    s.refuses("elements past the rank", lambda: array.elements(3), "IllegalArgument")


@script("ndarray.NdArray.withShape", "withShape gives other elements, or takes another size", element=ELEMENTS)
def another_shape_keeps_the_order(s: Script, element: Element) -> None:
    content = element.content(2, 3)
    array = dense(s, content)
    for sizes in ((3, 2), (2, 3), (1, 6, 1)):
        s.gives(array.withShape(shape(s, *sizes)), content.reshape(sizes))
    for other in (shape(s, 5), s.j.ndarray.Shape.unknown(), None):
        s.refuses("withShape", lambda: array.withShape(other), "IllegalArgument")


@script(
    "ndarray.NdArray.copy",
    "A copy between NdArrays and buffers loses or misplaces elements",
    element=ELEMENTS,
    key=_KEYS,
)
def a_copy_follows_the_strides(s: Script, element: Element, key: Any) -> None:
    content = element.content(3, 4)
    part, others = content[key], element.content(*content[key].shape, start=30)
    view = sliced(s, dense(s, content), *key)
    for buffer in both(s, element, others):
        s.gives(view.copyTo(buffer), part, "the source")
        holds(s, buffer, part, "copied to a buffer")
        s.refuses("to a short buffer", lambda: view.copyTo(buffer.offset(1)), "BufferOverflow")
        s.refuses("from a short buffer", lambda: view.copyFrom(buffer.offset(1)), "BufferUnderflow")
    for buffer in both(s, element, others):
        s.gives(view.copyTo(array := dense(s, part, buffer)), part, "the source")
        s.gives(array, part, "copied to an array")
    s.refuses("to another shape", lambda: view.copyTo(dense(s, element.content(5))), "IllegalArgument")


@script("ndarray.NdArray.copyFrom", "A view cannot be filled from a buffer", element=ELEMENTS, key=_KEYS)
def a_buffer_fills_a_view(s: Script, element: Element, key: Any) -> None:
    content = element.content(3, 4)
    expected = content.copy()
    expected[key] = others = element.content(*content[key].shape, start=30)
    for buffer in both(s, element, others):
        whole = dense(s, content)
        s.gives(sliced(s, whole, *key).copyFrom(buffer), others)
        s.gives(whole, expected, "the whole")


@script(
    "ndarray.NdArray.copyToView",
    "A copy to a strided view of another class lands in the wrong place",
    element=PRIMITIVES,
)
def a_copy_between_classes_follows_the_strides(s: Script, element: Element) -> None:
    content, others = element.content(3, 4), element.content(3, 2, start=31)
    whole = dense(s, content, boxed(s, element, content))
    dense(s, others).copyTo(sliced(s, whole, *_ALTERNATE))
    content[_ALTERNATE] = others
    s.gives(whole, content, "the whole")


@script("ndarray.NdArray.equals", "NdArrays are not compared by shape and elements", element=ELEMENTS)
def arrays_are_equal_when_shape_and_elements_are(s: Script, element: Element) -> None:
    content = element.content(3, 4)
    part, other = content[_ALTERNATE], content[_ALTERNATE].copy()
    other[-1, -1] = element.other(other[-1, -1])
    unlike = dense(s, other), dense(s, part.reshape(2, 3))
    for one, twin in ([dense(s, part) for _ in "ab"], [sliced(s, dense(s, content), *_ALTERNATE) for _ in "ab"]):
        s.equal(one, dense(s, part), *unlike)
        s.hashed_alike(one, twin)


@script("ndarray.NdArray.hashCode", "Equal NdArrays have different hash codes when one is a strided view")
def a_view_hashes_as_its_copy(s: Script) -> None:
    content = NUMBERS["Int"].content(3, 4)
    view, copy = sliced(s, dense(s, content), *_ALTERNATE), dense(s, content[_ALTERNATE])
    s.gives(view.equals(copy), True)
    s.hashed_alike(view, copy)


@script(
    "ndarray.NdArraySequence",
    "A sequence of an NdArray's elements gives the wrong ones, or the wrong coordinates",
    element={word: ELEMENTS[word] for word in ("Float", "Object")},
    depth=(0, 1, 2),
    strided=(False, True),
)
def elements_come_in_row_major_order(s: Script, element: Element, depth: int, strided: bool) -> None:
    content = element.content(2, 3, 2)
    array = dense(s, content)
    if strided:
        s.blame("slice-of-a-slice")
        array, content = sliced(s, array, slice(0, 2), slice(0, 3, 2)), content[:, ::2]
    places = list(np.ndindex(*content.shape[: depth + 1]))
    for sequence in (array.elements(depth), array.elements(depth).asSlices()):
        items = sequence.iterator()
        for place in places:
            s.gives(items.hasNext(), True)
            s.gives(items.next(), content[(*place, ...)])
        s.gives(items.hasNext(), False)
        copy = dense(s, element.blank(*content.shape))
        sequence.forEachIndexed(lambda place, item: copy.set(item, place) and None)
        s.gives(copy, content, "put together by its coordinates")
    # Only these stay what they were when the iterator moves on.
    items = array.elements(depth).asSlices().iterator()
    first, _ = items.next(), items.next()
    s.gives(first, content[(*places[0], ...)], "the first, after the second")


@script("ndarray.NdArray.scalar", "A scalar NdArray is not a sequence of one")
def a_scalar_has_one_element(s: Script) -> None:
    scalars = s.j.ndarray.NdArrays.scalarOf(7).scalars()
    items = scalars.asSlices().iterator()
    s.gives(items.hasNext(), True)
    s.gives(items.next().getInt([]), 7)
    s.gives(items.hasNext(), False)
    s.refuses("forEachIndexed", lambda: scalars.forEachIndexed(lambda place, item: None), "IllegalRank")


@script("ndarray.NdArray.stream", "A stream of an NdArray's elements is wrong", word=("Int", "Long", "Double"))
def a_stream_has_every_element(s: Script, word: str) -> None:
    content = NUMBERS[word].content(3, 4)
    view = sliced(s, dense(s, content), *_ALTERNATE)
    s.gives(named(view, f"streamOf{word}s")().toArray(), content[_ALTERNATE].ravel())


@script(
    "ndarray.StdArrays",
    "StdArrays misplaces elements between an NdArray and Java's arrays",
    element=ELEMENTS,
    rank=range(1, 7),
)
def nested_arrays_go_in_and_out(s: Script, element: Element, rank: int) -> None:
    std, sizes = s.j.ndarray.StdArrays, (2, 3, 2, 3, 2, 3)[:rank]
    content, kind = element.content(*sizes), [element.box] * (not element.primitive)
    s.gives(std.shapeOf(Literal(content)).asArray(), np.array(sizes))
    s.gives(array := std.ndCopyOf(Literal(content)), content)
    s.gives(named(std, f"array{rank}dCopyOf")(array, *kind), content)
    std.copyTo(Literal(content[::-1]), array)
    std.copyFrom(array, nested := s.array(element.blank(*sizes)))
    s.gives(nested, content[::-1], "there and back")
    other = dense(s, element.content(*sizes, 1))
    s.refuses("another rank", lambda: named(std, f"array{rank}dCopyOf")(other, *kind), "IllegalArgument")
    s.refuses("from another rank", lambda: std.copyFrom(other, nested), "IllegalArgument")
    s.refuses("too short", lambda: std.copyFrom(array, Literal(element.blank(*sizes[:-1], 1))), "IndexOutOfBounds")


@script(
    "ndarray.StdArrays.ragged", "StdArrays.shapeOf misses rows of unequal length", element=ELEMENTS, rank=range(2, 7)
)
def a_ragged_dimension_is_unknown(s: Script, element: Element, rank: int) -> None:
    sizes = (2,) * rank
    for axis in range(1, rank):
        nested = s.array(element.content(*sizes))
        longer = element.content(*sizes[1:axis], 3, *sizes[axis + 1 :])
        s.j.java.lang.reflect.Array.set(nested, 1, Literal(longer))
        s.gives(s.j.ndarray.StdArrays.shapeOf(nested).asArray(), np.where(np.arange(rank) == axis, -1, 2))
