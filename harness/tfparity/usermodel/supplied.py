"""The user's own inputs: reads an .npz file, and holds it to a signature."""

import math
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np

from tfparity.cases.arrays import MAX_TENSOR_BYTES, to_array
from tfparity.cases.models import Port, Signature
from tfparity.errors import UsageError
from tfparity.judge import showing
from tfparity.program import Array
from tfparity.usermodel import composites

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


def fitting(inputs: Inputs, signatures: Sequence[Signature], path: Path) -> list[Inputs | None]:
    """The inputs as each signature takes them, if it does; when none does, an error that shows what each wants."""
    named = [{_long_names(one).get(name, name): array for name, array in inputs.items()} for one in signatures]
    misfits = ["; ".join(_misfits(each, one)) for each, one in zip(named, signatures, strict=True)]
    if not all(misfits):
        return [None if misfit else each for each, misfit in zip(named, misfits, strict=True)]
    lines = [f"{path} fits no signature. It holds {_listed({n: showing.signature(a) for n, a in inputs.items()})}."]
    for signature, misfit in zip(signatures, misfits, strict=True):
        wanted = {_shown(name, signature): port for name, port in signature.inputs.items()}
        lines.append(f"  {signature.key} wants {_listed(wanted)}: {misfit}")
    raise UsageError("\n".join(lines))


def without_rows(inputs: Inputs, signature: Signature) -> str:
    """The name of an input that holds no example, if any."""
    parts = _long_names(signature).values()
    nothing_at_all = all(0 in array.shape for array in inputs.values())
    empty = [
        name for name, array in inputs.items() if name not in parts and (array.shape[:1] == (0,) or nothing_at_all)
    ]
    return next(iter(empty + [each.name for each in signature.composites if not composites.rows(each, inputs)]), "")


def _long_names(signature: Signature) -> dict[str, str]:
    """Such as `x.row_splits`, for the part that the signature calls `x_1`."""
    return {f"{each.name}.{role}": name for each in signature.composites for role, name in each.parts.items()}


def _shown(name: str, signature: Signature) -> str:
    return next((long for long, short in _long_names(signature).items() if short == name), name)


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


def _misfits(inputs: Inputs, signature: Signature) -> list[str]:
    found = [f"{name!r} is not an input" for name in inputs if name not in signature.inputs]
    for name, port in signature.inputs.items():
        if name not in inputs:
            found.append(f"{_shown(name, signature)!r} is missing")
        elif inputs[name].dtype != port.dtype:
            found.append(f"{_shown(name, signature)!r} has the wrong dtype")
        elif not _shaped(inputs[name], port):
            found.append(f"{_shown(name, signature)!r} has the wrong shape")
    return found or [fault for each in signature.composites for fault in composites.faults(each, inputs)]


def _shaped(array: Array, port: Port) -> bool:
    return port.shape is None or (
        len(port.shape) == len(array.shape)
        and all(wanted in (-1, size) for wanted, size in zip(port.shape, array.shape, strict=True))
    )


def _listed(kinds: dict[str, str] | dict[str, Port]) -> str:
    return ", ".join(f"{name!r} {kind}" for name, kind in kinds.items()) or "nothing"
