"""What a SavedModel holds, read without TensorFlow. The numbers are those of the fields in TensorFlow's protos."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

FILE = "saved_model.pb"
ANY = "any model"
DTYPE = "a dtype"
"""Stands for any attribute that is one."""

DTYPES = dict(
    enumerate(
        """float32 float64 int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 bfloat16 qint16
        quint16 uint16 complex128 float16 resource variant uint32 uint64""".split(),  # noqa: SIM905
        1,
    )
)
"""By their numbers in `DataType`."""


def features(content: bytes) -> set[str]:
    """Each is a phrase that follows "the model has". Raises protobuf's `DecodeError`."""
    return {feature for graph in _fields(content)[2] for feature in _of_meta_graph(_fields(graph))}


def of_op(op: str, attribute: str = "", value: object = None) -> str:
    return f"the op {op}" + f" with {attribute}" * bool(attribute) + f" = {value}" * (value is not None)


def _of_meta_graph(meta_graph: dict[int, list[Any]]) -> Iterator[str]:
    yield ANY
    tags = _inside(meta_graph, 1)[4]
    yield from ["no tags"] * (not tags) + ["an empty tag"] * (b"" in tags)
    yield from (f"the collection {key}" for key, _ in _entries(meta_graph[4]))
    yield from ["assets"] * bool(meta_graph[6])
    for _, signature in _entries(meta_graph[5]):
        for _, tensor in _entries(signature[1]):
            yield from ["an input of unknown rank"] * any(_inside(tensor, 3)[3])
        for _, tensor in _entries(signature[2]):
            yield from (f"an output of dtype {DTYPES.get(dtype)}" for dtype in tensor[2])
    graph = _inside(meta_graph, 2)
    in_functions = (node for function in _inside(graph, 2)[1] for node in _fields(function)[3])
    for node in map(_fields, (*graph[1], *in_functions)):
        op = _text(b"".join(node[2]))
        yield of_op(op)
        # A constant's value can be most of the file.
        for name, value in _entries(node[5]) if op != "Const" else ():
            yield of_op(op, name)
            given = (*map(_text, value[2]), *map(_signed, value[3]), *map(bool, value[5]))
            yield from (of_op(op, name, one) for one in given)
            yield from (of_op(op, DTYPE, DTYPES.get(one)) for one in value[6])


def _fields(message: bytes) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for field in UnknownFieldSet(Empty.FromString(message)):
        found[field.field_number].append(field.data)
    return found


def _inside(fields: dict[int, list[Any]], number: int) -> dict[int, list[Any]]:
    return _fields(b"".join(fields[number]))


def _entries(entries: list[bytes]) -> Iterator[tuple[str, dict[int, list[Any]]]]:
    return ((_text(b"".join(entry[1])), _inside(entry, 2)) for entry in map(_fields, entries))


def _text(content: bytes) -> str:
    return content.decode(errors="replace")


def _signed(number: int) -> int:
    return number - (number >> 63 << 64)
