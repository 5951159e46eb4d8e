"""Reads a class file into `Code`."""

import bisect
import io
import re
from collections.abc import Iterator
from typing import Any

from jawa import constants
from jawa.cf import ClassFile
from jawa.util.bytecode import OperandTypes
from jawa.util.descriptor import method_descriptor

from tfparity.audit import machine
from tfparity.audit.code import CONSTRUCTOR, Callee, Code, Constant, Field, Items, Method, Parameter, Site, Value
from tfparity.audit.machine import Instruction

# jawa predates the dynamic constants of Java 11, which are laid out as a call site is.
_DYNAMIC = 17
for _table in ("_constant_fmts", "_constant_types"):
    _rows = list(getattr(constants, _table))
    _rows[_DYNAMIC] = _rows[constants.InvokeDynamic.TAG]
    setattr(constants, _table, tuple(_rows))

_DTYPES = {"i": "int32", "l": "int64", "f": "float32", "d": "float64"}
_POOL_DTYPES = dict(zip((3, 5, 4, 6), _DTYPES.values(), strict=True))
_ARRAY_DTYPES = dict(zip((10, 11, 6, 7), _DTYPES.values(), strict=True))
_LOCAL = re.compile(r"[ilfda](load|store)(?:_(\d))?")
_LITERAL = re.compile(r"([ilfd])const_(m?)(\d)")
# How many values the remaining instructions pop and push. Those that go by the width of a value empty the stack.
_EFFECTS = (
    (re.compile(r".(add|sub|mul|div|rem|u?sh[lr]|and|x?or|cmp.?|aload)"), 2, 1),
    (re.compile(r".(neg|2.)|arraylength|instanceof"), 1, 1),
    (re.compile(r"pop|monitor.*"), 1, 0),
    (re.compile(r"nop|checkcast"), 0, 0),
)


def read(content: bytes, code: Code) -> None:
    file = ClassFile(io.BytesIO(content))
    owner = _name(file.this.name.value)
    parents = [*([file.super_] if owner != "java.lang.Object" else []), *file.interfaces]
    code.parents[owner] = [_name(parent.name.value) for parent in parents]
    package, _, simple = file.this.name.value.rpartition("/")
    source = file.attributes.find_one(name="SourceFile")
    path = f"{package}/{source.source_file.value if source else simple + '.class'}".removeprefix("/")
    for member in file.methods:
        callee = _callee(owner, member.name.value, member.descriptor.value)
        flags = member.access_flags
        if flags.acc_bridge:
            continue
        slots: dict[int, Value] = {}
        slot = int(not flags.acc_static)
        for index, kind in enumerate(callee.parameters):
            slots[slot] = Parameter(callee, index)
            slot += 2 if kind in ("long", "double") else 1
        table = member.code and member.code.attributes.find_one(name="LocalVariableTable")
        named = {v.index: file.constants[v.name_index].value for v in (table.local_variables if table else ())}
        names = [named.get(slot, f"argument {index + 1}") for index, slot in enumerate(slots)]
        public = file.access_flags.acc_public and (flags.acc_public or flags.acc_protected)
        method = code.methods[callee] = Method(callee, names, _type(member.returns), public, flags.acc_abstract)
        if member.code:
            machine.run(code, method, list(_instructions(file, member.code, path)), slots)


def _instructions(file: Any, body: Any, path: str) -> Iterator[Instruction]:
    tables = body.attributes.find(name="LineNumberTable")
    lines = [(-1, 0), *sorted((entry.start_pc, entry.line_number) for table in tables for entry in table.line_no)]
    for each in body.disassemble():
        instruction = _instruction(file, each)
        if instruction.action in ("call", "mention"):
            instruction.operand.file = path
            instruction.operand.line = lines[bisect.bisect(lines, (each.pos + 1,)) - 1][1]
        yield instruction


def _instruction(file: Any, each: Any) -> Instruction:
    at, name, operands = each.pos, each.mnemonic, each.operands
    first = operands[0].value if operands and name != "lookupswitch" else None
    if local := _LOCAL.fullmatch(name):
        slot = int(local[2]) if local[2] else first
        return Instruction(at, "load", slot, 0, 1) if local[1] == "load" else Instruction(at, "store", slot, 1)
    if name == "invokedynamic":
        return _dynamic(file, at, file.constants[first])
    if name.startswith("invoke"):
        member = file.constants[first]
        callee = _member(member)
        pops = len(callee.parameters) + (name != "invokestatic")
        gives = not member.name_and_type.descriptor.value.endswith(")V")
        return Instruction(at, "call", Site(callee, ()), pops, gives)
    if name.endswith(("field", "static")):
        member = file.constants[first]
        full, static = f"{_name(member.class_.name.value)}.{member.name_and_type.name.value}", name.endswith("static")
        if name.startswith("get"):
            return Instruction(at, "push", Field(full, static), not static, 1)
        return Instruction(at, "field", full, 2 - static)
    if literal := _LITERAL.fullmatch(name):
        return Instruction(at, "push", Constant(-1 if literal[2] else int(literal[3]), _DTYPES[literal[1]]), 0, 1)
    if name.startswith("ldc"):
        return Instruction(at, "push", _pooled(file.constants[first]), 0, 1)
    if name.startswith(("if", "goto")) or name.endswith(("switch", "return", "athrow")):
        cases = operands[0].values() if name == "lookupswitch" else ()
        steps = [*cases, *(o.value for o in operands if getattr(o, "op_type", None) == OperandTypes.BRANCH)]
        pops = 2 if "cmp" in name else int(not name.startswith("goto"))
        return Instruction(at, "branch" if name.startswith("if") else "jump", [at + step for step in steps], pops)
    match name:
        case "bipush" | "sipush":
            return Instruction(at, "push", Constant(first, "int32"), 0, 1)
        case "aconst_null" | "new":
            return Instruction(at, "push", Items([]) if name == "new" else Constant(None), 0, 1)
        case "iinc":
            return Instruction(at, "store", first)
        case "dup":
            return Instruction(at, "dup", None, 1, 2)
        case "newarray" | "anewarray":
            return Instruction(at, "array", _ARRAY_DTYPES.get(first or 0, "") if name == "newarray" else "", 1, 1)
        case _ if name[1:] == "astore":
            return Instruction(at, "item", None, 3)
    pops, pushes = next(((pops, pushes) for names, pops, pushes in _EFFECTS if names.fullmatch(name)), (-1, 0))
    return Instruction(at, "other", None, pops, pushes)


def _dynamic(file: Any, at: int, site: Any) -> Instruction:
    """A lambda or a method reference names its method among the arguments of its bootstrap method."""
    pops = len(method_descriptor(site.name_and_type.descriptor.value).args)
    bootstrap = file.attributes.find_one(name="BootstrapMethods").table[site.method_attr_index]
    for argument in map(file.constants.get, bootstrap.bootstrap_args):
        if isinstance(argument, constants.MethodHandle) and type(argument.reference) is not constants.FieldReference:
            callee = _member(argument.reference)
            return Instruction(at, "mention", Site(callee, [None] * len(callee.parameters)), pops, 1)
    return Instruction(at, "other", None, pops, 1)


def _pooled(constant: Any) -> Value:
    if isinstance(constant, constants.Number):
        return Constant(constant.value, _POOL_DTYPES[constant.TAG])
    if isinstance(constant, constants.String):
        return Constant(constant.string.value, "string")
    return Constant(_name(constant.name.value)) if isinstance(constant, constants.ConstantClass) else None


def _member(reference: Any) -> Callee:
    member = reference.name_and_type
    return _callee(_name(reference.class_.name.value), member.name.value, member.descriptor.value)


def _callee(owner: str, name: str, descriptor: str) -> Callee:
    parameters = tuple(map(_type, method_descriptor(descriptor).args))
    return Callee(owner, CONSTRUCTOR if name == "<init>" else name, parameters)


def _type(kind: Any) -> str:
    return _name(kind.name) + "[]" * int(kind.dimensions)


def _name(internal: str) -> str:
    return internal.replace("/", ".").replace("$", ".")
