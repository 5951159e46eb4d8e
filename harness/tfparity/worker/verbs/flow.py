"""Observing, catching errors, repeating and choosing."""

from collections.abc import Callable

from tfparity.verbs import Result
from tfparity.worker.channel import log_tail
from tfparity.worker.driver import Unsupported
from tfparity.worker.interpreter import Interpreter


def observe(run: Interpreter, label: str, value: object) -> None:
    """Records the value under the label."""
    run.observe(label, value)


def attempt(run: Interpreter, label: str, body: Callable[[], object]) -> None:
    """Runs the body, and records the binding's error or `ok`."""
    run.seen[label] = run.attempt(body) or "ok"


def repeat(run: Interpreter, times: int, body: Callable[[], object]) -> None:
    """Runs the body that many times."""
    for _ in range(times):
        body()


def same(run: Interpreter, value: Result) -> Result:
    """Makes one value of a list or a mapping of values."""
    return value


def by_binding(run: Interpreter, bodies: dict[str, Callable[[], Result]]) -> Result:
    """Runs the body named for the target's binding, or else the one named `others`."""
    body = bodies.get(run.target.driver) or bodies.get("others")
    if body is None:
        raise Unsupported(f"this is API of {' and '.join(bodies)} only")
    return body()


def if_able(run: Interpreter, binding: str, body: Callable[[], object]) -> None:
    """Runs the body. A failure in that binding is `unsupported`, so that no other is accused of succeeding."""
    if run.target.driver != binding:
        body()
    elif failure := run.attempt(body):
        raise Unsupported(f"{binding.title()} fails with {failure.type}")


def logged(run: Interpreter, text: str) -> bool:
    """Whether the process has written `text` to stdout or stderr during this program."""
    return text in log_tail(2, 1 << 20)
