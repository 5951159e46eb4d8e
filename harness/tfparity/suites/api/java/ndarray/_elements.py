"""The library has each class once for every type of element. Here are those types, and content for them."""

import math
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfparity.suites.api._calls import Literal, named
from tfparity.suites.api.java._script import Script


class Element(Struct, frozen=True):
    word: str
    """As in `getFloat` and `ofFloats`."""
    dtype: str

    @property
    def box(self) -> str:
        return f"java.lang.{ {'Int': 'Integer', 'Object': 'String'}.get(self.word, self.word) }"

    @property
    def primitive(self) -> bool:
        return self.word != "Object"

    def content(self, *shape: int, start: int = 0) -> NDArray[Any]:
        """Up to 113 distinct numbers, of both signs and not 0; or truth values with no short period."""
        count = np.arange(start, start + math.prod(shape)).reshape(shape)
        if self.dtype == "bool":
            return np.asarray((count * count * 7 + count * 3) % 11 < 5)
        numbers = np.asarray((count % 113 + 1) * (1 - count % 3 // 2 * 2))
        return (
            numbers.astype(self.dtype) if self.primitive else np.asarray(np.char.add("s", numbers.astype(str)), object)
        )

    def blank(self, *shape: int) -> NDArray[Any]:
        return np.zeros(shape, self.dtype) if self.primitive else np.full(shape, "-", object)

    def other(self, item: Any) -> Any:
        """An element that is not this one."""
        return "other" if not self.primitive else not item if self.dtype == "bool" else 120

    def one(self, item: Any) -> Any:
        """As an argument of this very type."""
        return Literal(np.asarray(item, self.dtype)) if self.primitive else str(item)

    def get(self, holder: Any, where: Any) -> Any:
        return named(holder, f"get{self.word}")(where)

    def set(self, holder: Any, item: Any, where: Any) -> Any:
        return named(holder, f"set{self.word}")(self.one(item), where)


NUMBERS = {
    word: Element(word, dtype)
    for word, dtype in zip(
        ("Float", "Double", "Int", "Long", "Short", "Byte"),
        ("float32", "float64", "int32", "int64", "int16", "int8"),
        strict=True,
    )
}
PRIMITIVES = NUMBERS | {"Boolean": Element("Boolean", "bool")}
ELEMENTS = PRIMITIVES | {"Object": Element("Object", "object")}


def shape(s: Script, *sizes: int) -> Any:
    return s.j.ndarray.Shape.of(list(sizes))


def heap(s: Script, content: NDArray[Any]) -> Any:
    """The usual `DataBuffer`."""
    return s.j.ndarray.buffer.DataBuffers.of(Literal(content.ravel()), False, False)


def boxed(s: Script, element: Element, content: NDArray[Any]) -> Any:
    """A buffer of objects, such as a `DataBuffer<Float>`, which is no `FloatDataBuffer`."""
    buffer = s.j.ndarray.buffer.DataBuffers.ofObjects(element.box, content.size)
    for index, item in enumerate(content.flat):
        buffer.setObject(element.one(item), index)
    return buffer


def both(s: Script, element: Element, content: NDArray[Any]) -> list[Any]:
    """In a buffer of each kind that the library tells apart."""
    return [heap(s, content), boxed(s, element, content)]


def dense(s: Script, content: NDArray[Any], buffer: Any = None) -> Any:
    return s.j.ndarray.NdArrays.wrap(shape(s, *content.shape), buffer or heap(s, content))


def holds(s: Script, buffer: Any, expected: NDArray[Any], label: str) -> None:
    s.gives(s.j.ndarray.NdArrays.wrap(shape(s, expected.size), buffer), expected.ravel(), label)


def sliced(s: Script, array: Any, *key: int | slice) -> Any:
    """As NumPy's subscript, within the bounds."""
    indices = s.j.ndarray.index.Indices
    return array.slice(
        [indices.at(k) if isinstance(k, int) else indices.slice(k.start, k.stop, k.step or 1) for k in key]
    )
