"""Starts a host under any interpreter, exposing this package but none of the orchestrator's other packages."""

import importlib
import importlib.util
import sys
from pathlib import Path


def main() -> None:
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if entry != str(here)]
    spec = importlib.util.spec_from_file_location("tfparity", here.parent / "__init__.py")
    assert spec is not None
    sys.modules["tfparity"] = importlib.util.module_from_spec(spec)
    importlib.import_module("tfparity.worker.host").main(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
