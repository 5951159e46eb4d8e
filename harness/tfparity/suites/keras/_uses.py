"""One way to make a layer, loss or metric, or to call a function: its arguments, and the data to try it on."""

import collections
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self

from msgspec import Struct, structs

from tfparity.cases import Case, Scenario
from tfparity.suites.keras._both import Both, deliberate, dotnet, keras_case, label, make


class Use(Struct, frozen=True):
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]
    inputs: tuple[Any, ...] = ()
    """In place of the subject's own."""
    note: str = ""
    causes: Mapping[str, str] = {}
    calling: Callable[..., Both] | None = None
    """For a layer that is called in another way than usual."""
    only: tuple[str, ...] = ()
    """The aspects to check, in place of those that suit its options."""

    def at(self, note: str, *inputs: Any) -> Self:
        return structs.replace(self, inputs=inputs, note=note)

    def through(self, cause: str, *aspects: str) -> Self:
        """Names the code of the binding that this use adds, in these aspects or all: a fault there is one finding.
        A cause that starts with `/` is one of another suite."""
        return structs.replace(self, causes={**self.causes, **dict.fromkeys(aspects or ("",), cause)})

    def called(self, calling: Callable[..., Both]) -> Self:
        return structs.replace(self, calling=calling)

    def checking(self, *aspects: str) -> Self:
        return structs.replace(self, only=aspects)

    def of(self, entry: Both) -> Both:
        return entry(*self.arguments, **self.keywords)

    def tell(self, t: Scenario, subject: str, cause: str, does: str = "does not give Keras's result") -> None:
        options = f" with {' and '.join(names)}" if 0 < len(names := dotnet(self.keywords)) < 3 else ""
        t.title, t.cause = f"{subject}{options} {does}", cause[1:] if cause[:1] == "/" else cause and f"keras/{cause}"
        t.deliberate = deliberate(subject, self.keywords) or t.deliberate


def given(*arguments: Any, **keywords: Any) -> Use:
    return Use(arguments, keywords)


def labelled(uses: Iterable[Use]) -> Iterator[tuple[str, Use]]:
    seen = collections.Counter[str]()
    for use in uses:
        name = ";".join(filter(None, (label(use.arguments, use.keywords), use.note))) or "defaults"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}#{seen[name]}", use


def checked(name: str, uses: Iterable[Use], check: Callable[[Scenario, Use], object], differs: str = "") -> Case:
    """One variant for each use. `differs` tells a deliberate difference that Python's side makes up for."""

    def build(t: Scenario, use: Use) -> None:
        t.deliberate = differs
        use.tell(t, name, use.causes.get("", ""))
        check(t, use)

    return keras_case(name, lambda _: ((text, functools.partial(build, use=use)) for text, use in labelled(uses)))


def function(name: str, entry: Both, *uses: Use) -> Case:
    return checked(name, uses, lambda t, use: t.observe("result", make(t, use.of(entry))))
