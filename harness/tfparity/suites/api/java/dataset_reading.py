"""The other ways to read a `Dataset`: several components, iterators, optionals, and files that the case writes."""

import gzip
from typing import Any

import numpy as np

from tfparity.cases.arrays import to_array
from tfparity.suites.api._calls import named
from tfparity.suites.api.java._data import classes, reals
from tfparity.suites.api.java._script import Script, script

_ROWS, _LABELS = reals(3, 2), classes(3, count=9)
_TYPES = ["float32", "int32"]


def _pairs(s: Script) -> Any:
    return s.j.framework.data.Dataset.fromTensorSlices([_ROWS, _LABELS], _TYPES)


def _is(s: Script, components: Any, *expected: Any) -> None:
    s.gives(components.size(), len(expected))
    for index, content in enumerate(expected):
        s.gives(components.get(index), np.asarray(content), f"component {index}")


@script(
    "framework.data.iterator",
    "A Dataset's iterator gives the wrong elements",
    stage=("plain", "mapOneComponent", "mapAllComponents"),
)
def a_loop_sees_each_element_once(s: Script, stage: str) -> None:
    dataset, rows, labels = _pairs(s), _ROWS, _LABELS
    if stage != "plain":
        dataset = named(dataset, stage)(*[1] * ("One" in stage), lambda x: s.j.tf.math.neg(x))
        rows, labels = rows if "One" in stage else -rows, -labels
    elements = dataset.iterator()
    for row, label in zip(rows, labels, strict=True):
        s.gives(elements.hasNext(), True)
        _is(s, elements.next(), row, label)
    s.gives(elements.hasNext(), False)
    s.says(dataset.batch(2), "TFloat32", "TInt32", "[-1, 2]")


@script("framework.data.optional", "A DatasetOptional loses its components")
def an_optional_holds_its_components(s: Script) -> None:
    data, shapes = s.j.framework.data, [s.j.ndarray.Shape.of(3, 2), s.j.ndarray.Shape.of(3)]
    made = data.DatasetOptional.fromComponents([_ROWS, _LABELS], _TYPES, shapes)
    optional = data.DatasetOptional(made.getOpsInstance(), made.getOptionalVariant(), _TYPES, shapes)
    s.gives(optional.hasValue(), np.asarray(True))
    _is(s, optional.getValue(), _ROWS, _LABELS)


@script(
    "framework.data.fromStructure", "An iterator cannot be made to read another dataset of its structure", batch=(0, 2)
)
def an_iterator_reads_any_dataset_that_fits(s: Script, batch: int) -> None:
    data = s.j.framework.data
    first, second = (dataset.batch(batch) if batch else dataset for dataset in (_pairs(s), _pairs(s).skip(1)))
    made = data.DatasetIterator.fromStructure(first.getOpsInstance(), first.getOutputTypes(), first.getOutputShapes())
    start = made.makeInitializer(second)
    structure = first.getOutputTypes(), first.getOutputShapes()
    iterator = data.DatasetIterator(made.getOpsInstance(), made.getIteratorResource(), start, *structure)
    _is(s, iterator.getNext(), *(part[1:] if batch else part[1] for part in (_ROWS, _LABELS)))
    s.gives(iterator.getInitializer().equals(start), True, "its initializer")
    s.refuses("other shapes", lambda: made.makeInitializer(first.batch(3)), "IllegalArgument")
    other = data.Dataset.fromTensorSlices([_ROWS, _ROWS[:, 0]], ["float32"] * 2)
    s.refuses("other types", lambda: made.makeInitializer(other), "IllegalArgument")
    with s.t.graph():
        in_a_graph = _pairs(s)
        s.refuses("a loop in a graph", in_a_graph.iterator, "UnsupportedOperation")
    s.refuses("another environment", lambda: made.makeInitializer(in_a_graph), "IllegalArgument")


_LINES = [b"first", b"", b"a line too long to be stored inside the tensor"]


def _checksum(data: bytes) -> bytes:
    """CRC-32C, masked as in a TFRecord file."""
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    crc ^= 0xFFFFFFFF
    return (((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF).to_bytes(4, "little")


@script(
    "framework.data.files",
    "A Dataset misreads a file",
    kind=("textLineDataset", "tfRecordDataset"),
    compression={"plain": "", "gzip": "GZIP"},
)
def a_file_gives_its_lines_or_records(s: Script, kind: str, compression: str) -> None:
    parts = [part for line in _LINES for part in (len(line).to_bytes(8, "little"), line)]
    content = b"\n".join(_LINES) if kind == "textLineDataset" else b"".join(part + _checksum(part) for part in parts)
    content = gzip.compress(content, 0, mtime=0) if compression else content
    folder = s.t.step("folders.unpack", to_array([[b"data", content]]))
    file = s.j.java.io.File(s.held(folder), "data").getPath()
    elements = named(s.j.framework.data.Dataset, kind)(file, compression, 16).iterator()
    for line in _LINES:
        _is(s, elements.next(), np.array(line, object))
    s.gives(elements.hasNext(), False)
