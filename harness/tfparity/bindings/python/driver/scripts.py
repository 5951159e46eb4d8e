"""Recording a user's script."""

from tfparity.bindings.python.driver.driver import Driver


def record(d: Driver, command: list[str], directory: str, folder: str, limit: int) -> str:
    from tfparity.bindings.python.script.running import run

    return run(command, directory, folder, limit, d.read)
