"""The `@case` decorator."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from tfparity.cases.records import Case, Context, Variant
from tfparity.cases.scenario import Scenario

Choices = Sequence[Any] | Mapping[str, Any]


def case(
    name: str | Callable[..., None] | None = None,
    *,
    vary: Mapping[str, Choices] | None = None,
    title: str = "",
    op: str | None = None,
    upstream: str = "",
    cause: str = "",
    bindings: tuple[str, ...] = (),
    handwritten: bool = False,
) -> Callable[[Callable[..., None]], Case]:
    """Makes a case of a function that takes a `Scenario`, with one variant for each combination of `vary`.

    `vary` maps a parameter to its values, or to a mapping from a short name to each value.
    """

    def declare(build: Callable[..., None]) -> Case:
        def variants(context: Context) -> Iterator[Variant]:
            axes = {parameter: _named(choices) for parameter, choices in (vary or {}).items()}
            for combination in itertools.product(*axes.values()):
                t = Scenario()
                build(t, **{parameter: value for parameter, (_, value) in zip(axes, combination, strict=True)})
                yield t.variant("/".join(label for label, _ in combination))

        return Case(
            name if isinstance(name, str) else build.__name__,
            variants,
            title or build.__name__.replace("_", " "),
            op=op,
            upstream=upstream,
            cause=cause,
            bindings=bindings,
            handwritten=handwritten,
        )

    return declare(name) if callable(name) else declare  # type: ignore[return-value]


def _named(choices: Choices) -> list[tuple[str, Any]]:
    return list(choices.items()) if isinstance(choices, Mapping) else [(str(choice), choice) for choice in choices]
