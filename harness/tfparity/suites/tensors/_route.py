"""What a binding's table of routes holds. The table is `TABLE` in `_routes_<binding>.py`."""

import importlib
import importlib.util
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.cases.records import Traits

HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
COMPLEX = ("complex64", "complex128")
QUANTIZED = ("qint8", "quint8", "qint16", "quint16", "qint32")
PLAIN = (*FLOATS, *INTEGERS, *COMPLEX, "bool", "string")


class Route(Struct, frozen=True):
    """One public way to move data, which the binding's `routes.put` or `routes.take` knows by `name`."""

    name: str
    dtypes: tuple[str, ...]
    ranks: tuple[int, ...] = (0, 1, 2, 3, 4, 5)
    operand: bool = False
    """It makes or reads an operand, not a host tensor."""
    raw: bool = False
    """It moves bytes: halves stay halves, a NaN keeps its payload, and a string need not be UTF-8.
    On any other route a half travels as a float32."""
    nested: bool = False
    """It goes through nested arrays, which cannot tell the sizes that follow an empty dimension."""
    flat: bool = False
    """It takes the elements apart from the shape, and so must refuse too few of them."""
    converts: tuple[tuple[str, str], ...] = ()
    """Pairs of a given dtype and the narrower one that the route can round it to."""
    views: bool = False
    """It can read what `routes.view` returns."""


class Index(Struct, frozen=True):
    """An index that the binding has a name for, and what it selects."""

    name: str
    arguments: tuple[int, ...]
    selects: Any


class Table(Struct, frozen=True):
    puts: tuple[Route, ...]
    takes: tuple[Route, ...]
    zeros: tuple[Route, ...] = ()
    """Ways for `routes.allocate` to make a tensor that promises zeros."""
    blanks: tuple[Route, ...] = ()
    """Those that promise only a dtype and a shape."""
    calls: tuple[str, ...] = ()
    """Ways for `routes.call` to run a session, beside the usual one."""
    indices: tuple[Index, ...] = ()
    hosts_are_operands: bool = False
    """An eager op takes a host tensor as it is."""
    overrunning: tuple[str, ...] = ()
    """Slices to which a write reads past the end of its source."""
    overreading: tuple[str, ...] = ()
    """Slices that reach outside the array's memory."""
    deliberate: Mapping[str, Callable[[Traits], bool]] = {}
    """Why the binding is right to differ somewhere, with the test for those variants. They are left out."""


def tables() -> Iterator[tuple[str, Table]]:
    for binding in BINDINGS:
        module = f"{__package__}._routes_{binding}"
        if importlib.util.find_spec(module):
            yield binding, importlib.import_module(module).TABLE
