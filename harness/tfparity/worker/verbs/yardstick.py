"""Work in which Python is only the yardstick."""

from collections.abc import Callable
from typing import Any

from tfparity.worker.driver import Unsupported
from tfparity.worker.interpreter import Interpreter


def if_python_can(run: Interpreter, body: Callable[[], Any]) -> None:
    """Python's failure is `unsupported`, so that a target is not accused of succeeding where Python falls short."""
    if run.target.driver != "python":
        body()
    elif failure := run.attempt(body):
        raise Unsupported(f"Python fails with {failure.type}")
