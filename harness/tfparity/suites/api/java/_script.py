"""Cases of Java that has no twin in Python's TensorFlow. Each call is made as it is written, and each answer is held to
one that NumPy, or Java's own documentation, gives."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from tfparity.cases import Case, Scenario, Value, case
from tfparity.cases.declare import Choices
from tfparity.program import Failure
from tfparity.suites.api._calls import JAVA, Entry, Literal, emit
from tfparity.suites.api.java._titles import TITLES


class Live(Entry):
    """A Java object, or a path below one or below the API's root. Calling it adds the step at once."""

    def __init__(self, t: Scenario, path: str = "", subject: Any = None, origin: str = "value") -> None:
        super().__init__(path, JAVA, subject)
        self._t, self._origin = t, origin

    def __getattr__(self, name: str) -> Any:
        return Live(self._t, str(super().__getattr__(name)), self._subject)

    def __call__(self, *arguments: Any) -> Any:
        made = emit(self._t, super().__call__(*map(self._passed, arguments)))
        return Live(self._t, "", made, self._path.rpartition(".")[2])

    def _passed(self, value: Any) -> Any:
        """A function gets its parameters as objects."""
        if isinstance(value, dict):
            return {name: self._passed(item) for name, item in value.items()}
        if isinstance(value, Entry) or not callable(value):
            return value
        count = value.__code__.co_argcount - len(value.__defaults__ or ())
        return self._t.block(lambda *given: emit(self._t, value(*(Live(self._t, "", x) for x in given))), count)


class Script:
    def __init__(self, t: Scenario) -> None:
        self.t = t
        self.j: Any = Live(t)
        self._labels = Counter[str]()

    def held(self, value: Value) -> Any:
        """What a step of the scenario returned, as an object to call."""
        return Live(self.t, "", value)

    def value(self, held: Any) -> Value:
        """The other way round."""
        return emit(self.t, held)  # type: ignore[no-any-return]

    def array(self, content: Any) -> Any:
        """Such as a `float[][]`, which can be read after a call has filled it."""
        return self.j.array(Literal(content))

    def gives(self, held: Any, expected: Any, label: str = "") -> None:
        """The label is the method that returned the value, unless one is given."""
        seen = self.t.observe(self._label(label or getattr(held, "_origin", "value")), self.value(held))
        expected = expected.item() if isinstance(expected, np.generic) else expected
        if type(expected) in (int, float):
            self.t.expect(seen, lambda value: _is_number(value, expected), f"{expected:.7g}")
        else:
            self.t.expect_equal(seen, expected)

    def says(self, held: Any, *parts: str) -> None:
        """Its `toString` has these parts in it; the words between them are the binding's own affair."""
        seen = self.t.observe(self._label("toString"), self.value(held.toString()))
        wanted = f"a text with {', '.join(parts)}"
        self.t.expect(seen, lambda text: isinstance(text, str) and all(part in text for part in parts), wanted)

    def refuses(self, label: str, call: Callable[[], Any], error: str = "") -> None:
        """With an error whose class has `error` in its name, or else with any deliberate one."""
        with self.t.attempt(self._label(label)) as tried:
            call()
        if error:
            self.t.expect(tried, lambda seen: isinstance(seen, Failure) and error in seen.type, f"refused: {error}")
        else:
            self.t.expect_refused(tried)

    def equal(self, one: Any, same: Any, *others: Any) -> None:
        """The contract of `equals`, both ways round."""
        self.gives(one.equals(one), True, "equals itself")
        self.gives(one.equals("text"), False, "equals a text")
        for other, expected in ((same, True), *((other, False) for other in others)):
            self.gives(one.equals(other), expected)
            self.gives(other.equals(one), expected)

    def hashed_alike(self, one: Any, same: Any) -> None:
        self.gives(self.j.java.util.Objects.equals(one.hashCode(), same.hashCode()), True, "equal hash codes")

    def needs_init_scopes(self) -> None:
        """Leaves the variant `unsupported` in a release whose sessions do not initialise variables by themselves."""
        self.j.tf.withInitScope()

    def blame(self, cause: str) -> None:
        """Names code that other cases run too, so that its fault is one finding."""
        self.t.cause, self.t.title = cause, TITLES[cause]

    def _label(self, name: str) -> str:
        self._labels[name] += 1
        return f"{name} ({self._labels[name]})" if self._labels[name] > 1 else name


def _is_number(seen: Any, expected: float) -> bool:
    if type(expected) is int:
        return type(seen) in (int, float) and seen == expected
    return type(seen) is float and (
        math.isclose(seen, expected, rel_tol=1e-6) or (math.isnan(seen) and math.isnan(expected))
    )


def script(name: str, title: str, /, upstream: str = "", **vary: Choices) -> Callable[[Callable[..., None]], Case]:
    """As `@case`, for a function that takes a `Script`."""

    def declare(build: Callable[..., None]) -> Case:
        def in_java(t: Scenario, **chosen: Any) -> None:
            t.by_binding(java=lambda: build(Script(t), **chosen))

        cause = name.removeprefix("framework.")
        about = case(name, vary=vary, title=title, cause=cause, upstream=upstream, bindings=("java",), handwritten=True)
        return about(in_java)

    return declare
