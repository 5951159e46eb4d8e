"""Each public way to read a tensor, or a slice of one. What is read goes into a new tensor, which can be observed."""

import math
from collections.abc import Callable, Iterable, Iterator

import jpype

from tfparity.bindings.java.driver import ndarrays
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java, offered, shape_of, tensor_type
from tfparity.bindings.java.driver.ndarrays import latin_1, library, sizes, to_tensor, word
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw

Take = Callable[[Driver, Foreign, str], Foreign]


def _collected(source: Foreign, dtype: str, objects: Iterable[Foreign]) -> Foreign:
    buffer = ndarrays.blank(dtype, math.prod(sizes(source)))
    for index, item in enumerate(objects):
        buffer.setObject(item, jpype.JLong(index))
    return to_tensor(dtype, sizes(source), buffer)


def _iterated(sequence: Foreign) -> Iterator[Foreign]:
    iterator = sequence.iterator()
    while raw(iterator).hasNext():
        yield iterator.next()


def _objects(source: Foreign) -> Iterator[Foreign]:
    return (source.getObject(index) for index in ndarrays.coordinates(sizes(source)))


def _primitives(d: Driver, source: Foreign, dtype: str) -> Foreign:
    buffer = ndarrays.blank(dtype, math.prod(sizes(source)))
    for position, index in enumerate(ndarrays.coordinates(sizes(source))):
        getattr(buffer, f"set{word(dtype)}")(getattr(source, f"get{word(dtype)}")(index), jpype.JLong(position))
    return to_tensor(dtype, sizes(source), buffer)


def _to_buffer(d: Driver, source: Foreign, dtype: str, buffer: Foreign | None = None) -> Foreign:
    buffer = ndarrays.blank(dtype, math.prod(sizes(source))) if buffer is None else buffer
    getattr(source, d.release.copy_to_buffer)(buffer)
    return to_tensor(dtype, sizes(source), buffer)


def _to_nio(d: Driver, source: Foreign, dtype: str) -> Foreign:
    memory = ndarrays.direct(dtype, math.prod(sizes(source)))
    return _to_buffer(d, source, dtype, library("buffer.DataBuffers").of(memory))


def _to_ndarray(d: Driver, source: Foreign, dtype: str) -> Foreign:
    buffer = ndarrays.blank(dtype, math.prod(sizes(source)))
    source.copyTo(library("NdArrays").wrap(source.shape(), buffer))
    return to_tensor(dtype, sizes(source), buffer)


def _to_nested(d: Driver, source: Foreign, dtype: str) -> Foreign:
    kind = [java("java.lang.String")] if dtype == "string" else []
    copy = getattr(library("StdArrays"), f"array{len(sizes(source))}dCopyOf")(source, *kind)
    return _collected(source, dtype, _objects(library("StdArrays").ndCopyOf(copy)) if all(sizes(source)) else ())


def _by_rows(d: Driver, source: Foreign, dtype: str, rows: Iterable[Foreign]) -> Foreign:
    buffer = ndarrays.blank(dtype, math.prod(sizes(source)))
    for index, row in enumerate(rows):
        getattr(row, d.release.copy_to_buffer)(buffer.offset(jpype.JLong(index * math.prod(sizes(source)[1:]))))
    return to_tensor(dtype, sizes(source), buffer)


def _get_rows(d: Driver, source: Foreign, dtype: str) -> Foreign:
    return _by_rows(d, source, dtype, (source.get(ndarrays.at(index)) for index in range(sizes(source)[0])))


def _flattened(d: Driver, source: Foreign, dtype: str) -> Foreign:
    return _collected(source, dtype, _objects(offered(source, "withShape")(shape_of([math.prod(sizes(source))]))))


def _raw(d: Driver, source: Foreign, dtype: str) -> Foreign:
    data = source.asRawTensor().data()
    return to_tensor(dtype, sizes(source), data if dtype == "uint8" else getattr(data, f"as{word(dtype)}s")())


TAKES: dict[str, Take] = {
    "getObject": lambda d, source, dtype: _collected(source, dtype, _objects(source)),
    "getPrimitive": _primitives,
    "copyTo-DataBuffer": _to_buffer,
    "copyTo-nio": _to_nio,
    "copyTo-NdArray": _to_ndarray,
    "StdArrays.arrayCopyOf": _to_nested,
    "scalars": lambda d, source, dtype: _collected(
        source, dtype, (s.getObject(ndarrays.at()) for s in _iterated(source.scalars()))
    ),
    "elements": lambda d, source, dtype: _by_rows(d, source, dtype, _iterated(source.elements(jpype.JInt(0)))),
    "get-rows": _get_rows,
    "streamOfObjects": lambda d, source, dtype: _collected(
        source, dtype, _iterated(offered(source, "streamOfObjects")())
    ),
    "withShape": _flattened,
    "RawTensor.data": _raw,
    "using-Charset": lambda d, source, dtype: tensor_type(dtype).tensorOf(latin_1(), source.using(latin_1())),
    "asBytes": lambda d, source, dtype: tensor_type(dtype).tensorOfBytes(source.asBytes()),
}
