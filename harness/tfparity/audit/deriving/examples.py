"""What can be said of one recorded variant: its calls, and the traits of its program."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tfparity.audit.code import Constant, Items, Method, Value
from tfparity.audit.deriving.library import Family, Library
from tfparity.audit.deriving.recorded import Reader
from tfparity.audit.deriving.sampling import UNRECORDED, Sample
from tfparity.audit.values import shape_traits
from tfparity.program import Array, Program, parts, steps_of

_STORIES = ("seeds", "tensors", "gradients", "lifetime", "models")
USUAL_DTYPES = ("float32", "int32")
_EMPTY, _NOT_FINITE, _NOT_TEXT = "an empty tensor", "an infinity or NaN", "a string that is not UTF-8"
UNUSUAL_DATA = {_EMPTY: "empty", _NOT_FINITE: "infinit", _NOT_TEXT: "UTF-8"}
"""Each with what a title would say of it."""


@dataclass(eq=False)
class Example:
    sample: Sample
    calls: dict[Family, list[tuple[Method, Sequence[Value]]]]
    """Each with its arguments, and its receiver last."""
    traits: set[str]
    """Those that code can show."""
    data: set[str]
    """Those that it cannot."""
    means: set[Family]
    """Calls that only make tensors for the subject, or something to look at."""

    @functools.cached_property
    def last_name(self) -> str:
        """`Dropout` of the case `keras/layers.Dropout-in-training`."""
        return re.split(r"[-(]", re.split(r"[./]", self.sample.case)[-1])[0]

    @property
    def threw(self) -> bool:
        return self.sample.outcome.failure is not None

    @property
    def is_of_a_function(self) -> bool:
        return not self.sample.op and self.sample.case.partition("/")[0] not in _STORIES

    @functools.cached_property
    def about(self) -> str:
        """The op, the function or the leak that its case tests; empty for a story of several steps."""
        suite, _, name = self.sample.case.partition("/")
        if self.sample.op or (self.is_of_a_function and self.last_name[:1].isupper()):
            # A class may have several cases, each for one aspect.
            return f"{suite}/{self.sample.op or self.last_name}"
        return self.sample.case if self.is_of_a_function or name.startswith("leak") else ""


def examples_of(samples: Sequence[Sample], library: Library) -> Iterator[Example]:
    reader = Reader(library)
    for sample in samples:
        calls: defaultdict[Family, list[tuple[Method, Sequence[Value]]]] = defaultdict(list)
        shown: set[str] = set()
        for site in reader.sites(sample.outcome.trace):
            shown.update(library.language.traits(site.callee, site.arguments))
            method, arguments = library.fullest(library.code.methods[site.callee], site.arguments)
            calls[method.callee[:2]].append((method, (*arguments, site.receiver)))
        program = sample.variant.program
        if sample.outcome.status not in UNRECORDED:
            yield Example(
                sample,
                dict(calls),
                {*_traits(program), *shown & {"gradient"}},
                set(_data(program)),
                _means(sample, calls, library),
            )


def _means(sample: Sample, calls: Iterable[Family], library: Library) -> set[Family]:
    ops = {str(step.arguments[0]) for step in steps_of(sample.variant.program.steps) if step.verb == "ops.call"}
    wrappers = {family for op in ops for family in library.wrappers(op)}
    # Where an op has a class of its own, that has its options and its outputs too.
    classes = {method.callee.owner for op in ops - {sample.op} for method in library.builders.get(op, ())}
    classes -= {method.callee.owner for method in library.builders.get(sample.op, ())}
    found = {one for one in calls if one in wrappers or one[0] in classes}
    found |= {one for one in calls if library.language.MAKES_TENSOR.fullmatch(".".join(one))}
    return found - library.wrappers(sample.op)


def _arrays(program: Program) -> list[Array]:
    return [part for step in steps_of(program.steps) for part in parts(step.arguments) if isinstance(part, Array)]


def _traits(program: Program) -> Iterator[str]:
    steps = list(steps_of(program.steps))
    yield "graph" if any(step.verb.startswith(("graphs.", "models.")) for step in steps) else "eager"
    yield from (array.dtype for array in _arrays(program) if array.dtype not in USUAL_DTYPES)
    for step in steps:
        if step.verb == "gradients.of":
            yield "gradient"
        elif step.verb.startswith("functions."):
            yield "function"
        elif step.verb == "graphs.placeholder":
            shape = step.arguments[1]
            sizes: list[Value] = [Constant(size) for size in parts((shape,)) if isinstance(size, int)]
            yield from shape_traits(Constant(None) if shape is None else Items(sizes))


def _data(program: Program) -> Iterator[str]:
    arrays = _arrays(program)
    if arrays:
        rank = max(len(array.shape) for array in arrays)
        yield f"an input of rank {rank}"
        yield from (f"an input of rank {least} or more" for least in range(2, rank + 1))
        yield from ["a rank other than 2"] * (rank != 2)
    if any(0 in array.shape for array in arrays):
        yield _EMPTY
    floats = (np.frombuffer(array.data, array.dtype) for array in arrays if array.dtype.startswith("float"))
    if not all(np.isfinite(numbers).all() for numbers in floats):
        yield _NOT_FINITE
    if any(text.decode(errors="ignore").encode() != text for array in arrays for text in array.strings):
        yield _NOT_TEXT
