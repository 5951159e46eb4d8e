"""Writes a serving program in Java."""

import functools
import re
from pathlib import Path

from tfparity.bindings.java.snippets import LANGUAGE
from tfparity.bindings.record import numbers
from tfparity.reproduce.toolchain import Source
from tfparity.target import Install
from tfparity.usermodel.outline import Outline, Tensor
from tfparity.worker.recording.quoting import quoted

TYPES = {
    "bfloat16": ("TBfloat16", "float"),
    "bool": ("TBool", "boolean"),
    "float16": ("TFloat16", "float"),
    "float32": ("TFloat32", "float"),
    "float64": ("TFloat64", "double"),
    "int32": ("TInt32", "int"),
    "int64": ("TInt64", "long"),
    "string": ("TString", "String"),
    "uint8": ("TUint8", "byte"),
    "uint16": ("TUint16", "short"),
}
"""By dtype: the tensor's class, and the type of its elements."""

_SUFFIXES = {"float32": "f", "int64": "L"}
_IMPORTS = {
    "java.nio.file": "Files Path",
    "java.util": "Arrays Base64 List Map",
    "org.tensorflow": "Result SavedModelBundle Tensor TensorFlow",
    "org.tensorflow.ndarray": "Shape",
    "org.tensorflow.ndarray.buffer": "DataBuffers",
    "org.tensorflow.types": " ".join(kind for kind, _ in TYPES.values()),
}

_text = functools.partial(quoted, octal=True)


def source(outline: Outline, install: Install) -> Source:
    release = numbers(install.version)
    body = outline.written(
        Path(__file__).with_name("Serve.java.jinja"),
        version=install.version,
        has_result=release >= (0, 5),
        copy_to="copyTo" if release >= (1, 0) else "read",
        types=TYPES,
        text=_text,
        made=_made,
    )
    used = set(re.findall(r"\w+", LANGUAGE.bare(body)))
    imports = [f"import {home}.{name};\n" for home, names in _IMPORTS.items() for name in names.split() if name in used]
    return Source("Serve.java", "".join(imports) + "\n" + body)


def _made(tensor: Tensor) -> str:
    dtype, shape = (
        tensor.port.dtype,
        f"Shape.of({', '.join(map(str, tensor.shape))})" if tensor.shape else "Shape.scalar()",
    )
    kind, file = TYPES[dtype][0], f"inputs.resolve({_text(tensor.file)})"
    if tensor.literals is None and dtype == "string":
        lines = f"Files.readAllLines({file}).stream().map(Base64.getDecoder()::decode).toArray(byte[][]::new)"
        return f"TString.tensorOfBytes({shape}, DataBuffers.ofObjects(\n            {lines}))"
    if tensor.literals is None:
        return f"Tensor.of({kind}.class, {shape},\n            DataBuffers.of(Files.readAllBytes({file})))"
    values = ", ".join(
        _text(each) if dtype == "string" else each + _SUFFIXES.get(dtype, "") for each in tensor.literals
    )
    if not tensor.shape:
        return f"{kind}.scalarOf({values})"
    if not values:
        return (
            f"Tensor.of({kind}.class, {shape})"
            if dtype != "string"
            else f"TString.tensorOf({shape}, DataBuffers.ofObjects())"
        )
    gap = "\n            " if len(values) > 30 else " "
    return f"{kind}.tensorOf({shape},{gap}DataBuffers.{'ofObjects' if dtype == 'string' else 'of'}({values}))"
