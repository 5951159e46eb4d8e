"""What a serving program does, in no language yet. A binding's `serving.source` writes it out."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from jinja2 import Template
from msgspec import Struct

from tfparity.cases.arrays import to_numpy
from tfparity.cases.models import Port
from tfparity.program import Array
from tfparity.usermodel.plans import Plan
from tfparity.usermodel.programs import label

SHOWN = 10_000
"""How many characters of an output's values the program prints."""

_LITERAL_VALUES = 24
_LITERAL_BYTES = 200
_LITERAL_DTYPES = ("float32", "float64", "int32", "int64", "bool")


class Tensor(Struct, frozen=True):
    name: str
    variable: str
    """Starts in lower case, and is the program's only one of that name."""
    port: Port
    shape: tuple[int, ...] = ()
    literals: tuple[str, ...] | None = None
    """An input's elements, unless they are in `file`: numbers with no suffix, `true` and `false`, or plain texts."""
    file: str = ""
    """It holds little-endian elements, or a line of base 64 for each string."""
    binary: bool = False
    """Whether an output's strings are not text."""


class Call(Struct, frozen=True):
    key: str
    method: str
    """Starts in upper case."""
    by_key: bool
    """False where only the names of its tensors lead to it."""
    inputs: list[Tensor]
    outputs: list[Tensor]


class Outline(Struct, frozen=True):
    model: Path
    tags: tuple[str, ...]
    libraries: tuple[str, ...]
    calls: list[Call]
    folder: Path
    """Where the program and its `files` go."""
    files: dict[str, bytes]

    def written(self, template: Path, **known: object) -> str:
        text = template.read_text(encoding="utf-8")
        made = Template(text, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
        return str(made.render(program=self, remark=remark, shown=SHOWN, **known))


def calls(plans: Sequence[Plan], files: dict[str, bytes]) -> Iterator[Call]:
    """Each signature with its first inputs. Those that are too long for source are added to `files`."""
    method = _namer()
    for plan in plans:
        signature, variable = plan.signature, _namer()
        given, got = next(iter(plan.inputs.values())), next(iter(plan.samples.values())).outputs
        called, inputs = method(signature.key), []
        for name, port in signature.inputs.items():
            literals, chosen = _literals(given[name]), variable(name)
            file = f"{called}-{chosen}.{'txt' if port.dtype == 'string' else 'bin'}" if literals is None else ""
            if file:
                files[file] = given[name].data + b"".join(base64.b64encode(s) + b"\n" for s in given[name].strings)
            inputs.append(Tensor(name, chosen, port, given[name].shape, literals, file))
        outputs = [
            Tensor(name, variable(name), port, binary=label(name) in got and _texts(got[label(name)]) is None)
            for name, port in signature.outputs.items()
        ]
        yield Call(signature.key, called[0].upper() + called[1:], signature.plain, inputs, outputs)


def _namer() -> Callable[[str], str]:
    taken = set[str]()

    def identifier(name: str) -> str:
        joined = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", name))[:40]
        stem = joined[0].lower() + joined[1:] if joined[:1].isalpha() else f"value{joined}"
        # Files are named for these too, on systems that ignore case.
        chosen = next(each for n in range(1, len(taken) + 2) if (each := stem + str(n) * (n > 1)).lower() not in taken)
        taken.add(chosen.lower())
        return chosen

    return identifier


def _texts(array: Array) -> tuple[str, ...] | None:
    try:
        return tuple(each.decode() for each in array.strings)
    except UnicodeDecodeError:
        return None


def _literals(array: Array) -> tuple[str, ...] | None:
    values = to_numpy(array).ravel()
    if array.dtype == "string":
        texts = _texts(array) if values.size <= _LITERAL_VALUES else None
        return texts if sum(map(len, array.strings)) <= _LITERAL_BYTES and "".join(texts or ()).isprintable() else None
    if array.dtype not in _LITERAL_DTYPES or values.size > _LITERAL_VALUES or not np.isfinite(values).all():
        return None
    return tuple(str(value).lower() for value in values)


def remark(text: object) -> str:
    """Safe in a line comment, which a line break would end, as in some languages would its escape."""
    return re.sub(r"[^ -\[\]-~]", "?", str(text))
