"""Writes a serving program in C#."""

from pathlib import Path

from tfparity.reproduce.toolchain import Source
from tfparity.target import Install
from tfparity.usermodel.outline import Outline, Tensor
from tfparity.worker.recording.quoting import quoted

TYPES = {
    "bool": ("TF_BOOL", "bool"),
    "float32": ("TF_FLOAT", "float"),
    "float64": ("TF_DOUBLE", "double"),
    "int8": ("TF_INT8", "sbyte"),
    "int16": ("TF_INT16", "short"),
    "int32": ("TF_INT32", "int"),
    "int64": ("TF_INT64", "long"),
    "string": ("TF_STRING", "string"),
    "uint8": ("TF_UINT8", "byte"),
    "uint16": ("TF_UINT16", "ushort"),
    "uint32": ("TF_UINT32", "uint"),
    "uint64": ("TF_UINT64", "ulong"),
}
"""By dtype: its name in `TF_DataType`, and the type of its elements."""


def source(outline: Outline, install: Install) -> Source:
    template = Path(__file__).with_name("Serve.cs.jinja")
    return Source("Serve.cs", outline.written(template, version=install.version, types=TYPES, text=quoted, made=_made))


def _made(tensor: Tensor) -> str:
    dtype, (name, element) = tensor.port.dtype, TYPES[tensor.port.dtype]
    shape = f"new Shape({', '.join(map(str, tensor.shape))})" if tensor.shape else "Shape.Scalar"
    file = f"Path.Combine(inputs, {quoted(tensor.file)})"
    if tensor.literals is None and dtype == "string":
        lines = f"File.ReadLines({file}).Select(Convert.FromBase64String).ToArray()"
        return f'new Tensor(new Tensor("").StringTensor(\n            {lines}, {shape}))'
    if tensor.literals is None:
        return f"new NDArray(File.ReadAllBytes({file}),\n            {shape}, TF_DataType.{name})"
    if not tensor.literals:
        return f"new NDArray({shape}, TF_DataType.{name})"
    values = ", ".join(
        quoted(each) if dtype == "string" else each + "f" * (dtype == "float32") for each in tensor.literals
    )
    return f"new NDArray(new {element}[] {{ {values} }}, {shape})"
