"""`DataBuffer`s: each type of element in each kind of storage, read, written, copied and compared."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfparity.suites.api._calls import Literal, named
from tfparity.suites.api.java._script import Script, script
from tfparity.suites.api.java.ndarray._elements import (
    ELEMENTS,
    NUMBERS,
    PRIMITIVES,
    Element,
    boxed,
    heap,
    holds,
)

SIZE = 6


def _nio(s: Script, element: Element, content: NDArray[Any]) -> Any:
    return s.j.ndarray.buffer.DataBuffers.of(named(s.j.java.nio, f"{element.word}Buffer").wrap(Literal(content)))


def _direct(s: Script, element: Element, content: NDArray[Any]) -> Any:
    memory = s.j.java.nio.ByteBuffer.allocateDirect(content.nbytes)
    memory = memory if element.word == "Byte" else named(memory, f"as{element.word}Buffer")()
    return s.j.ndarray.buffer.DataBuffers.of(memory).write(Literal(content))


def _viewed(element: Element, data: Any) -> Any:
    return data if element.word == "Byte" else named(data, f"as{element.word}s")()


def _native(s: Script, element: Element, content: NDArray[Any]) -> Any:
    return _viewed(element, s.held(s.t.host(content.view(np.uint8))).asRawTensor().data())


def _laid_out(s: Script, element: Element, content: NDArray[Any]) -> Any:
    """By a layout of the user's own, which takes two places for an element and leaves the second alone."""
    methods = {
        f"read{element.word}": lambda buffer, index: element.get(buffer, index),
        f"write{element.word}": lambda buffer, item, index: named(buffer, f"set{element.word}")(item, index) and None,
        "scale": lambda: 2,
    }
    interface = f"org.tensorflow.ndarray.buffer.layout.{element.word * element.primitive}DataLayout"
    return s.j.implement(interface, methods).applyTo(heap(s, np.stack([content, content[::-1]], 1)))


def _bits(s: Script, element: Element, content: NDArray[Any], read_only: bool = False) -> Any:
    bits = s.j.java.util.BitSet.valueOf(Literal(np.packbits(content, bitorder="little").view(np.int8)))
    return s.j.ndarray.impl.buffer.misc.MiscDataBufferFactory.create(bits, content.size, read_only)


def _flags(s: Script, element: Element, content: NDArray[Any], read_only: bool = False) -> Any:
    return s.j.ndarray.impl.buffer.misc.MiscDataBufferFactory.create(Literal(content), read_only)


# The last two are what the library falls back on in a JVM without `Unsafe`.
_STORAGES: dict[str, tuple[Callable[[Script, Element, NDArray[Any]], Any], Any]] = {
    "heap": (lambda s, element, content: heap(s, content), ELEMENTS),
    "nio": (_nio, NUMBERS),
    "direct": (_direct, NUMBERS),
    "native": (_native, PRIMITIVES),
    "layout": (_laid_out, ELEMENTS),
    "boxed": (boxed, PRIMITIVES),
    "bits": (_bits, ["Boolean"]),
    "flags": (_flags, ["Boolean"]),
}
Stored = tuple[Element, str]
_STORED = {f"{word}/{name}": (ELEMENTS[word], name) for name, (_, words) in _STORAGES.items() for word in words}
_TYPED = {name: stored for name, stored in _STORED.items() if stored[1] != "boxed"}
_PAIRS = {
    f"{word}/{one}-{other}": (element, one, other)
    for (word, element), one, other in itertools.product(ELEMENTS.items(), _STORAGES, _STORAGES)
    if word in _STORAGES[one][1] and word in _STORAGES[other][1]
    # A direct buffer runs the code of any other of `java.nio`, except as the destination of a copy.
    if one != "direct"
}


def _buffer(s: Script, element: Element, storage: str, content: NDArray[Any]) -> Any:
    return _STORAGES[storage][0](s, element, content)


@script("ndarray.DataBuffer.access", "A DataBuffer reads or writes the wrong elements", stored=_TYPED)
def elements_stay_where_they_are_put(s: Script, stored: Stored) -> None:
    element, content = stored[0], stored[0].content(SIZE)
    buffer = _buffer(s, *stored, content.copy())
    s.gives(buffer.size(), SIZE)
    s.gives(buffer.isReadOnly(), False)
    for index in (0, 2, SIZE - 1):
        s.gives(element.get(buffer, index), content[index])
        content[index] = element.other(content[index])
        s.gives(element.set(buffer, content[index], index).getObject(index), content[index])
    content[1] = element.other(content[1])
    holds(s, buffer.setObject(element.one(content[1]), 1), content, "after single writes")

    for view, part in (
        (buffer.offset(2), content[2:]),
        (buffer.narrow(4), content[:4]),
        (buffer.slice(1, 3), content[1:4]),
    ):
        s.gives(view.size(), len(part))
        part[1] = element.other(part[1]) if element.dtype == "bool" else element.content(1, start=len(part) + 50)[0]
        element.set(view, part[1], 1)
        holds(s, view, part, "view")
    holds(s, buffer, content, "after writes to views")
    for empty in (
        buffer.offset(SIZE),
        buffer.narrow(0),
        buffer.slice(SIZE, 0),
        buffer.narrow(SIZE).offset(0).offset(SIZE),
    ):
        s.gives(empty.size(), 0)


@script("ndarray.DataBuffer.bulk", "A DataBuffer reads into or writes from an array wrongly", stored=_TYPED)
def arrays_go_in_and_out(s: Script, stored: Stored) -> None:
    element, content = stored[0], stored[0].content(SIZE)
    if stored[1] == "flags":
        s.blame("ndarray-fallback-buffers")
    buffer = _buffer(s, *stored, content)
    whole, wider = s.array(element.blank(SIZE)), s.array(expected := element.blank(SIZE))
    s.gives(buffer.read(whole).size(), SIZE)
    s.gives(whole, content, "read")
    buffer.offset(1).read(wider, 2, 3).read(wider, SIZE, 0)
    s.gives(wider, np.concatenate([expected[:2], content[1:4], expected[5:]]), "read in part")
    others = element.content(SIZE, start=21)
    buffer.offset(1).write(Literal(others), 2, 3)
    holds(s, buffer, np.concatenate([content[:1], others[2:5], content[4:]]), "written in part")
    s.gives(s.j.java.util.Objects.isNull(buffer.write(Literal(others))), False, "write returns null")
    holds(s, buffer, others, "written")


@script("ndarray.DataBuffer.bounds", "A DataBuffer takes a position or size that lies outside it", stored=_TYPED)
def what_lies_outside_is_refused(s: Script, stored: Stored) -> None:
    element, content = stored[0], stored[0].content(SIZE + 2)
    if stored[1] in ("bits", "flags"):
        s.blame("ndarray-fallback-buffers")
    # What a missing check would touch belongs to the whole, and not to a stranger.
    whole = _buffer(s, *stored, content)
    buffer, item = whole.slice(1, SIZE), element.other(content[0])
    for index in (-1, SIZE):
        s.refuses(f"get {index}", lambda: element.get(buffer, index), "IndexOutOfBounds")
        s.refuses(f"set {index}", lambda: element.set(buffer, item, index), "IndexOutOfBounds")
    for name, numbers in (("offset", [(-1,), (7,)]), ("narrow", [(-1,), (7,)]), ("slice", [(-1, 2), (1, -1), (3, 4)])):
        for given in numbers:
            s.refuses(f"{name}{given}", lambda: named(buffer, name)(*given), "IllegalArgument")
    for name, overrun in (("read", "BufferUnderflow"), ("write", "BufferOverflow")):
        move, three = named(buffer, name), Literal(element.blank(3))
        s.refuses(f"{name} too many", lambda: move(Literal(element.blank(SIZE + 1))), overrun)
        for span in ((-1, 1), (4, 0), (0, -1), (2, 2)):
            s.refuses(f"{name}{span}", lambda: move(three, *span), "IndexOutOfBounds")
    s.refuses("copy to itself", lambda: buffer.copyTo(buffer, 1), "IllegalArgument")
    s.refuses("copy to a shorter one", lambda: buffer.copyTo(heap(s, element.blank(2)), 3), "BufferOverflow")
    s.refuses("copy too many", lambda: buffer.copyTo(heap(s, element.blank(9)), SIZE + 1), "BufferUnderflow")
    holds(s, whole, content, "afterwards")


@script(
    "ndarray.DataBuffer.copyTo",
    "DataBuffer.copyTo puts elements in the wrong place",
    pair=_PAIRS,
    span=("whole", "part"),
)
def a_copy_lands_where_it_is_sent(s: Script, pair: tuple[Element, str, str], span: str) -> None:
    element, source, destination = pair
    content, before = element.content(SIZE), element.content(SIZE, start=21)
    one, other = _buffer(s, element, source, content), _buffer(s, element, destination, before)
    if source in ("heap", "native") and destination in ("heap", "nio", "direct") and element.word in NUMBERS:
        s.blame("ndarray-raw-copy-to-nio")
    if span == "whole":
        s.gives(one.copyTo(other, SIZE).size(), SIZE)
        holds(s, other, content, "destination")
        s.gives(other.equals(heap(s, content)), True)
    else:
        s.gives(one.slice(1, 4).copyTo(other.offset(2), 3).size(), 4)
        holds(s, other, np.concatenate([before[:2], content[1:4], before[5:]]), "destination")


@script("ndarray.DataBuffer.equals", "DataBuffers are not compared by their elements", pair=_PAIRS)
def buffers_are_equal_when_their_elements_are(s: Script, pair: tuple[Element, str, str]) -> None:
    element, first, second = pair
    content = element.content(4)
    one, same = _buffer(s, element, first, content), _buffer(s, element, second, content)
    others = [content.copy(), content.copy()]
    others[0][0], others[1][-1] = element.other(content[0]), element.other(content[-1])
    unlike = [_buffer(s, element, second, other) for other in others]
    s.equal(one, same, *unlike, same.narrow(3))
    s.hashed_alike(one, same)
    s.gives(
        one.equals(heap(s, ELEMENTS["Int" if element.word != "Int" else "Long"].content(4))),
        False,
        "equals numbers of another type",
    )
    s.gives(one.offset(1).equals(unlike[0].offset(1)), True, "equals, past the difference")
    s.gives(one.offset(1).equals(unlike[1].offset(1)), False, "equals, with the difference")


@script("ndarray.DataBuffer.ofArrays", "Buffers of arrays are not compared by content", element=ELEMENTS)
def elements_that_are_arrays_are_compared_deeply(s: Script, element: Element) -> None:
    def rows(last: int) -> Any:
        # The first is null, from which the kind of element cannot be told.
        buffer = s.j.ndarray.buffer.DataBuffers.ofObjects("java.lang.Object", 4).offset(1)
        return buffer.setObject(Literal(element.content(2)), 1).setObject(Literal(element.content(last)), 2)

    one, same = rows(3), rows(3)
    s.equal(one, same, rows(4), rows(3).setObject(Literal(element.content(1)), 0))
    s.hashed_alike(one, same)


@script(
    "ndarray.DataBuffers", "DataBuffers.of ignores readOnly or makeCopy, or a new buffer is wrong", element=ELEMENTS
)
def a_factory_keeps_its_promises(s: Script, element: Element) -> None:
    buffers, content = s.j.ndarray.buffer.DataBuffers, element.content(3)
    changed = np.concatenate([content[:2], np.array([element.other(content[2])], content.dtype)])
    spread = buffers.of if element.primitive else buffers.ofObjects
    for flags, expected in (((False, True), content), ((False, False), changed), ((), changed)):
        element.set((buffers.of if flags else spread)(array := s.array(content), *flags), changed[2], 2)
        s.gives(array, expected, "the array")
    _is_read_only(s, element, buffers.of(Literal(content), True, False))
    new = functools.partial(named(buffers, f"of{element.word}s"), *[element.box] * (not element.primitive))
    s.gives(new(0).size(), 0)
    s.gives(element.get(new(2), 1), element.blank()[()] if element.primitive else None)
    for size in (-1, 2**31):
        s.refuses(f"size {size}", lambda: new(size), "IllegalArgument")


@script("ndarray.DataBuffer.readOnly", "A read-only buffer can be written", make={"bits": _bits, "flags": _flags})
def a_fallback_buffer_can_be_read_only(s: Script, make: Any) -> None:
    s.blame("ndarray-fallback-buffers")
    element = ELEMENTS["Boolean"]
    _is_read_only(s, element, make(s, element, element.content(3), True))


def _is_read_only(s: Script, element: Element, buffer: Any) -> None:
    content = element.content(2, start=5)
    s.gives(buffer.offset(1).isReadOnly(), True)
    s.refuses("set", lambda: element.set(buffer, content[0], 0), "ReadOnlyBuffer")
    s.refuses("write", lambda: buffer.write(Literal(content)), "ReadOnlyBuffer")
    s.refuses("copyTo", lambda: heap(s, content).copyTo(buffer, 2), "ReadOnlyBuffer")


@script("ndarray.DataBufferWindow", "A window shows the wrong part of its buffer", element=PRIMITIVES)
def a_window_slides(s: Script, element: Element) -> None:
    content = element.content(SIZE)
    window = heap(s, content).window(2)
    s.gives(window.size(), 2)
    for move, step, start in (("slide", 0, 0), ("slideTo", 4, 4), ("slide", -3, 1), ("slideTo", 0, 0)):
        s.gives(named(window, move)(step).offset(), start)
        holds(s, window.buffer(), content[start : start + 2], f"at {start}")
    for start in (-1, 5):
        s.refuses(f"slideTo {start}", lambda: window.slideTo(start), "IndexOutOfBounds")
    s.refuses("window of a layout", lambda: _laid_out(s, element, content).window(2), "UnsupportedOperation")


@script(
    "ndarray.ByteDataBuffer.as",
    "A view of bytes as wider elements is wrong",
    element={word: element for word, element in PRIMITIVES.items() if word != "Byte"},
    storage=("nio", "native", "layout"),
)
def bytes_can_be_seen_as_other_elements(s: Script, element: Element, storage: str) -> None:
    content, byte = element.content(3), ELEMENTS["Byte"]
    # A buffer of `java.nio` is big-endian until it is told otherwise.
    data = (content.byteswap() if storage == "nio" else content).view(np.int8)
    buffer = _buffer(s, byte, storage, data)
    if storage == "layout":
        s.refuses("view", lambda: _viewed(element, buffer), "IllegalState")
    else:
        holds(s, _viewed(element, buffer.offset(content.itemsize)), content[1:], "view")


@script(
    "ndarray.DataLayouts", "A layout that the library ships stores the wrong bits", layout=("FLOAT16", "BOOL", "UTF_16")
)
def a_shipped_layout_stores_what_numpy_does(s: Script, layout: str) -> None:
    layouts = s.j.ndarray.buffer.layout.DataLayouts
    if layout == "UTF_16":
        stored = s.j.ndarray.buffer.DataBuffers.ofObjects(Literal(np.zeros((2, 0), np.int8)))
        texts = layouts.ofStrings(s.j.java.nio.charset.StandardCharsets.UTF_16LE()).applyTo(stored)
        s.gives(texts.setObject("ab", 1).getObject(1), "ab")
        s.gives(stored.getObject(1), np.frombuffer("ab".encode("utf-16le"), np.int8))
        return
    if layout == "BOOL":
        content, bits = np.array([True, False, True]), np.array([1, 0, 1], np.int8)
    else:
        edges = [0.0, -0.0, 1.0, -2.5, 65504, 6.1035e-5, 6.0976e-5, 6e-8, -1.2e-7, 3e-6, np.inf, -np.inf, 0.333]
        content = np.array(edges, np.float16).astype(np.float32)
        bits = content.astype(np.float16).view(np.int16)
    stored = heap(s, np.zeros_like(bits))
    holds(s, named(layouts, layout)().applyTo(stored).write(Literal(content)), content, "read back")
    holds(s, stored, bits, "stored")
