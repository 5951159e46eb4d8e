"""Turns a table of mirrored calls into a case, with one variant for each call and way of giving its inputs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct, structs
from numpy.typing import NDArray

from tfparity.cases import Case, Context, Scenario, Tolerance, Value, Variant
from tfparity.suites.api.java._sides import Side, either
from tfparity.suites.api.java._titles import TITLES

STATIC = ("eager", "graph")
RANKED = (*STATIC, "batched", "fed")
"""`batched` leaves the first dimension unknown, and `fed` all of them."""
ANY_SHAPE = (*RANKED, "unranked")
ONCE = ("eager",)

# The framework takes hyperparameters and its epsilon as Java floats, so float64 results are only this close.
SINGLE_PRECISION = Tolerance(1e-5, 1e-6)
# For values as small as an epsilon, which the usual absolute tolerance would take for zero.
RELATIVE = Tolerance(1e-4, 1e-30)


class Check(Struct, frozen=True):
    """One call in both languages."""

    name: str
    java: Side
    python: Side
    inputs: Sequence[NDArray[Any]] = ()
    modes: Sequence[str] = STATIC
    causes: Sequence[str] = ("",)
    """The code under test, where that is not the subject as a whole: with static shapes, with an unknown batch, and
    with less known than that. The last one given holds for the rest."""
    differentiated: bool = False
    """Compares the gradient for the last input, which is what training on the result would use."""
    tolerance: Tolerance | None = None
    deliberate: str = ""


def subject(name: str, title: str, variants: Callable[[], Iterable[Variant]]) -> Case:
    """The case of one Java class or function; `name` starts at `org.tensorflow`, at `Ops` or at `fops`."""

    def titled(context: Context) -> Iterator[Variant]:
        return (structs.replace(one, title=TITLES[one.cause]) if one.cause else one for one in variants())

    return Case(name, titled, title, cause=_short(name), bindings=("java",), handwritten=True)


def mirrored(name: str, python: str, checks: Callable[[], Iterable[Check]]) -> Case:
    def variants() -> Iterator[Variant]:
        return (_variant(check, mode) for check in checks() for mode in check.modes)

    return subject(name, disagrees(name, python), variants)


def disagrees(name: str, python: str) -> str:
    return f"{_short(name)} disagrees with Python's {python}"


def placeholders(t: Scenario, mode: str, arrays: Iterable[NDArray[Any]]) -> list[Value]:
    """Placeholders for the arrays, of which the graph knows as much as the mode says."""

    def shape(sizes: tuple[int, ...]) -> list[int]:
        unknown = {"batched": 1, "fed": len(sizes)}.get(mode, 0)
        return [-1 if axis < unknown else size for axis, size in enumerate(sizes)]

    return [t.placeholder(array.dtype.name, shape(array.shape)) for array in arrays]


def _short(name: str) -> str:
    return name.removeprefix("framework.").removeprefix("op.core.")


def _variant(check: Check, mode: str) -> Variant:
    t = Scenario()
    t.cause = check.causes[: 1 if mode in STATIC else 2 if mode == "batched" else 3][-1]
    if any(array.dtype.name == "float64" for array in check.inputs):
        t.tolerance = SINGLE_PRECISION
    t.tolerance, t.deliberate = check.tolerance or t.tolerance, check.deliberate

    def body(*operands: Value) -> Value:
        if check.differentiated:
            return t.gradients(lambda x: either(t, check.java, check.python, *operands[:-1], x), operands[-1:])[0]
        return either(t, check.java, check.python, *operands)

    if mode == "batched":
        with t.graph() as graph:
            inputs = placeholders(t, mode, check.inputs)
            output = body(*inputs)
        result = graph.session().fetch(output, dict(zip(inputs, check.inputs, strict=True)))
    else:
        result = t.compute(mode, body, *check.inputs)
    t.observe("result", result)
    return t.variant(f"{check.name}/{mode}")


def label(options: dict[str, Any]) -> str:
    return ",".join(f"{key}={value}".replace(" ", "") for key, value in options.items()) or "defaults"


def softmax_causes(rank: int, axis: int = -1) -> list[str]:
    """For a `Check`; a loss, a metric and `fops.nn` all reach this function, and the next."""
    if axis % rank != rank - 1:
        return ["softmax-cross-entropy-axis"]
    sequences = ["softmax-cross-entropy-unknown-sequence"] if rank > 2 else []
    return ["softmax-cross-entropy", "softmax-cross-entropy-unknown-batch", *sequences]


def sparse_softmax_causes(rank: int) -> list[str]:
    if rank == 2:
        return ["sparse-softmax-cross-entropy"]
    return ["sparse-softmax-cross-entropy-reshape", "sparse-softmax-cross-entropy-shape-check"]
