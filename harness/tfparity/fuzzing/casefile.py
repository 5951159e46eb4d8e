"""The file that a search leaves, for `tfparity run --cases`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tfparity.cases import Scenario, Tolerance, Variant
from tfparity.errors import UsageError
from tfparity.fuzzing.chain import Chain

HEADING = '"""Written by `tfparity fuzz`, which replaces this file when it runs here with the same seed."""\n'

# Errors add up along a chain, and two cores may round differently.
TOLERANCE = Tolerance(relative=1e-3, absolute=1e-4)


def variant_of(chain: Chain) -> Variant:
    namespace: dict[str, Any] = {"Scenario": Scenario, "TOLERANCE": TOLERANCE}
    exec(_function("chain", chain), namespace)
    t = Scenario()
    namespace["chain"](t)
    return t.variant()


def case_source(name: str, chain: Chain, **keywords: str) -> str:
    arguments = "".join(f", {keyword}={json.dumps(value)}" for keyword, value in keywords.items())
    return f"# {chain.steps} steps\n@case({json.dumps(name)}{arguments})\n{_function(name.replace('-', '_'), chain)}"


def require_ours(path: Path) -> None:
    if path.exists() and not (path.is_file() and path.read_bytes().startswith(HEADING.encode())):
        raise UsageError(f"{path} was not written by tfparity; move it, or choose another --out")


def write(path: Path, cases: Iterable[str]) -> None:
    opening = f"{HEADING}\nfrom tfparity.cases import Scenario, Tolerance, case\n\nTOLERANCE = {TOLERANCE!r}\n"
    path.write_text("\n\n".join([opening, *cases]), encoding="utf-8")


def _function(name: str, chain: Chain) -> str:
    lines = ["t.tolerance = TOLERANCE", *chain.body]
    return f"def {name}(t: Scenario) -> None:\n" + "".join(f"    {line}\n" for line in lines)
