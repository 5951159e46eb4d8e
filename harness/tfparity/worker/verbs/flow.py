"""Observing, catching errors, repeating and choosing."""

from collections.abc import Callable
from typing import Any

from tfparity.worker.channel import log_tail
from tfparity.worker.driver import Unsupported
from tfparity.worker.interpreter import Interpreter


def observe(run: Interpreter, label: str, value: Any) -> None:
    run.observe(label, value)


def attempt(run: Interpreter, label: str, body: Callable[[], Any]) -> None:
    run.seen[label] = run.attempt(body) or "ok"


def repeat(run: Interpreter, times: int, body: Callable[[], Any]) -> None:
    for _ in range(times):
        body()


def same(run: Interpreter, value: Any) -> Any:
    return value


def by_binding(run: Interpreter, bodies: dict[str, Callable[[], Any]]) -> Any:
    body = bodies.get(run.target.driver) or bodies.get("others")
    if body is None:
        raise Unsupported(f"this is API of {' and '.join(bodies)} only")
    return body()


def logged(run: Interpreter, text: str) -> bool:
    """Whether the process has written `text` to stdout or stderr during this program."""
    return text in log_tail(2, 1 << 20)
