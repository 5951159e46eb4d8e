"""Sparse `NdArray`s and tensors hold what their dense form does, however they are made and read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.suites.api._calls import named
from tfparity.suites.api.java._script import Script, script
from tfparity.suites.api.java.ndarray._elements import (
    ELEMENTS,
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

SHAPE = (2, 3, 2)
PLACES = np.array([[0, 0, 1], [0, 2, 0], [1, 0, 0], [1, 1, 1], [1, 2, 1]])


def _filler(element: Element, usual: bool) -> Any:
    """What stands where no value is given."""
    blank = element.blank()[()]
    return blank if usual or not element.primitive else element.other(blank)


def _content(element: Element, filler: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The values, and the dense form."""
    values = np.full(len(PLACES), not filler) if element.dtype == "bool" else element.content(len(PLACES))
    whole = np.full(SHAPE, filler, values.dtype)
    whole[tuple(PLACES.T)] = values
    return values, whole


def _of(
    s: Script, element: Element, places: NDArray[Any], values: NDArray[Any], filler: Any = None, sizes: Any = SHAPE
) -> Any:
    arrays, parts = s.j.ndarray.NdArrays, (dense(s, places), dense(s, values))
    if not element.primitive:
        return arrays.sparseOfObjects(element.box, *parts, filler or "-", shape(s, *sizes))
    return arrays.sparseOf(*parts, *([] if filler is None else [element.one(filler)]), shape(s, *sizes))


def _usual(s: Script, element: Element) -> tuple[Any, NDArray[Any]]:
    values, whole = _content(element, _filler(element, True))
    return _of(s, element, PLACES, values), whole


def _is_read_only(s: Script, element: Element, array: Any, whole: NDArray[Any]) -> None:
    first, item = [0] * whole.ndim, whole.flat[1]
    s.refuses("set one", lambda: element.set(array, item, first), "ReadOnlyBuffer")
    s.refuses("setObject", lambda: array.setObject(element.one(item), first), "ReadOnlyBuffer")
    s.refuses("set", lambda: array.set(dense(s, whole), []), "ReadOnlyBuffer")


@script("ndarray.SparseNdArray", "A sparse NdArray does not hold its dense form", element=ELEMENTS, usual=(True, False))
def every_way_to_read_gives_the_dense_form(s: Script, element: Element, usual: bool) -> None:
    filler = _filler(element, usual)
    values, whole = _content(element, filler)
    array = _of(s, element, PLACES, values, None if usual else filler)
    s.gives(array, whole, "scalars")
    for place in ([1, 1, 1], [1, 1, 0]):
        s.gives(element.get(array, place), whole[tuple(place)])
    s.gives(array.toDense(), whole)
    s.gives(array.getIndices(), PLACES)
    s.gives(array.getValues(), values)
    s.gives(array.getDefaultValue(), filler)
    s.gives(array.getDefaultArray(), np.asarray(filler, values.dtype))
    s.says(array, str(len(PLACES)), str(list(SHAPE)))
    s.gives(array.copyTo(buffer := heap(s, element.content(*SHAPE))).size(), whole.size)
    holds(s, buffer, whole, "copied to a buffer")
    s.gives(array.copyTo(copy := dense(s, element.content(*SHAPE))).size(), whole.size)
    s.gives(copy, whole, "copied to a dense array")
    array.copyTo(copy := _of(s, element, PLACES[:1], values[:1], None if usual else filler))
    s.gives(copy, whole, "copied to a sparse array")
    order = [3, 0, 4, 2, 1]
    s.gives(_of(s, element, PLACES[order], values[order], filler).sortIndicesAndValues(), whole)
    _is_read_only(s, element, array, whole)
    s.refuses("too few coordinates", lambda: array.getObject([0]), "IllegalRank")
    s.refuses("too many coordinates", lambda: array.get([0, 0, 0, 0]), "IndexOutOfBounds")
    s.refuses("elements past the rank", lambda: array.elements(3), "IllegalArgument")
    s.refuses("withShape", lambda: array.withShape(shape(s, whole.size)), "UnsupportedOperation")
    s.refuses("too few values", lambda: _of(s, element, PLACES, values[1:]), "IllegalArgument")
    s.refuses("too few columns", lambda: _of(s, element, PLACES[:, 1:], values), "IllegalArgument")


@script(
    "ndarray.SparseNdArray.create",
    "A sparse NdArray made from a dense one is wrong",
    element=ELEMENTS,
    usual=(True, False),
)
def a_dense_form_can_be_made_sparse(s: Script, element: Element, usual: bool) -> None:
    filler = _filler(element, usual)
    values, whole = _content(element, filler)
    factory = named(s.j.ndarray.impl.sparse, f"{element.word * element.primitive}SparseNdArray")
    kind, given = [element.box] * (not element.primitive), [] if usual else [element.one(filler)]
    sizes = shape(s, *SHAPE)
    space = s.j.ndarray.impl.dimension.DimensionalSpace.create(sizes)
    for array in (
        factory.create(*kind, dense(s, whole), *given),
        factory.create(*kind, heap(s, whole), *given, sizes),
        factory.create(*kind, heap(s, whole), *given, space),
        factory.create(*kind, *given, space).fromDense(dense(s, whole)),
        factory.create(*kind, *given, space).copyFrom(heap(s, whole)),
    ):
        s.gives(array, whole)
        # For objects the usual filler is null, so that every element is a value.
        s.gives(array.getValues(), values if element.primitive or not usual else whole.ravel())


@script("ndarray.SparseNdArray.equals", "Sparse NdArrays are not compared by their elements", element=ELEMENTS)
def sparse_arrays_are_equal_when_their_parts_are(s: Script, element: Element) -> None:
    values, whole = _content(element, _filler(element, True))
    other, moved = values.copy(), PLACES.copy()
    other[-1], moved[-1, -1] = element.other(values[-1]), 0
    one, same = _of(s, element, PLACES, values), _of(s, element, PLACES, values)
    unlike = (
        _of(s, element, PLACES, other),
        _of(s, element, moved, values),
        _of(s, element, PLACES, values, None, (3, 3, 2)),
    )
    s.equal(one, same, *unlike)
    s.equal(one, dense(s, whole), dense(s, whole[::-1]))
    s.hashed_alike(one, same)
    s.equal(one.get([1]), same.get([1]), same.get([0]), unlike[0].get([1]), same.get([1, 0]))
    s.gives(one.get([1]).equals(dense(s, whole[1])), True)
    s.hashed_alike(one.get([1]), same.get([1]))


@script("ndarray.SparseNdArray.defaults", "Sparse NdArrays with different default values are taken for equal")
def the_default_value_is_part_of_the_content(s: Script) -> None:
    element = ELEMENTS["Float"]
    one, other = (_of(s, element, PLACES, element.content(len(PLACES)), filler) for filler in (0.0, 7.0))
    s.gives(one.equals(other), False)


@script(
    "ndarray.SparseNdArray.boxed",
    "A sparse NdArray cannot be copied to or from a buffer of boxed elements",
    element=PRIMITIVES,
    way=("copyTo", "copyFrom"),
)
def any_buffer_of_its_element_will_do(s: Script, element: Element, way: str) -> None:
    array, whole = _usual(s, element)
    buffer = boxed(s, element, whole[::-1])
    named(array, way)(buffer)
    s.gives(dense(s, whole, buffer) if way == "copyTo" else array, whole if way == "copyTo" else whole[::-1], "copy")


@script("ndarray.SparseSlice", "A slice of a sparse NdArray has the wrong elements", element=ELEMENTS)
def a_slice_holds_what_numpys_does(s: Script, element: Element) -> None:
    array, whole = _usual(s, element)
    key = (1, slice(0, 3, 2))
    view = sliced(s, array, *key)
    s.gives(view, whole[key])
    s.gives(element.get(view, [1, 1]), whole[key][1, 1])
    s.gives(sliced(s, array.get([1]), slice(1, 3)), whole[1, 1:])
    s.gives(array.get([1, 1, 1]), whole[1, 1, 1, ...])
    s.gives(view.getDefaultArray(), np.asarray(_filler(element, True), whole.dtype))
    _is_read_only(s, element, view, whole[key])
    s.refuses("elements past the rank", lambda: view.elements(2), "IllegalArgument")
    for buffer in both(s, element, whole):
        s.refuses("copyFrom", lambda: view.copyFrom(buffer), "ReadOnlyBuffer")


@script(
    "ndarray.SparseSlice.get",
    "get on a slice of a sparse NdArray gives one element in place of a row",
    element=ELEMENTS,
)
def a_slice_has_rows(s: Script, element: Element) -> None:
    array, whole = _usual(s, element)
    s.gives(array.get([1]).get([2]), whole[1, 2])


@script(
    "ndarray.SparseSlice.copyTo",
    "A slice of a sparse NdArray cannot be copied",
    element=ELEMENTS,
    way=("buffer", "array"),
)
def a_slice_can_be_copied(s: Script, element: Element, way: str) -> None:
    array, whole = _usual(s, element)
    view, buffer = array.get([1]), heap(s, element.blank(*SHAPE[1:]))
    copy = dense(s, whole[1], buffer)
    view.copyTo(buffer if way == "buffer" else copy)
    s.gives(copy, whole[1], "copy")


# The elements that Java gives each tensor type.
_TENSORS = {
    **dict.fromkeys(("float32", "float16", "bfloat16"), "Float"),
    **{"float64": "Double", "int32": "Int", "int64": "Long", "uint8": "Byte", "uint16": "Short", "bool": "Boolean"},
    "string": "Object",
}


@script("SparseTensor", "A sparse tensor does not hold its dense form", dtype=tuple(_TENSORS))
def a_sparse_tensor_is_its_three_parts(s: Script, dtype: str) -> None:
    element = ELEMENTS[_TENSORS[dtype]]
    values, whole = _content(element, _filler(element, True) if element.primitive else "")
    if dtype.startswith("uint"):
        values, whole = abs(values), abs(whole)
    given = [s.held(s.t.host(part, kind)) for part, kind in ((PLACES, "int64"), (values, dtype), (SHAPE, "int64"))]
    tensor = s.j.SparseTensor.of(*given)
    for answer, expected in ((tensor.isSparse(), True), (given[1].isSparse(), False)):
        s.gives(answer, expected)
    s.gives(tensor.dataType().equals(given[1].dataType()), True, "dataType")
    s.gives(tensor.type().equals(given[1].type()), True, "type")
    if element.primitive:
        size = 2 if dtype.endswith("float16") else values.itemsize
        s.gives(tensor.numBytes(), PLACES.nbytes + 8 * len(SHAPE) + size * len(values))
    s.refuses("asRawTensor", tensor.asRawTensor, "UnsupportedOperation")
    for part in given:
        part.close()
    s.gives(sliced(s, tensor.asTypedTensor(), slice(0, 2)), whole, "after its parts were closed")
    s.gives(tensor.indices(), PLACES)
    s.gives(tensor.denseShape(), np.array(SHAPE))
    s.gives(sliced(s, tensor.values(), slice(0, len(values))), values, "values")
    tensor.close()
    s.refuses("a part, after the tensor was closed", lambda: given[0].numBytes(), "IllegalState")


@script("SparseTensor.of", "SparseTensor.of takes parts that do not fit each other")
def the_parts_must_fit(s: Script) -> None:
    values, sizes = np.ones(len(PLACES), np.float32), np.array(SHAPE)
    for label, parts in {
        "flat indices": (PLACES[:, 0], values, sizes),
        "a column of values": (PLACES, values[:, None], sizes),
        "a column of sizes": (PLACES, values, sizes[:, None]),
        "too few values": (PLACES, values[1:], sizes),
        "too few sizes": (PLACES, values, sizes[1:]),
    }.items():
        s.refuses(label, lambda: s.j.SparseTensor.of(*map(s.t.host, parts)), "IllegalArgument")
