"""Reads an assembly into `Code`."""

import bisect
import functools
import logging
import re
import struct
import zlib
from collections.abc import Iterator
from typing import Any

import dnfile
from dncil.cil.body import CilMethodBody
from dncil.cil.body.reader import CilMethodBodyReaderBytes

from tfparity.audit import machine
from tfparity.audit.code import CONSTRUCTOR, Callee, Code, Constant, Field, Method, Parameter, Site, Value
from tfparity.audit.machine import Instruction
from tfparity.bindings.dotnet.sequence_points import MAGIC, SequencePoints
from tfparity.bindings.dotnet.signatures import PRIMITIVES, Blob, Signature

logging.getLogger("dnfile").setLevel(logging.CRITICAL)

_TYPE_REF, _TYPE_DEF, _FIELD, _METHOD_DEF, _PARAM, _MEMBER_REF = 0x01, 0x02, 0x04, 0x06, 0x08, 0x0A
_INTERFACE_IMPL, _CONSTANT, _TYPE_SPEC, _ASSEMBLY, _ASSEMBLY_REF, _NESTED, _METHOD_SPEC = 9, 11, 27, 32, 35, 41, 43
_DEBUG_DIRECTORY, _CLR_DIRECTORY, _CODE_VIEW, _EMBEDDED_PDB = 6, 14, 2, 17
_FIRST_LOCAL = 1 << 16
_DTYPES = {"i4": "int32", "i8": "int64", "r4": "float32", "r8": "float64"}
_ARRAYS = dict(zip(("System.Int32", "System.Int64", "System.Single", "System.Double"), _DTYPES.values(), strict=True))
_PACKING = dict(zip(list(PRIMITIVES)[1:13], "BHbBhHiIqQfd", strict=True))
_SLOT = re.compile(r"(ld|st)(arg|loc)(a?)(?:\.(\d)|\.s)?")
_LITERAL = re.compile(r"ldc\.(..)(?:\.(m?)(\d)|\.s)?")
_BACKING, _GETTER = re.compile(r"<(\w+)>k__BackingField"), r"get_\1"
_UNCHANGED = ("box", "castclass", "unbox.any", "isinst")


class Assembly:
    def __init__(self, content: bytes) -> None:
        self._file = dnfile.dnPE(data=content, fast_load=True)
        self._file.parse_data_directories([_DEBUG_DIRECTORY, _CLR_DIRECTORY])
        self._bytes = CilMethodBodyReaderBytes(content)
        self._content = content
        self.name = functools.cache(self._name)
        self.member = functools.cache(self._member)

    @property
    def managed(self) -> bool:
        return self._file.net is not None

    def versions(self, assembly: str) -> Iterator[str]:
        """Of that assembly, if this one is it or refers to it."""
        for row in (*self._rows(_ASSEMBLY), *self._rows(_ASSEMBLY_REF)):
            if str(row.Name) == assembly:
                yield f"{row.MajorVersion}.{row.MinorVersion}.{row.BuildNumber}"

    def read(self, code: Code, file_name: str, pdb: bytes = b"") -> None:
        """`pdb` is the content of the file of that kind beside it. One of another build is not used."""
        points = self._points(pdb)
        given = {self._token(row.Parent): _constant(row) for row in self._rows(_CONSTANT)}
        code.constants |= {self.field(token): value for token, value in given.items() if token >> 24 == _FIELD}
        parents = {_TYPE_DEF << 24 | index: [row.Extends] for index, row in enumerate(self._rows(_TYPE_DEF), 1)}
        for row in self._rows(_INTERFACE_IMPL):
            parents[self._token(row.Class)].append(row.Interface)
        for token, extended in parents.items():
            code.parents[self.name(token)] = [self.name(self._token(one)) for one in extended if one and one.row_index]
        for index, row in enumerate(self._rows(_METHOD_DEF), 1):
            callee, signature = self.member(_METHOD_DEF << 24 | index)
            rows = {one.row.Sequence - 1: one for one in row.ParamList or () if one.row.Sequence}
            names = [str(rows[at].row.Name) if at in rows else "" for at in range(len(callee.parameters))]
            defaults = {at: given[self._token(one)] for at, one in rows.items() if self._token(one) in given}
            public = (row.Flags.mdPublic or row.Flags.mdFamily) and "<" not in callee.owner
            method = Method(callee, names, signature.result, public, row.Flags.mdAbstract, defaults)
            # Overloads that differ only in type arguments count as one.
            method = code.methods.setdefault(callee, method)
            if row.Rva and row.ImplFlags.miIL:
                lines = [(-1, file_name, 0), *(points.of(index) if points else ())]
                slots: dict[int, Value] = {at + signature.has_this: Parameter(callee, at) for at in range(len(names))}
                machine.run(code, method, list(self._instructions(row.Rva, lines)), slots)

    def field(self, token: int) -> str:
        """One that backs a property has the name of its getter."""
        return f"{self._owner(token)}.{_BACKING.sub(_GETTER, str(self._row(token).Name))}"

    def _points(self, pdb: bytes) -> SequencePoints | None:
        entries = {entry.struct.Type: entry.struct for entry in getattr(self._file, "DIRECTORY_ENTRY_DEBUG", ())}
        data = {kind: self._content[e.PointerToRawData :][: e.SizeOfData] for kind, e in entries.items()}
        if _EMBEDDED_PDB in data:
            pdb = zlib.decompress(data[_EMBEDDED_PDB][8:], -zlib.MAX_WBITS)
        points = SequencePoints(pdb) if pdb.startswith(MAGIC) else None
        return points if points and points.id == data.get(_CODE_VIEW, b"")[4:20] else None

    def _instructions(self, address: int, lines: list[tuple[int, str, int]]) -> Iterator[Instruction]:
        self._bytes.seek(self._file.get_offset_from_rva(address))
        body = CilMethodBody(self._bytes)
        for each in body.instructions:
            instruction = self._instruction(each)
            if instruction.action in ("call", "mention"):
                after = bisect.bisect(lines, (each.offset - body.offset - body.header_size + 1,))
                _, instruction.operand.file, instruction.operand.line = lines[after - 1]
            yield instruction

    def _instruction(self, each: Any) -> Instruction:
        at, name, operand = each.offset, each.opcode.name, each.operand
        pops, pushes = (_count(effect.name) for effect in (each.opcode.stack_pop, each.opcode.stack_push))
        if slot := _SLOT.fullmatch(name):
            number = (int(slot[4]) if slot[4] else operand.index) + _FIRST_LOCAL * (slot[2] == "loc")
            return Instruction(
                at, "address" if slot[3] else "load" if slot[1] == "ld" else "store", number, pops, pushes
            )
        if literal := _LITERAL.fullmatch(name):
            number = operand if literal[3] is None else -1 if literal[2] else int(literal[3])
            return Instruction(at, "push", Constant(number, _DTYPES[literal[1]]), 0, 1)
        if (flow := each.opcode.flow_control.name) in ("Branch", "Cond_Branch", "Return", "Throw"):
            targets = operand if type(operand) is list else [] if operand is None else [operand]
            return Instruction(at, "branch" if flow == "Cond_Branch" else "jump", targets, pops)
        match name:
            case "call" | "callvirt" | "newobj":
                callee, signature = self.member(operand.value)
                pops = len(callee.parameters) + (signature.has_this and name != "newobj")
                return Instruction(at, "call", Site(callee, ()), pops, name == "newobj" or signature.result != "void")
            case "ldftn" | "ldvirtftn":
                callee, _ = self.member(operand.value)
                return Instruction(at, "mention", Site(callee, [None] * len(callee.parameters)), pops, 1)
            case "ldfld" | "ldsfld":
                return Instruction(at, "push", Field(self.field(operand.value), name == "ldsfld"), pops, 1)
            case "stfld" | "stsfld":
                return Instruction(at, "field", self.field(operand.value), pops)
            case "ldstr":
                text = self._file.net.user_strings.get(operand.rid)
                return Instruction(at, "push", Constant(text.value or "", "string") if text else None, 0, 1)
            case "ldnull":
                return Instruction(at, "push", Constant(None), 0, 1)
            case "initobj":
                return Instruction(at, "other", Constant(None) if self.name(operand.value)[-1] == "?" else None, 1)
            case "newarr":
                return Instruction(at, "array", _ARRAYS.get(self.name(operand.value), ""), 1, 1)
            case "conv.i8":
                return Instruction(at, "widen", "int64", 1, 1)
            case _ if name == "dup" or name in _UNCHANGED:
                return Instruction(at, "dup", None, 1, pushes)
        return Instruction(at, "item" if name.startswith("stelem") else "other", None, pops, pushes)

    def _member(self, token: int) -> tuple[Callee, Signature]:
        row = self._row(token)
        if token >> 24 == _METHOD_SPEC:
            return self.member(self._token(row.Method))
        signature = Blob(row.Signature.value).method(self.name)
        name = CONSTRUCTOR if str(row.Name) == ".ctor" else str(row.Name)
        return Callee(self._owner(token), name, signature.parameters), signature

    def _owner(self, token: int) -> str:
        return self.name(self._token(self._row(token).Class) if token >> 24 == _MEMBER_REF else self._owners[token])

    @functools.cached_property
    def _owners(self) -> dict[int, int]:
        """The type that each field, method and nested type is in."""
        types = enumerate(self._rows(_TYPE_DEF), _TYPE_DEF << 24 | 1)
        owners = {
            self._token(one): at for at, row in types for one in (*(row.FieldList or ()), *(row.MethodList or ()))
        }
        return owners | {self._token(row.NestedClass): self._token(row.EnclosingClass) for row in self._rows(_NESTED)}

    def _name(self, token: int) -> str:
        row = self._row(token)
        if token >> 24 == _TYPE_SPEC:
            return Blob(row.Signature.value).type(self.name)
        if token >> 24 not in (_TYPE_REF, _TYPE_DEF):
            return str(row.Name)
        outer = self._token(row.ResolutionScope) if token >> 24 == _TYPE_REF else self._owners.get(token, 0)
        home = self.name(outer) if outer >> 24 in (_TYPE_REF, _TYPE_DEF) else str(row.TypeNamespace)
        return f"{home}.{str(row.TypeName).partition('`')[0]}".removeprefix(".")

    def _rows(self, table: int) -> Any:
        found = self._file.net.mdtables.tables.get(table)
        return found.rows if found else ()

    def _row(self, token: int) -> Any:
        return self._rows(token >> 24)[(token & 0xFFFFFF) - 1]

    @staticmethod
    def _token(index: Any) -> int:
        return int(index.table.number << 24 | index.row_index) if index and index.table else 0


def _count(behaviour: str) -> int:
    """From a name such as `Popref_popi`; -1 where it varies."""
    return 0 if behaviour[-1] == "0" else -1 if behaviour.startswith(("Var", "PopAll")) else behaviour.count("_") + 1


def _constant(row: Any) -> Constant:
    content = row.Value.value or b""
    if PRIMITIVES.get(row.Type) == "string":
        return Constant(content.decode("utf-16-le", "replace"), "string")
    if packing := _PACKING.get(row.Type):
        dtype = {"q": "int64", "f": "float32", "d": "float64"}.get(packing, "int32")
        return Constant(struct.unpack(f"<{packing}", content)[0], dtype)
    return Constant(None)
