"""Reads the compressed numbers and the signatures of ECMA-335, partition II, section 23.2."""

import io
from collections.abc import Callable
from typing import NamedTuple

PRIMITIVES = {
    **dict(enumerate(("void", "bool", "char", "sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong"), 1)),
    **{0x0C: "float", 0x0D: "double", 0x0E: "string", 0x16: "typedref", 0x18: "nint", 0x19: "nuint", 0x1C: "object"},
}
_POINTER, _REFERENCE, _VALUE, _CLASS, _VARIABLE, _ARRAY, _GENERIC = range(0x0F, 0x16)
_FUNCTION, _VECTOR, _METHOD_VARIABLE, _REQUIRED, _OPTIONAL = 0x1B, 0x1D, 0x1E, 0x1F, 0x20
_IS_GENERIC, _HAS_THIS = 0x10, 0x20
_TYPE_TABLES = (0x02, 0x01, 0x1B)


class Signature(NamedTuple):
    has_this: bool
    result: str
    parameters: tuple[str, ...]


class Blob(io.BytesIO):
    def byte(self) -> int:
        return self.read(1)[0]

    def unsigned(self) -> int:
        return self._compressed()[0]

    def signed(self) -> int:
        number, bits = self._compressed()
        return (number >> 1) - ((number & 1) << (bits - 1))

    def method(self, name_of: Callable[[int], str]) -> Signature:
        """`name_of` gives the name of a type's token."""
        convention = self.byte()
        if convention & _IS_GENERIC:
            self.unsigned()
        result, *parameters = [self.type(name_of) for _ in range(self.unsigned() + 1)]
        return Signature(bool(convention & _HAS_THIS), result, tuple(parameters))

    def type(self, name_of: Callable[[int], str]) -> str:
        """Without type arguments, but that of a `Nullable`. A type's variable is `T`."""
        code = self.byte()
        if code in PRIMITIVES:
            return PRIMITIVES[code]
        if code in (_VALUE, _CLASS):
            coded = self.unsigned()
            return name_of(_TYPE_TABLES[coded & 3] << 24 | coded >> 2)
        if code in (_VARIABLE, _METHOD_VARIABLE):
            self.unsigned()
            return "T"
        if code == _FUNCTION:
            self.method(name_of)
            return "nint"
        if code in (_REQUIRED, _OPTIONAL):
            self.unsigned()
        inner = self.type(name_of)
        if code == _GENERIC:
            arguments = [self.type(name_of) for _ in range(self.unsigned())]
            return f"{arguments[0]}?" if inner == "System.Nullable" else inner
        if code == _ARRAY:
            rank = self.unsigned()
            for _ in ("sizes", "lower bounds"):
                for _ in range(self.unsigned()):
                    self.unsigned()
            return f"{inner}[{',' * (rank - 1)}]"
        return inner + {_VECTOR: "[]", _POINTER: "*", _REFERENCE: "&"}.get(code, "")

    def _compressed(self) -> tuple[int, int]:
        first = self.byte()
        if first < 0x80:
            return first, 7
        more, bits = (1, 14) if first < 0xC0 else (3, 29)
        return int.from_bytes(bytes([first]) + self.read(more), "big") & ((1 << bits) - 1), bits
