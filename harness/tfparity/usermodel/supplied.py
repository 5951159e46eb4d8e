"""The user's own inputs: reads an .npz file, and holds it to a signature."""

import math
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from tfparity.cases.arrays import MAX_TENSOR_BYTES, to_array
from tfparity.cases.models import Port, Signature
from tfparity.errors import UsageError
from tfparity.judge import showing
from tfparity.program import Array

Inputs = dict[str, Array]

# What a string costs once it is an object, however short it is.
STRING_BYTES = 64


def read(path: Path) -> Inputs:
    """Every header is checked before any array is allocated."""
    try:
        with zipfile.ZipFile(path) as archive:
            total = 0
            for member in archive.namelist():
                with archive.open(member) as file:
                    total += _size(file, f"{member.removesuffix('.npy')} in {path}")
            require_within_limit(total, f"the inputs in {path}")
        with np.load(path, allow_pickle=False) as arrays:
            return {name: to_array(arrays[name]) for name in arrays.files}
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError) as error:
        raise UsageError(f"{path} is not a sound .npz file ({error}); write it with numpy.savez") from error


def require_within_limit(size: int, what: str) -> None:
    if size > MAX_TENSOR_BYTES:
        raise UsageError(f"{what} would take {size:,} bytes, past the limit of {MAX_TENSOR_BYTES >> 30} GiB")


def fitting(inputs: Inputs, signatures: Sequence[Signature], path: Path) -> list[Signature]:
    """The signatures that take these inputs; when none does, an error that shows what each wants."""
    if found := [signature for signature in signatures if not any(_misfits(inputs, signature))]:
        return found
    lines = [f"{path} fits no signature. It holds {_listed({n: showing.signature(a) for n, a in inputs.items()})}."]
    for signature in signatures:
        lines.append(f"  {signature.key} wants {_listed(signature.inputs)}: {'; '.join(_misfits(inputs, signature))}")
    raise UsageError("\n".join(lines))


def without_rows(inputs: Inputs) -> str:
    """The name of an input that holds no example, if any."""
    nothing_at_all = all(0 in array.shape for array in inputs.values())
    return next((name for name, array in inputs.items() if array.shape[:1] == (0,) or nothing_at_all), "")


def _size(file: IO[bytes], what: str) -> int:
    first = np.lib.format.read_magic(file) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(file)
    if dtype.hasobject:
        raise UsageError(f"{what} is a pickle, and none is ever loaded; save text as numpy.array(texts, dtype=str)")
    if dtype.kind not in "biufcSU" or min(shape, default=0) < 0:
        raise UsageError(f"{what} is no tensor: it has dtype {dtype} and shape {shape}")
    size = math.prod(shape) * (max(dtype.itemsize, STRING_BYTES) if dtype.kind in "SU" else dtype.itemsize)
    require_within_limit(size, what)
    return size


def _misfits(inputs: Inputs, signature: Signature) -> Iterator[str]:
    yield from (f"{name!r} is not an input" for name in inputs if name not in signature.inputs)
    for name, port in signature.inputs.items():
        if name not in inputs:
            yield f"{name!r} is missing"
        elif inputs[name].dtype != port.dtype:
            yield f"{name!r} has the wrong dtype"
        elif not _shaped(inputs[name], port):
            yield f"{name!r} has the wrong shape"


def _shaped(array: Array, port: Port) -> bool:
    return port.shape is None or (
        len(port.shape) == len(array.shape)
        and all(wanted in (-1, size) for wanted, size in zip(port.shape, array.shape, strict=True))
    )


def _listed(kinds: dict[str, str] | dict[str, Port]) -> str:
    return ", ".join(f"{name!r} {kind}" for name, kind in kinds.items()) or "nothing"
