"""The floor: a file of programs run in one process through a binding's driver, with no isolation and no comparing."""

import importlib
import importlib.util
import sys
from pathlib import Path

from msgspec import msgpack


def main(package: str, job: str) -> None:
    # As in worker/boot.py, the binding's interpreter sees this package and none of the orchestrator's others.
    spec = importlib.util.spec_from_file_location("tfparity", Path(package) / "__init__.py")
    assert spec is not None
    sys.modules["tfparity"] = importlib.util.module_from_spec(spec)
    from tfparity.program import Program
    from tfparity.target import Target
    from tfparity.worker.interpreter import Interpreter

    target, programs = msgpack.decode(Path(job).read_bytes(), type=tuple[Target, list[Program]])
    driver = importlib.import_module(f"tfparity.bindings.{target.driver}.driver.driver").Driver(target)
    for program in programs:
        Interpreter(driver, target).run(program)


if __name__ == "__main__":
    main(*sys.argv[1:])
