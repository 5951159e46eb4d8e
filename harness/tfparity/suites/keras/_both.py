"""Calls that C# and Python spell differently, written once: `Both(a, b)(x)` is `Both(a(x), b(x))`."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tfparity.cases import Case, Context, Scenario, Value, Variant
from tfparity.suites.api._calls import KERAS, Entry, Held, describe, emit

LEFT_OUT = object()
"""In place of one side's argument."""


class Both:
    """A name, a call or an argument, for each side. Python's may also be a function that makes up for a difference."""

    def __init__(self, dotnet: Any, python: Any, deliberate: str = "") -> None:
        self._sides, self._deliberate = (dotnet, python), deliberate

    def __getattr__(self, name: str) -> "Both":
        if name.startswith("_"):
            raise AttributeError(name)
        return Both(*(getattr(side, name) for side in self._sides))

    def __call__(self, *arguments: Any, **keywords: Any) -> "Both":
        return Both(*(entry(*_side(arguments, i), **_side(keywords, i)) for i, entry in enumerate(self._sides)))


def _side(value: Any, index: int) -> Any:
    if isinstance(value, list | tuple):
        return [picked for item in value if (picked := _side(item, index)) is not LEFT_OUT]
    if isinstance(value, dict):
        return {name: picked for name, item in value.items() if (picked := _side(item, index)) is not LEFT_OUT}
    return _side(value._sides[index], index) if isinstance(value, Both) else value


def dotnet(value: Any) -> Any:
    return _side(value, 0)


def python(value: Any) -> Any:
    return _side(value, 1)


KERAS_2, TF = Entry("keras", KERAS), Entry("tf", KERAS)
CLASSES = Entry("Tensorflow.Keras", KERAS)
"""Of .NET. A call of one makes an object."""
TUPLE = Entry("tuple", KERAS)
keras, tf = Both(KERAS_2, KERAS_2), Both(TF, TF)


def on(subject: Value) -> Entry:
    return Entry("", KERAS, subject)


def of(subject: Value) -> Both:
    """For the members that have one name on both sides."""
    return Both(on(subject), on(subject))


def member(subject: Value, ours: str, theirs: str) -> Both:
    """Python's name is empty where it calls the object itself."""
    return Both(Entry(ours, KERAS, subject), Entry(theirs, KERAS, subject))


def ours(value: Any) -> Both:
    return Both(value, LEFT_OUT)


def theirs(value: Any) -> Both:
    return Both(LEFT_OUT, value)


def stated(default: Any) -> Both:
    """An option that .NET leaves at a default of its own, which its signature states; Python is given that."""
    return Both(LEFT_OUT, default, f"has {{}}={default!r} by default, as its signature states, and Keras does not")


def deliberate(subject: str, keywords: Mapping[str, Any]) -> str:
    differing = ((name, value._deliberate) for name, value in keywords.items() if isinstance(value, Both))
    return "; ".join(f"{subject} {reason.format(name)}" for name, reason in differing if reason)


def renamed(entry: Entry, **names: str) -> Callable[..., Any]:
    return lambda *arguments, **keywords: entry(*arguments, **{names.get(key, key): v for key, v in keywords.items()})


def make(t: Scenario, call: Both) -> Value:
    return t.by_binding(dotnet=lambda: emit(t, dotnet(call)), others=lambda: emit(t, python(call)))


def within(t: Scenario, folder: Value, name: str) -> Value:
    return make(t, Both(Entry("System.IO.Path.Combine", KERAS), TF.io.gfile.join)(folder, name))


def label(arguments: tuple[Any, ...], keywords: Mapping[str, Any]) -> str:
    def shown(value: Any) -> str:
        return describe(value.content.tolist() if isinstance(value, Held) and value.content.size < 7 else value)

    named = (f"{name}={shown(value)}" for name, value in dotnet(keywords).items())
    return re.sub(r"\b(?:[A-Za-z_]+\.)+", "", ",".join((*map(shown, dotnet(arguments)), *named)))


Build = Callable[[Scenario], object]


def keras_case(name: str, builds: Callable[[Context], Iterator[tuple[str, Build]]], title: str = "") -> Case:
    """Its variants are built only when it runs, so that it costs other bindings nothing."""

    def variants(context: Context) -> Iterator[Variant]:
        for variant, build in builds(context):
            t = Scenario()
            build(t)
            yield t.variant(variant)

    title = title or f"{name} does not give the result that Keras gives"
    return Case(name, variants, title, bindings=("dotnet",), handwritten=True)
