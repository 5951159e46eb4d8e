"""Models that Python's users write, exported by the reference and loaded by each target."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tfparity.cases import Case, Context, Scenario, Variant
from tfparity.cases.models import Port, Signature, call
from tfparity.program import Seen
from tfparity.suites.models._carrying import description, receive, saved_by_python
from tfparity.suites.models._networks import CLOSE, numbers

ZOO = (
    "dense",
    "convolutional",
    "recurrent",
    "attention",
    "text-lookup",
    "signatures",
    "tags",
    "session-table",
    "trainable",
)
BATCHES = (1, 3, 2)
"""Each on one loaded model, so a model that trains itself makes three steps."""

_LENGTH = 6


def generate(context: Context) -> Iterator[Case]:
    for name in ZOO:
        title = f"The {name} model that Python exported does not load, or gives other answers"
        yield Case(f"load/{name}", functools.partial(_calls, name), title)
    title = "A loaded signature misreports the shape of an input"
    yield Case("signature-shapes", _shapes, title, bindings=("java",), handwritten=True)


def _exported(context: Context, name: str) -> Mapping[str, Seen]:
    return saved_by_python(context, lambda t, folder: t.step("models_zoo.export", name, folder))


def _calls(name: str, context: Context) -> Iterator[Variant]:
    files = _exported(context, name)
    signatures = description(context, files).signatures
    for signature in signatures:
        # Keras exports one function under two keys.
        if signature.key != "serve":
            yield _calling(files, signature)


def _calling(files: Mapping[str, Seen], signature: Signature) -> Variant:
    t = Scenario()
    t.tolerance = CLOSE
    model = t.step("models.load", receive(t, files), signature.tags)
    for batch in BATCHES:
        ports = enumerate(signature.inputs.items())
        outputs = call(t, model, signature, {name: t.host(_input(port, batch, i)) for i, (name, port) in ports})
        for name in signature.outputs:
            t.observe(f"{name} of batch {batch}", outputs[name])
    return t.variant(f"{'+'.join(signature.tags)}/{signature.key}")


def _input(port: Port, batch: int, draw: int) -> Any:
    sizes = (-1,) * batch if port.shape is None else port.shape
    shape = [size if size >= 0 else _LENGTH if axis else batch for axis, size in enumerate(sizes)]
    if port.dtype == "string":
        return np.resize(np.array(["grün", "mauve", "red"], object), shape)
    values = numbers(*shape, draw=draw)
    return np.asarray(values if port.dtype.startswith("float") else abs(values) * 9).astype(port.dtype)


def _shapes(context: Context) -> Iterator[Variant]:
    files = _exported(context, "signatures")
    for key, rank in {"known": 2, "partial": 2, "unranked": 0, "scalar": 0}.items():
        t = Scenario()
        model = t.step("models.load", receive(t, files), ["serve"])
        t.observe("rank", t.step("models.input_rank", model, key, "x"))
        for axis in range(rank):
            t.observe(f"size {axis}", t.step("models.input_size", model, key, "x", axis))
        yield t.variant(key)
