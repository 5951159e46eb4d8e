"""Cases that take several calls, each made alike in TensorFlow.NET and in Python unless the case says otherwise."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tfparity.cases import Case, Scenario, Value, case
from tfparity.cases.declare import Choices
from tfparity.cases.expectations import Observation
from tfparity.suites.api._calls import Call, Entry, emit, method, tf

_ALIKE = object()
System = Entry("System")


class Twin:
    """`python` is the call that Python makes in place of ours, or the plain value where it has no such call."""

    def __init__(self, t: Scenario) -> None:
        self.t = t

    def value(self, ours: Any, python: Any = _ALIKE) -> Any:
        """For the steps of `t`."""
        if python is _ALIKE:
            return emit(self.t, ours)
        return self.t.by_binding(dotnet=lambda: emit(self.t, ours), others=lambda: emit(self.t, python))

    def do(self, ours: Any, python: Any = _ALIKE) -> Any:
        """Makes the call now. Its result has members to call, and is an argument for later calls."""
        return held(self.value(ours, python))

    def see(self, label: str, ours: Any, python: Any = _ALIKE, *, compare: bool = True) -> Observation:
        return self.t.observe(label, self.value(ours, python), compare=compare)

    def refuses(self, label: str, ours: Any, python: Any = _ALIKE) -> None:
        with self.t.attempt(label) as tried:
            self.value(ours, python)
        self.t.expect_refused(tried)

    @contextmanager
    def inside(self, ours: Any, python: Any = _ALIKE) -> Iterator[Any]:
        scope = self.do(ours, python)
        with self.t.within("api.within", self.value(scope)):
            yield scope

    def fetch(self, label: str, session: Any, node: Any) -> Observation:
        return self.t.observe(label, session.fetch(self.value(node)))

    def run(self, session: Any, target: Any) -> None:
        session.run(targets=[self.value(target)])

    def text(self, label: str, subject: Any) -> None:
        """What it prints as, where that is meant to be Python's text."""
        self.see(label, method("ToString")(subject), tf.compat.as_str_any(subject))


def held(value: Value) -> Any:
    return Entry("", "api.method", value)


def item(listed: Any, index: int) -> Call:
    return Entry("values", "api.index")(listed, index)


def twin(name: str, /, cause: str = "", upstream: str = "", **vary: Choices) -> Callable[[Callable[..., None]], Case]:
    """As `@case`, for a function that takes a `Twin`."""

    def declare(build: Callable[..., None]) -> Case:
        title = f"{name} does not behave as in Python"
        # Java's cases share the suite, and some classes' names.
        full = name if name.startswith(("tf.", "np.")) else f"net.{name}"
        about = case(
            full, vary=vary, title=title, cause=cause or name, upstream=upstream, bindings=("dotnet",), handwritten=True
        )
        return about(lambda t, **chosen: build(Twin(t), **chosen))

    return declare
