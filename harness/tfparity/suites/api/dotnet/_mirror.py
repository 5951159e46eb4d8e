"""Makes a case of a TensorFlow.NET function, its Python counterpart and the arguments to try them on."""

import collections
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy
from msgspec import Struct, structs

from tfparity.cases import Case, Context, Outputs, Scenario, Tolerance, Value, Variant
from tfparity.cases.scenario import MODES
from tfparity.suites.api._calls import Call, Entry, describe, emit

Modes = tuple[str, ...]
EAGER = ("eager",)
GRAPH = ("graph",)
STATIC = ("eager", "graph")
RANKED = ("eager", "graph", "fed")
THIN = ("eager", "fed")
"""For a function that hands its inputs to one op without looking at their shapes."""
HOST = ("host",)
"""The operands are NumPy arrays and `NDArray`s."""


class Use(Struct, frozen=True):
    """The arguments of one call. A NumPy array among them is a tensor."""

    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]
    modes: Modes = ()
    causes: Mapping[str, str] = {}
    invalid: bool = False

    def only(self, modes: Modes) -> "Use":
        return structs.replace(self, modes=modes)

    def through(self, cause: str, *modes: str) -> "Use":
        """Names the code of the binding that this call adds, in these modes or all: a fault there is one finding."""
        return structs.replace(self, causes={**self.causes, **dict.fromkeys(modes or (*MODES, *HOST), cause)})


def on(*arguments: Any, **keywords: Any) -> Use:
    return Use(arguments, keywords)


def refused(*arguments: Any, **keywords: Any) -> Use:
    """Arguments that Python refuses."""
    return Use(arguments, keywords, invalid=True)


def mirror(
    entry: Callable[..., Call],
    *uses: Use,
    python: Callable[..., Call] | None = None,
    name: str = "",
    modes: Modes = MODES,
    several: bool = False,
    cause: str = "",
    differs: str = "",
    tolerance: Tolerance | None = None,
) -> Case:
    """`python` takes the same arguments and is needed where Python's name or signature is another; `differs` is the
    reason for a deliberate difference that it makes up for. `several` marks a function that returns a list."""
    subject = name or str(entry)

    def variant(use: Use, mode: str, label: str) -> Variant:
        t = Scenario()
        t.cause, t.tolerance = use.causes.get(mode, ""), tolerance
        t.deliberate = differs and f"{subject}: {differs}"
        t.title = _title(subject, use, mode)
        checks_shape = mode in ("graph", "fed", "unranked") and modes != THIN and not (several or use.invalid)

        def body(*operands: Value) -> Value:
            remaining = iter(operands)
            arguments, keywords = _with_tensors((use.arguments, use.keywords), lambda _: next(remaining))
            ours = entry(*arguments, **keywords)
            if python is None:
                result = emit(t, ours)
            else:
                result = t.by_binding(
                    dotnet=lambda: emit(t, ours), others=lambda: emit(t, python(*arguments, **keywords))
                )
            if checks_shape:
                t.observe("static shape", t.step("api.static_shape", result), compare=False)
            return Outputs(result.ref) if several else Value(result.ref)

        tensors: list[Any] = []
        _with_tensors((use.arguments, use.keywords), tensors.append)
        t.observe("result", body(*map(t.host, tensors)) if mode == "host" else t.compute(mode, body, *tensors))
        if checks_shape:
            t.derive("fits its static shape", _fits, "result", "static shape")
        return t.variant(f"{label}/{mode}")

    def variants(context: Context) -> Iterator[Variant]:
        seen = collections.Counter[str]()
        for use in uses:
            label = _label(use)
            seen[label] += 1
            for mode in use.modes or (_refusing(modes) if use.invalid else modes):
                yield variant(use, mode, label if seen[label] == 1 else f"{label}#{seen[label]}")

    return Case(subject, variants, _title(subject, on(), modes[0]), cause=cause, bindings=("dotnet",), handwritten=True)


def renamed(entry: Entry, **names: str) -> Callable[..., Call]:
    """`entry`, for keywords that have other names in Python."""
    return lambda *arguments, **keywords: entry(*arguments, **{names.get(key, key): v for key, v in keywords.items()})


def _title(subject: str, use: Use, mode: str) -> str:
    options = f" with {' and '.join(use.keywords)}" if use.keywords else ""
    if use.invalid:
        return f"{subject} does not refuse what Python refuses"
    return f"{subject}{options} does not give the result that {'NumPy' if mode == 'host' else 'Python'} gives"


def _fits(result: Any, static: Any) -> bool | None:
    """A graph may know less of a shape than Python's does, but nothing false."""
    if not isinstance(result, numpy.ndarray):
        return None
    if static is None:
        return True
    return len(static) == result.ndim and all(
        size in (-1, real) for size, real in zip(static, result.shape, strict=True)
    )


def _refusing(modes: Modes) -> Modes:
    # With unknown shapes it is the core that refuses, when the graph runs.
    return tuple(mode for mode in modes if mode not in ("fed", "unranked"))


def _label(use: Use) -> str:
    parts = [*map(describe, use.arguments), *(f"{key}={describe(value)}" for key, value in use.keywords.items())]
    return ("invalid:" if use.invalid else "") + ",".join(parts)


def _with_tensors(value: Any, replace: Callable[[Any], Any]) -> Any:
    if isinstance(value, numpy.ndarray):
        return replace(value)
    if isinstance(value, list | tuple):
        return [_with_tensors(item, replace) for item in value]
    if isinstance(value, dict):
        return {name: _with_tensors(item, replace) for name, item in value.items()}
    return value
